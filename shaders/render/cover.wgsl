// The terrain types at a point, and their looks.

#import render/maps

// Each has four types to a matrix.
struct Palette {
    colors: array<mat4x4f, 3>,
    // With the share of grass as a fourth channel.
    tints: array<mat4x4f, 3>,
    // 1 for each type's own material, among rock, scree, soil and grass; and among sand and snow.
    earths: array<mat4x4f, 3>,
    drifts: array<mat4x4f, 3>,
}

@group(0) @binding(auto) var<uniform> palette: Palette;
@group(0) @binding(auto) var first_weights: texture_2d<f32>;
@group(0) @binding(auto) var middle_weights: texture_2d<f32>;
@group(0) @binding(auto) var last_weights: texture_2d<f32>;

struct Cover {
    color: vec3f,
    tint: vec3f,
    grass: f32,
}

fn weights_at(metres: vec2f, footprint: f32) -> mat3x4f {
    return mat3x4f(sample_map(first_weights, metres, footprint), sample_map(middle_weights, metres, footprint), sample_map(last_weights, metres, footprint));
}

fn normalized(weights: mat3x4f) -> mat3x4f {
    return weights * (1.0 / max(dot(weights * vec3f(1.0), vec4f(1.0)), 1e-9));
}

fn blended(table: array<mat4x4f, 3>, weights: mat3x4f) -> vec4f {
    return table[0] * weights[0] + table[1] * weights[1] + table[2] * weights[2];
}

fn cover_of(weights: mat3x4f) -> Cover {
    let color = blended(palette.colors, weights);
    let tint = blended(palette.tints, weights);
    return Cover(color.rgb, tint.rgb, tint.a);
}
