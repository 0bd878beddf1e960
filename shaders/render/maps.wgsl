// The maps that the picture samples, and the looks of the terrain types.

#import fields/grid

struct Palette {
    colors: array<mat4x4f, 2>,
    tints: array<mat4x4f, 2>,
    grass: array<vec4f, 2>,
    trees: array<vec4f, 2>,
}

@group(0) @binding(auto) var<uniform> palette: Palette;
@group(0) @binding(auto) var linear: sampler;
// `render/shape` and `render/light` say what these hold.
@group(0) @binding(auto) var slopes: texture_2d<f32>;
@group(0) @binding(auto) var wetness: texture_2d<f32>;
@group(0) @binding(auto) var light: texture_2d<f32>;
@group(0) @binding(auto) var first_weights: texture_2d<f32>;
@group(0) @binding(auto) var last_weights: texture_2d<f32>;

fn sample_map(map: texture_2d<f32>, metres: vec2f) -> vec4f {
    return textureSampleLevel(map, linear, metres / map_extent(), 0.0);
}

// The terrain types at a point, blended.
struct Cover {
    color: vec3f,
    tint: vec3f,
    rockiness: f32,
    grass: f32,
    trees: f32,
}

// `jitter` favours some types over others, which frays the borders between them.
fn cover_at(metres: vec2f, jitter: vec2f) -> Cover {
    var first = sample_map(first_weights, metres) * max(1.0 + vec4f(jitter, -jitter), vec4f(0.1));
    var last = sample_map(last_weights, metres) * max(1.0 + vec4f(-jitter.y, jitter.x, jitter.y, -jitter.x), vec4f(0.1));
    // Squaring sharpens the borders.
    first *= first;
    last *= last;
    let total = max(dot(first + last, vec4f(1.0)), 1e-9);
    first /= total;
    last /= total;
    let color = palette.colors[0] * first + palette.colors[1] * last;
    let tint = palette.tints[0] * first + palette.tints[1] * last;
    let grass = dot(palette.grass[0], first) + dot(palette.grass[1], last);
    return Cover(color.rgb, tint.rgb, color.a, grass, dot(palette.trees[0], first) + dot(palette.trees[1], last));
}
