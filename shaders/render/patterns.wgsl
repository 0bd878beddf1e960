// Sampling the patterns that `render/emboss` packs.

#import gpu/samplers
#import render/view

@group(0) @binding(auto) var grain: texture_2d<f32>;
@group(0) @binding(auto) var stones: texture_2d<f32>;
@group(0) @binding(auto) var crags: texture_2d<f32>;
@group(0) @binding(auto) var waves: texture_2d<f32>;

// Height, two slopes and tone, each from -1 to 1, for tiles of `size` metres that lie along `way`.
// It fades out once the tiles are small enough for their repeats to show.
fn pattern_along(map: texture_2d<f32>, metres: vec2f, way: vec2f, size: f32, footprint: f32) -> vec4f {
    let turn = mat2x2f(way, vec2f(-way.y, way.x));
    let share = log2(footprint / size);
    let texel = 2.0 * textureSampleLevel(map, tiling, metres * turn / size, texture_level(share + log2(f32(textureDimensions(map).x)))) - 1.0;
    return vec4f(texel.x, turn * texel.yz, texel.w) * saturate(-0.5 * share - 2.0);
}

// Each size lies at an angle of its own.
fn pattern(map: texture_2d<f32>, metres: vec2f, size: f32, footprint: f32) -> vec4f {
    return pattern_along(map, metres, vec2f(cos(size), sin(size)), size, footprint);
}

// The banding of bedrock from -1 to 1, and the slope of its ledges. Beds too thin for a pixel give way to groups of them.
fn strata(height: f32, footprint: f32) -> vec2f {
    let line = vec2f(height, 0.0);
    let thin = pattern_along(grain, line, vec2f(0.8, 0.6), 6.0 * view.strata_thickness, 0.6 * footprint);
    let thick = pattern_along(grain, line, vec2f(0.6, 0.8), 50.0 * view.strata_thickness, 0.6 * footprint);
    return vec2f(0.7 * thin.w + 0.9 * thick.w, thin.y + thick.y);
}
