// Each cell's step, for the surface of the sediment. It lies deeper under larger rivers, and rises
// from them gently up each side stream, as a fan.

#import carve/leaps
#import carve/sediment

// The river's fall over its next few cells, since one step's is mostly noise.
fn reach_slope(cell: vec2i) -> f32 {
    var place = cell;
    var travelled = 0.0;
    for (var count = 0; count < 8; count++) {
        let way = flow_at(place);
        travelled += way.run;
        place = wrapped(place + way.step);
    }
    return (ground_at(cell) - ground_at(place)) / max(travelled, level.cell.x);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let way = flow_at(cell);
    let size = river_size(cell);
    let settles = 1.0 - smoothstep(0.05, 0.16, reach_slope(cell));
    let depth = min(settles * sediment_depth(size), 0.1 * slope_work(given_at(cell)));
    // No fan is steeper than the ground under it, or plains would swell along each stream.
    let slope = (ground_at(cell) - ground_at(cell + way.step)) / max(way.run, 1e-9);
    let fan = clamp(min(0.008 * pow(size, -0.2), slope), 0.002 / max(size, 1.0), 0.04);
    let rise = select(rise_ticks(fan * way.run) + LEAST_FALL, 0u, all(way.step == vec2i(0)));
    store_stretch(cell, Stretch(packed(wrapped(cell + way.step)), 0.0, rise, ticks(ground_at(cell) + depth)));
}
