// What every generator shares. Each works in world metres, east and south of the north-west
// corner, and gives heights with no unit, which the CPU stretches to the height range.

#import noise/perlin

struct Recipe {
    extent: vec2f,
    // Toward the heading.
    ahead: vec2f,
    feature_size: f32,
    // A fraction fades the last one in.
    octaves: f32,
    warp: f32,
    hurst_variation: f32,
    threshold: f32,
    seed: u32,
    // Which of its kinds a kernel makes.
    kind: u32,
    tiles: u32,
    // The first cell of the band that is being made.
    corner: vec2u,
}

@group(0) @binding(auto) var<uniform> recipe: Recipe;
// Holds the Hurst exponent, which the height replaces.
@group(0) @binding(auto) var heights: texture_storage_2d<r32float, read_write>;

// Turns each octave by about 37°, so that their lattices never line up.
const OCTAVE_TURN = 0.6435;

fn seeded(stream: u32) -> u32 {
    return hash(hash(recipe.seed) + stream);
}

fn turned(point: vec2f, angle: f32) -> vec2f {
    return mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

// The whole number of steps of about `size` metres across the map.
fn periods(size: vec2f) -> vec2f {
    return max(round(recipe.extent / size), vec2f(1.0));
}

// One octave, with a lattice of `size` metres.
fn noise(metres: vec2f, size: f32, stream: u32) -> f32 {
    // Noise is zero on its lattice, so each lattice is moved off the map's corner.
    let shift = vec2f(unit_float(seeded(stream)), unit_float(hash(seeded(stream))));
    let period = periods(vec2f(size));
    let tiles = recipe.tiles != 0u;
    let point = shift + select(turned(metres / size, OCTAVE_TURN * f32(stream)), fract(metres / recipe.extent) * period, tiles);
    let corner = floor(point);
    let low = select(vec2i(corner), vec2i(corner) % vec2i(period), tiles);
    let high = select(low + 1, (low + 1) % vec2i(period), tiles);
    return perlin_between(low, high, point - corner, seeded(stream)).x;
}

struct Site {
    metres: vec2f,
    hurst: f32,
}

// A cell's place after the warp, and its roughness.
fn site_of(cell: vec2u) -> Site {
    let metres = (vec2f(cell) + 0.5) / vec2f(textureDimensions(heights)) * recipe.extent;
    let size = recipe.feature_size;
    let bend = vec2f(noise(metres, size / 1.3, 100u), noise(metres, size / 1.3, 101u));
    let hurst = textureLoad(heights, cell).x + recipe.hurst_variation * clamp(2.5 * noise(metres, size, 102u), -1.0, 1.0);
    return Site(metres + recipe.warp * size * bend, max(hurst, 0.0));
}

fn cell_of(thread: vec2u) -> vec2u {
    return recipe.corner + thread;
}

fn is_cell(cell: vec2u) -> bool {
    return all(cell < textureDimensions(heights));
}
