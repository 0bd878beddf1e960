// The clouds' grid: a square of columns centred on the map, each of up to 24 layers. x runs east, y south and z up.

const MOST_LAYERS = 24;

struct Sky {
    size: vec3i,
    tick: u32,
    // In metres.
    cell: vec3f,
    base: f32,
    // The chances of extinction and of humidity in 2⁻¹⁶, and of activation in 2⁻²⁴.
    chances: vec3u,
    seed: u32,
    // The way that the wind blows, times how much a slope that faces it lifts the air.
    windward: vec2f,
    // How far the air has blown, in widths of a pattern.
    drift: vec2f,
    // The squares of 16 × 16 columns in one row.
    squares: u32,
    // Of the blobs' field, against turbulence.
    blend: f32,
    // The value of a pattern at which cloud starts, and its tiles across the square.
    threshold: f32,
    tiles: f32,
    // For each layer: the whole cells that it moves in this tick, and the 256ths of one by which it then still lags.
    shifts: array<vec4i, MOST_LAYERS>,
}

@group(0) @binding(auto) var<uniform> sky: Sky;

fn in_sky(column: vec2i) -> bool {
    return all(column >= vec2i(0)) && all(column < sky.size.xy);
}
