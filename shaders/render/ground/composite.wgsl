// Puts the ground and its water into the HDR target, as they are seen through the air.

#import render/aerial_perspective
#import render/ground/pixel
#import render/hdr

// As `render/ground/light` and `render/ground/water` write them.
@group(0) @binding(auto) var ground_radiance: texture_2d<f32>;
@group(0) @binding(auto) var water_radiance: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return masked_triangle(index, DRY_GROUND);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    var surface = textureLoad(ground_radiance, pixel, 0).rgb;
    if HAS_WATER {
        let water = textureLoad(water_radiance, pixel, 0);
        surface = water.rgb + water.a * surface;
    }
    let position = ground_pixel_at(pixel).position;
    return vec4f(seen_through(aerial_perspective_at(position, direct_light_at(position.y)), surface), GROUND_ALPHA);
}
