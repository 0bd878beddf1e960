// Raises valley floors to the surface of their sediment. Lakes too deep for it stay lakes.

#import carve/leaps
#import carve/sediment

// On for the valley floors, which have most of the sediment and thin toward each mouth, where the
// base level leaves no room. Off for topping up hollows afterwards.
override LAYS_FLOORS: bool = false;
// Metres of sediment that leave no hollow unfilled.
const AMPLE = 300.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let now = ground_at(cell);
        let supply = 0.1 * law.deposits * slope_work(given_at(cell));
        let river = whole_river(packed(cell));
        var surface = metres(river.height);
        if LAYS_FLOORS {
            surface -= max(sediment_depth(river_size(unpacked(river.end))) - 2.0 * f32(river.rise) / TICKS_PER_METRE, 0.0);
        }
        let room = max(surface - now, 0.0);
        let laid = select(room * smoothstep(0.0, AMPLE, supply), supply * tanh(min(room / max(supply, 1e-9), 10.0)), LAYS_FLOORS);
        store_ground(cell, now + laid);
    }
}
