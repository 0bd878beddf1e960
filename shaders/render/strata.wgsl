// The banding of bedrock.

#import noise/value
#import render/view

// From -1 to 1. Beds too thin for a pixel give way to groups of them.
fn strata(position: vec3f, footprint: f32) -> f32 {
    let thickness = view.strata_thickness;
    let depth = position.y / thickness + 1.5 * value_noise(position.xz / (60.0 * thickness), 5u).x;
    let shown = saturate(vec3f(0.2, 1.0, 4.0) * thickness / footprint - 0.7);
    let beds = vec3f(value_noise(vec2f(5.0 * depth, 0.0), 6u).x, value_noise(vec2f(depth, 0.0), 7u).x, value_noise(vec2f(0.25 * depth, 0.0), 8u).x);
    return dot(beds * shown, vec3f(0.3, 0.5, 0.4));
}
