// A road, between slopes of cut and of fill.

#import stack/spline

// Lengths are in metres.
struct RoadParams {
    half_width: f32,
    cut_slope: f32,
    fill_slope: f32,
}

@group(0) @binding(auto) var<storage> road: RoadParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    // All four cells around any point of the centre line lie on the bed.
    let level_half_width = max(road.half_width + 0.5 * cell_side(), 1.42 * cell_side());
    let bed = sample_spline(place, level_half_width, level_half_width + EARTHWORK_REACH);
    let beyond = max(bed.distance - level_half_width, 0.0);
    let lowest = bed.height - earthwork_rise(beyond, road.fill_slope);
    let highest = bed.height + earthwork_rise(beyond, road.cut_slope);
    textureStore(heights, cell, vec4f(clamp(texel(below, cell).x, lowest, highest)));
    textureStore(footprint, cell, vec4f(coverage(bed.distance - max(road.half_width, 0.75 * cell_side()))));
    textureStore(clearance, cell, vec4f(beyond));
}
