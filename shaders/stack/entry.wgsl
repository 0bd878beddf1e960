// What every kernel of the terrain stack shares. Places are in metres east and south of the north-west corner.

#import noise/perlin

struct EntryParams {
    // The textures' columns and rows.
    size: vec2i,
    // A cell's width and height in metres.
    cell: vec2f,
    // The cell of this dispatch's first thread.
    corner: vec2u,
    // The map's cell at the textures' corner. They hold only a window of the map for a tile of a build.
    origin: vec2i,
    seed: u32,
}

@group(0) @binding(auto) var<storage> entry: EntryParams;
// The ground before this entry.
@group(0) @binding(auto) var below: texture_2d<f32>;
// The ground that the entry proposes.
@group(0) @binding(auto) var heights: texture_storage_2d<r32float, read_write>;
// Where it acts, from 0 to 1.
@group(0) @binding(auto) var footprint: texture_storage_2d<r32float, read_write>;
// The distance to the ground that it would protect. While it is negative, the footprint stands in for it.
@group(0) @binding(auto) var clearance: texture_storage_2d<r32float, read_write>;

// The clearance of a cell that has nothing to keep clear of.
const FAR = 1e7;
const TAU = 6.2831853;
const MAX_OCTAVES = 10;

fn cell_of(thread: vec3u) -> vec2i {
    return vec2i(entry.corner + thread.xy);
}

fn is_cell(cell: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < entry.size);
}

fn place_of(cell: vec2i) -> vec2f {
    return (vec2f(cell + entry.origin) + 0.5) * entry.cell;
}

// A position less a whole number of texels, which is exact. `max` keeps the compiler from fusing that with the product
// that gave the position, which would round it differently in each window.
fn from_corner(position: vec2f, corner: vec2f) -> vec2f {
    return max(position, vec2f(-1e30)) - corner;
}

// A place's position in texels from the textures' corner.
fn position_of(place: vec2f) -> vec2f {
    return from_corner(place / entry.cell, vec2f(entry.origin));
}

// The longer side of a cell.
fn cell_side() -> f32 {
    return max(entry.cell.x, entry.cell.y);
}

fn texel(image: texture_2d<f32>, cell: vec2i) -> vec4f {
    return textureLoad(image, clamp(cell, vec2i(0), vec2i(textureDimensions(image)) - 1), 0);
}

// Interpolates an image at a position in texels from its corner.
fn bilinear(image: texture_2d<f32>, position: vec2f) -> f32 {
    let centred = clamp(position - 0.5, vec2f(0.0), vec2f(textureDimensions(image)));
    let low = vec2i(centred);
    let t = fract(centred);
    let north = mix(texel(image, low).x, texel(image, low + vec2i(1, 0)).x, t.x);
    return mix(north, mix(texel(image, low + vec2i(0, 1)).x, texel(image, low + 1).x, t.x), t.y);
}

fn catmull_rom(values: vec4f, t: f32) -> f32 {
    let rises = values.xzw - values.y;
    let weights = vec3f(t * (2.0 - t) - 1.0, t * (4.0 - 3.0 * t) + 1.0, t * (t - 1.0));
    return values.y + 0.5 * t * dot(rises, weights);
}

fn cubic_in_row(image: texture_2d<f32>, cell: vec2i, t: f32) -> f32 {
    let east = vec2i(1, 0);
    let west_half = vec2f(texel(image, cell - east).x, texel(image, cell).x);
    return catmull_rom(vec4f(west_half, texel(image, cell + east).x, texel(image, cell + 2 * east).x), t);
}

// Like `bilinear`, with no creases along the texels.
fn bicubic(image: texture_2d<f32>, position: vec2f) -> f32 {
    let centred = clamp(position - 0.5, vec2f(0.0), vec2f(textureDimensions(image)));
    let low = vec2i(centred);
    let t = fract(centred);
    let south = vec2i(0, 1);
    let north_half = vec2f(cubic_in_row(image, low - south, t.x), cubic_in_row(image, low, t.x));
    let south_half = vec2f(cubic_in_row(image, low + south, t.x), cubic_in_row(image, low + 2 * south, t.x));
    return catmull_rom(vec4f(north_half, south_half), t.y);
}

fn below_near(place: vec2f) -> f32 {
    return bilinear(below, position_of(place));
}

// Returns Perlin noise of about ±0.7 with a lattice of 1, which is independent for each `stream`.
fn noise(point: vec2f, stream: u32) -> f32 {
    let seed = hash(entry.seed + stream);
    return perlin(point + vec2f(unit_float(seed), unit_float(hash(seed))), seed).x;
}

// How fully the cells can show a feature of this size in metres. Finer builds thus only add to coarser ones.
fn resolved(size: f32) -> f32 {
    return smoothstep(1.5, 3.0, size / cell_side());
}

// Returns fractional Brownian motion of about ±1. Its first octave has a lattice of 1, which is `size` metres.
fn fractal(point: vec2f, size: f32, stream: u32) -> f32 {
    var sum = 0.0;
    var scaled = point;
    var amplitude = 1.0;
    let octaves = clamp(i32(log2(size / cell_side())) + 1, 0, MAX_OCTAVES);
    for (var octave = 0; octave < octaves; octave++) {
        sum += amplitude * resolved(size * amplitude) * noise(scaled, stream + 16u * u32(octave));
        scaled = NEXT_OCTAVE * scaled;
        amplitude *= 0.5;
    }
    return sum;
}

// The fraction of the way along a segment at which it is nearest to a point.
fn nearest_fraction(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let span = end - start;
    return saturate(dot(point - start, span) / max(dot(span, span), 1e-20));
}

// The fraction of a cell that lies inside an edge, for the distance by which its centre lies outside.
fn coverage(outside: f32) -> f32 {
    return saturate(0.5 - outside / cell_side());
}

// The height that a slope gains over a distance. It steepens far out, so that it meets any mountainside.
fn earthwork_rise(distance: f32, slope: f32) -> f32 {
    return slope * distance * (1.0 + distance / 150.0);
}
