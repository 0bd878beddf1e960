// What a dab does to a field that is being painted.

#import world/dab

@group(0) @binding(auto) var canvas: texture_storage_2d<r32float, read_write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let reach = reach_at(cell);
    let old = textureLoad(canvas, cell).x;
    // Rounding must not carry it past the field's limits.
    let new_value = clamp(old + reach.weight * dab.levelling * (dab.level.x - old), min(old, dab.level.x), max(old, dab.level.x));
    textureStore(canvas, cell, vec4f(new_value));
}
