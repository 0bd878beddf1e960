// Sampling the patterns that `render/emboss` packs.

#import gpu/samplers
#import render/view

const GRAIN = 0;
const STONES = 1;
const CRAGS = 2;
const WAVES = 3;

@group(0) @binding(auto) var patterns: texture_2d_array<f32>;

// Height, two slopes and tone, each from -1 to 1, for tiles of `size` metres that lie along `way`.
// It fades out once the tiles are small enough for their repeats to show.
fn pattern_along(layer: i32, metres: vec2f, way: vec2f, size: f32, footprint: f32) -> vec4f {
    let turn = mat2x2f(way, vec2f(-way.y, way.x));
    let share = log2(footprint / size);
    let texel = 2.0 * textureSampleLevel(patterns, tiling, metres * turn / size, layer, texture_level(share + log2(f32(textureDimensions(patterns).x)))) - 1.0;
    return vec4f(texel.x, turn * texel.yz, texel.w) * saturate(-0.5 * share - 2.0);
}

// Each size lies at an angle of its own.
fn pattern(layer: i32, metres: vec2f, size: f32, footprint: f32) -> vec4f {
    return pattern_along(layer, metres, vec2f(cos(size), sin(size)), size, footprint);
}

// The banding of bedrock from -1 to 1, and the slope of its ledges. Beds too thin for a pixel give way to groups of them.
fn strata(height: f32, footprint: f32) -> vec2f {
    let line = vec2f(height, 0.0);
    let thin = pattern_along(GRAIN, line, vec2f(0.8, 0.6), 6.0 * view.strata_thickness, 0.6 * footprint);
    let thick = pattern_along(GRAIN, line, vec2f(0.6, 0.8), 50.0 * view.strata_thickness, 0.6 * footprint);
    return vec2f(0.7 * thin.w + 0.9 * thick.w, thin.y + thick.y);
}
