// The banding of bedrock.

#import noise/value
#import render/view

fn bed(depth: f32, seed: u32) -> f32 {
    return value_noise(vec2f(depth, 0.0), seed).x;
}

// From -1 to 1. Beds too thin for a pixel give way to groups of them.
fn strata(position: vec3f, footprint: f32) -> f32 {
    let thickness = view.strata_thickness;
    let depth = position.y / thickness + 1.5 * value_noise(position.xz / (60.0 * thickness), 5u).x;
    let shown = saturate(vec3f(0.2, 1.0, 4.0) * thickness / footprint - 0.7);
    let beds = vec3f(bed(5.0 * depth, 6u), bed(depth, 7u), bed(0.25 * depth, 8u));
    return dot(beds * shown, vec3f(0.3, 0.5, 0.4));
}
