// Darkens plants and debris by screen-space ambient occlusion. They are lit as they are drawn, before the depth buffer
// is whole, so it scales all of their radiance. Without it, a crown in the shade is one flat colour.

#import noise/interleaved_gradient
#import render/aerial_perspective
#import render/ground/occlusion
#import render/ground/pixel

// The share of an object's radiance that is taken to be ambient light.
const AMBIENT_SHARE = 0.8;
// Foliage is deep, so what lies well in front of a leaf still shades it.
const DEPTH_REACH = 3.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return masked_triangle(index, DRY_GROUND);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    if view_depth_at(pixel) > 0.5 * SKY_DEPTH {
        discard;
    }
    let noise = interleaved_gradient_noise(clip.xy + view.dither_offset);
    let occlusion = 1.0 - ambient_visibility(pixel, DEPTH_REACH, noise);
    // A little haze outshines a dark crown, and must not be darkened with it.
    let transmittance = aerial_perspective_at(view.eye + eye_offset_at(pixel), vec3f(0.0)).transmittance.g;
    return vec4f(0.0, 0.0, 0.0, AMBIENT_SHARE * occlusion * pow(max(transmittance, 1e-6), 6.0));
}
