// Stores the sand after a step, and the change of the ground that it makes.

#import dunes/model

@group(0) @binding(auto) var sand: texture_storage_2d<r32float, read_write>;
// The rise of the ground and of its soil.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let thickness = textureLoad(layers, cell, 0).x;
        textureStore(scratch, cell, vec4f(thickness - textureLoad(sand, cell).x));
        textureStore(sand, cell, vec4f(thickness));
    }
}
