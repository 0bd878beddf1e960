// Raises valley floors to the surface of their sediment. Lakes too deep for it stay lakes.

#import carve/leaps
#import carve/sediment

// Whether the surface sinks toward each mouth, where the base level leaves no room for sediment.
override TAPERS: bool = false;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let now = ground_at(cell);
        let supply = law.deposits / 20.0 * slope_work(given_at(cell));
        let river = whole_river(packed(cell));
        var surface = metres(river.height);
        if TAPERS {
            surface -= max(sediment_depth(river_size(unpacked(river.end))) - 2.0 * f32(river.rise) / TICKS_PER_METRE, 0.0);
        }
        let room = max(surface - now, 0.0);
        store_ground(cell, now + supply * tanh(min(room / max(supply, 1e-9), 10.0)));
    }
}
