// The maps that the picture samples. `render/shape` and `render/overview` say what they hold.

#import fields/grid
#import gpu/samplers
#import render/view

@group(0) @binding(auto) var slopes: texture_2d<f32>;
@group(0) @binding(auto) var wetness: texture_2d<f32>;
@group(0) @binding(auto) var overview: texture_2d<f32>;

// `footprint` is the metres that a pixel covers.
fn sample_map(map: texture_2d<f32>, metres: vec2f, footprint: f32) -> vec4f {
    return textureSampleLevel(map, linear, metres / map_extent(), texture_level(log2(max(0.8 * footprint / grid.cell.x, 1.0))));
}

fn upward(gradient: vec2f) -> vec3f {
    return normalize(vec3f(-gradient.x, 1.0, -gradient.y));
}

// Between the pixel's shorter side and its longer one, so that glancing views neither blur nor flicker much.
fn footprint_of(position: vec3f) -> f32 {
    let sides = vec2f(length(dpdx(position)), length(dpdy(position)));
    return max(max(sqrt(sides.x * sides.y), 0.2 * max(sides.x, sides.y)), 1e-7);
}
