// What anti-aliasing reads and writes: this frame, the mean of earlier ones, and the finished picture.

#import gpu/srgb
#import noise/hash

@group(0) @binding(auto) var frame: texture_2d<f32>;
@group(0) @binding(auto) var history: texture_2d<f32>;
@group(0) @binding(auto) var history_next: texture_storage_2d<rgba16float, write>;
@group(0) @binding(auto) var picture: texture_storage_2d<rgba8unorm, write>;

// Writes a linear colour to the picture as sRGB, with half a code of noise either way, which hides banding.
// `first_pixel` is the tile's place in the whole picture.
fn store_picture(pixel: vec2u, first_pixel: vec2i, color: vec3f) {
    let noise = (unit_float(hash_cell(vec2i(pixel) + first_pixel, 0u)) - 0.5) / 255.0;
    textureStore(picture, pixel, vec4f(linear_to_srgb(color) + noise, 1.0));
}
