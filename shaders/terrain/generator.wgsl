// What every terrain generator shares. Each works in metres east and south of the north-west corner, and gives unitless
// heights, which the CPU stretches to the height range.

#import noise/perlin

// The parameters of one generator. Lengths are in metres, and most members are the `[terrain]` settings of the same
// names.
struct GeneratorParams {
    // The map's width and height.
    extent: vec2f,
    // The unit vector of the compass heading that orients a slope or a valley, with x east and y south.
    heading_direction: vec2f,
    // The size of the largest features, which is the spacing of the first octave's lattice.
    feature_size: f32,
    // The number of octaves. A fractional part fades the last one in.
    octaves: f32,
    // The displacement of domain warping, as a fraction of `feature_size`.
    warp: f32,
    // How far the Hurst exponent varies either way over the map. A higher exponent gives smoother ground.
    hurst_variation: f32,
    // A heterogeneous multifractal is smooth below about this fraction of its height.
    threshold: f32,
    seed: u32,
    // Selects among a kernel's variants.
    kind: u32,
    // 1 if the terrain must repeat, so that copies of the map join without a seam.
    tiles: u32,
    // The first cell of the band of rows that this dispatch generates.
    corner: vec2u,
    // If `heights` is a window of a larger grid, that grid's cell at its corner. `whole_size` is that grid's size.
    origin: vec2u,
    whole_size: vec2u,
}

@group(0) @binding(auto) var<uniform> generator: GeneratorParams;
// Holds each cell's Hurst exponent on entry, and its height on return.
@group(0) @binding(auto) var heights: texture_storage_2d<r32float, read_write>;

// Rotates each octave by about 37°, so that their lattices never line up.
const OCTAVE_TURN = 0.6435;

// Returns an independent seed for each `stream` number.
fn stream_seed(stream: u32) -> u32 {
    return hash(hash(generator.seed) + stream);
}

fn rotate(point: vec2f, angle: f32) -> vec2f {
    return mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

// Returns the whole number of periods of about `size` metres that fit across the map.
fn periods(size: vec2f) -> vec2f {
    return max(round(generator.extent / size), vec2f(1.0));
}

// Returns one octave of Perlin noise, with a lattice of `size` metres.
fn noise(map_pos: vec2f, size: f32, stream: u32) -> f32 {
    // Perlin noise is zero on its lattice, so each lattice is shifted off the map's corner.
    let shift = vec2f(unit_float(stream_seed(stream)), unit_float(hash(stream_seed(stream))));
    let period = periods(vec2f(size));
    let tiles = generator.tiles != 0u;
    let point = shift
        + select(rotate(map_pos / size, OCTAVE_TURN * f32(stream)), fract(map_pos / generator.extent) * period, tiles);
    let corner = floor(point);
    let low = select(vec2i(corner), vec2i(corner) % vec2i(period), tiles);
    let high = select(low + 1, (low + 1) % vec2i(period), tiles);
    return perlin_between(low, high, point - corner, stream_seed(stream)).x;
}

// A position in metres after domain warping, and the Hurst exponent there.
struct SamplePoint {
    map_pos: vec2f,
    hurst: f32,
}

// Returns a cell's warped position and its Hurst exponent.
fn sample_point(cell: vec2u) -> SamplePoint {
    let map_pos = (vec2f(cell + generator.origin) + 0.5) / vec2f(generator.whole_size) * generator.extent;
    let size = generator.feature_size;
    // Streams from 100 up are not used by any octave. The 1.3 and the 2.5 are chosen for looks.
    let bend = vec2f(noise(map_pos, size / 1.3, 100u), noise(map_pos, size / 1.3, 101u));
    let hurst =
        textureLoad(heights, cell).x + generator.hurst_variation * clamp(2.5 * noise(map_pos, size, 102u), -1.0, 1.0);
    return SamplePoint(map_pos + generator.warp * size * bend, max(hurst, 0.0));
}

fn cell_of(thread: vec2u) -> vec2u {
    return generator.corner + thread;
}

fn is_cell(cell: vec2u) -> bool {
    return all(cell < textureDimensions(heights));
}
