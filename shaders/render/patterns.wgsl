// Samples the tiling patterns that `render/pack_patterns` writes.

#import gpu/samplers
#import render/anisotropy
#import render/view

// The layers of `patterns`: fractal noise, rounded stones, fractured rock and water waves.
const GRAIN = 0;
const STONES = 1;
const CRAGS = 2;
const WAVES = 3;

@group(0) @binding(auto) var patterns: texture_2d_array<f32>;

// A sample of a pattern. Each value is from -1 to 1. The slope is the height's gradient, scaled to fill that range.
struct Pattern {
    height: f32,
    slope: vec2f,
    // Lightens or darkens a material.
    tone: f32,
}

fn scaled_pattern(sample: Pattern, factor: f32) -> Pattern {
    return Pattern(factor * sample.height, factor * sample.slope, factor * sample.tone);
}

fn add_patterns(a: Pattern, b: Pattern) -> Pattern {
    return Pattern(a.height + b.height, a.slope + b.slope, a.tone + b.tone);
}

// Returns the height and the tone as an offset in the plane. In `GRAIN` they are independent noises.
fn height_and_tone(sample: Pattern) -> vec2f {
    return vec2f(sample.height, sample.tone);
}

// Samples a pattern with tiles of `size` metres that lie along the unit vector `direction`, for a pixel `footprint`
// metres wide. The result fades out as a tile shrinks from 64 pixels to 16, where its repeats would show.
fn pattern_along(layer: i32, map_pos: vec2f, direction: vec2f, size: f32, footprint: f32) -> Pattern {
    let rotation = mat2x2f(direction, vec2f(-direction.y, direction.x));
    let log_footprint = log2(footprint / size);
    let texel = 2.0
        * textureSampleLevel(
            patterns,
            tiling,
            map_pos * rotation / size,
            layer,
            texture_level(log_footprint + log2(f32(textureDimensions(patterns).x))),
        ) - 1.0;
    return scaled_pattern(Pattern(texel.x, rotation * texel.yz, texel.w), saturate(-0.5 * log_footprint - 2.0));
}

// Samples a pattern. Each tile `size` has its own rotation, which hides repeats.
fn pattern(layer: i32, map_pos: vec2f, size: f32, footprint: f32) -> Pattern {
    return pattern_along(layer, map_pos, vec2f(cos(size), sin(size)), size, footprint);
}

// Like `pattern`, and filtered anisotropically, so that it stays sharp at a grazing angle.
fn anisotropic_pattern(layer: i32, map_pos: vec2f, size: f32, footprint: f32) -> Pattern {
    if !IS_DETAILED {
        return pattern(layer, map_pos, size, footprint);
    }
    let taps = taps_or(footprint);
    var sum = Pattern();
    for (var tap = 0.0; tap < taps.count; tap += 1.0) {
        sum = add_patterns(sum, pattern(layer, map_pos + tap_offset(taps, tap).xz, size, taps.width));
    }
    return scaled_pattern(sum, 1.0 / taps.count);
}

// The tile size of the noise that folds the beds of rock, in metres.
const FOLD_TILE = 1511.0;
// The direction on the map in which they dip.
const DIP_DIRECTION = vec2f(0.8, 0.6);

// Returns how far up through the beds of rock a point lies, in metres. `fold` is the height of that noise there.
fn bed_level(position: vec3f, fold: f32) -> f32 {
    return position.y + view.bed_dip * dot(position.xz, DIP_DIRECTION) + 1.5 * view.strata_thickness * fold;
}

struct Strata {
    // From -1 in dark beds to 1 in pale ones.
    banding: f32,
    // The slope of the beds' relief up the face, for bump mapping.
    ledge_slope: f32,
}

// Returns the beds of rock at a height, by sampling noise along a line. Beds thinner than a pixel give way to groups of
// beds.
fn strata(height: f32, footprint: f32) -> Strata {
    let line = vec2f(height, 0.0);
    // The line crosses the tile at a slant, so that it repeats only after several tiles.
    var thin = Pattern();
    if IS_DETAILED {
        thin = pattern_along(GRAIN, line, vec2f(0.8, 0.6), 6.0 * view.strata_thickness, 0.6 * footprint);
    }
    let thick = pattern_along(GRAIN, line, vec2f(0.6, 0.8), 50.0 * view.strata_thickness, 0.6 * footprint);
    return Strata(0.7 * thin.tone + 0.9 * thick.tone, thin.slope.x + thick.slope.x);
}
