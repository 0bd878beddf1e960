// Copies a depth buffer, so that any shader can read it.

@group(0) @binding(auto) var depth: texture_depth_2d;
@group(0) @binding(auto) var depths: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(depths)) {
        textureStore(depths, id.xy, vec4f(textureLoad(depth, id.xy, 0)));
    }
}
