// Applies a dab, which is one stamp of a brush stroke, to a per-cell setting that is being painted. `dab.level` is
// the value to paint, and `dab.levelling` is the opacity.

#import world/dab

@group(0) @binding(auto) var canvas: texture_storage_2d<r32float, read_write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = dab.first_cell + vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let falloff = falloff_at(cell);
    let old = textureLoad(canvas, cell).x;
    let blended = old + falloff.weight * dab.levelling * (dab.level - old);
    // The clamp keeps rounding from carrying the value past the field's limits.
    let new_value = clamp(blended, min(old, dab.level), max(old, dab.level));
    textureStore(canvas, cell, vec4f(new_value));
}
