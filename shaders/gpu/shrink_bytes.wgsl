// Makes one level of an rgba8unorm texture from the level that is twice its size.

#import gpu/samplers

@group(0) @binding(auto) var larger: texture_2d<f32>;
@group(0) @binding(auto) var smaller: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(smaller);
    if all(id.xy < size) {
        textureStore(smaller, id.xy, textureSampleLevel(larger, linear, (vec2f(id.xy) + 0.5) / vec2f(size), 0.0));
    }
}
