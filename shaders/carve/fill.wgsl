// The next guide: the ground, raised wherever its river would climb. Each cell keeps a lower
// neighbour, so there is always a way out, and the ground itself is not filled.

#import carve/leaps

@group(0) @binding(auto) var guide: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        textureStore(guide, cell, vec4u(whole_river(packed(cell)).height));
    }
}
