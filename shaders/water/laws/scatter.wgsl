// Writes what `water/laws/gather` has worked out into the water's present texture.

#import water/laws/texel

@group(0) @binding(auto) var patched: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&imposed_texels) {
        // The texture has a border of ghost cells, so its texels are offset by 1.
        textureStore(patched, imposed_texels[id.x].cell + 1, patches[id.x]);
    }
}
