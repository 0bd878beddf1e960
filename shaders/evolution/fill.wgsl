// Finishes filling the depressions. The result falls along every river, so each cell but an outlet has a lower
// neighbour.

#import evolution/segments

@group(0) @binding(auto) var filled: texture_storage_2d<r32sint, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        textureStore(filled, cell, vec4i(i32(extended(cell, MAX_RIVER_CELLS / 16).first)));
    }
}
