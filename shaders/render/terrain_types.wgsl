// The terrain types' splat weights at a point, and the colours and materials that they blend.

#import render/maps

// The appearance of up to 12 terrain types. Each matrix holds four types, one to a column.
struct Palette {
    // Each type's colour (rgb) and its tree density (a).
    colors: array<mat4x4f, 3>,
    // Each type's second colour (rgb) and its grass density (a).
    tints: array<mat4x4f, 3>,
    // One-hot materials: rock, scree, soil and grass in `earth_materials`; sand and snow in `drift_materials`.
    earth_materials: array<mat4x4f, 3>,
    drift_materials: array<mat4x4f, 3>,
    // The drape's opacity over each type.
    drape_opacities: mat3x4f,
    // The rectangle of the map that the drape covers, in metres.
    drape_corner: vec2f,
    drape_extent: vec2f,
    drape_brightness: f32,
}

// The components of a blend of `earth_materials`, where soil is 2, and of `drift_materials`.
const ROCK = 0;
const SCREE = 1;
const GRASS = 3;
const SAND = 0;
const SNOW = 1;
// The channel of `tints` that holds the density of grass.
const GRASS_DENSITY = 3;

@group(0) @binding(auto) var<uniform> palette: Palette;
@group(0) @binding(auto) var first_weights: texture_2d<f32>;
@group(0) @binding(auto) var middle_weights: texture_2d<f32>;
@group(0) @binding(auto) var last_weights: texture_2d<f32>;

// The blended colour, second colour and grass density of the terrain types at a point.
struct TypeColors {
    color: vec3f,
    tint: vec3f,
    grass: f32,
}

// Set for an export. Snow follows gullies of one cell, and in an image a diagonal one would be a checkerboard.
override SMOOTHS_WEIGHTS = false;

// Samples the 12 splat weights at a map position. `footprint` is the pixel's width in metres.
fn weights_at(map_pos: vec2f, footprint: f32) -> mat3x4f {
    if SMOOTHS_WEIGHTS {
        // The mean of four taps that lie one cell apart cancels any pattern that alternates from cell to cell.
        let down = 0.5 * grid.cell;
        let up = vec2f(down.x, -down.y);
        return 0.25 * (weights_tap(map_pos - down, footprint) + weights_tap(map_pos + down, footprint)
            + weights_tap(map_pos - up, footprint) + weights_tap(map_pos + up, footprint));
    }
    return weights_tap(map_pos, footprint);
}

fn weights_tap(map_pos: vec2f, footprint: f32) -> mat3x4f {
    return mat3x4f(
        sample_map(first_weights, map_pos, footprint),
        sample_map(middle_weights, map_pos, footprint),
        sample_map(last_weights, map_pos, footprint),
    );
}

// Scales the weights so that they sum to 1.
fn normalize_weights(weights: mat3x4f) -> mat3x4f {
    return weights * (1.0 / max(dot(weights * vec3f(1.0), vec4f(1.0)), 1e-9));
}

// Returns the weighted sum of one of the palette's tables.
fn blend_types(table: array<mat4x4f, 3>, weights: mat3x4f) -> vec4f {
    return table[0] * weights[0] + table[1] * weights[1] + table[2] * weights[2];
}

// Returns the weights of only those types that have one channel of a palette's table, in proportion to it. Where none
// has any, the weights are unchanged.
fn weights_among(table: array<mat4x4f, 3>, channel: i32, weights: mat3x4f) -> mat3x4f {
    return normalize_weights(
        mat3x4f(
            weights[0] * (transpose(table[0])[channel] + 1e-3),
            weights[1] * (transpose(table[1])[channel] + 1e-3),
            weights[2] * (transpose(table[2])[channel] + 1e-3),
        ),
    );
}

// Blends the palette's colours by the splat weights.
fn type_colors(weights: mat3x4f) -> TypeColors {
    let color = blend_types(palette.colors, weights);
    let tint = blend_types(palette.tints, weights);
    return TypeColors(color.rgb, tint.rgb, tint.a);
}

// The slopes over which turf gives way to any other type that is present, which are 39° and 52°.
const TURF_SLOPES = vec2f(0.8, 1.3);

// Returns the steeper of the slopes at a point and just below it. The rules see a slope that is averaged over two
// cells, and so would let turf hang over the brink of a cliff.
fn brink_slope_at(map_pos: vec2f, footprint: f32) -> f32 {
    let gradient = sample_slope(map_pos, footprint).gradient;
    let downhill = -0.6 * grid.cell * gradient / max(length(gradient), 0.3);
    return max(length(gradient), length(sample_slope(map_pos + downhill, footprint).gradient));
}

fn without_hanging_turf(weights: mat3x4f, slope: f32) -> mat3x4f {
    let loss = vec4f(0.0, 0.0, 0.0, 0.99 * smoothstep(TURF_SLOPES.x, TURF_SLOPES.y, slope));
    return normalize_weights(
        mat3x4f(
            weights[0] * (1.0 - loss * palette.earth_materials[0]),
            weights[1] * (1.0 - loss * palette.earth_materials[1]),
            weights[2] * (1.0 - loss * palette.earth_materials[2]),
        ),
    );
}
