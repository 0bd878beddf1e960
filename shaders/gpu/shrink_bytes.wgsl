// Makes one level of an rgba8unorm texture from the level that is twice its size.

#import gpu/mip_texel
#import gpu/samplers

@group(0) @binding(auto) var larger: texture_2d<f32>;
@group(0) @binding(auto) var smaller: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = mip_texel(id.xy);
    let size = textureDimensions(smaller);
    if all(texel < size) {
        textureStore(smaller, texel, textureSampleLevel(larger, linear, (vec2f(texel) + 0.5) / vec2f(size), 0.0));
    }
}
