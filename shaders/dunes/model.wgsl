// What the dunes' kernels share. `src/dunes/mod.rs` gives the equations.

#import fields/grid

// Whether sand that leaves the map comes back on the far side.
override WRAPS: bool;

struct DunePass {
    // The places where the ground is sampled: an offset in cells along the wind (xy), and 1 over its metres (z).
    taps: array<vec4f, 9>,
    // The unit vector along which the wind blows.
    direction: vec2f,
    // How far lifted sand flies, in cells.
    hop: vec2f,
    // The metres of sand that are lifted from a crest. It is 0 in a pass with no wind.
    slab: f32,
    // The distance in cells over which sand avalanches.
    stride: i32,
    // The rest are given only to `dunes/load`.
    sea_level: f32,
    seed: u32,
    @size(16) has_plants: u32,
}

@group(0) @binding(auto) var<uniform> dune: DunePass;
// x: the sand. y: the height of the bedrock. Both are in metres.
@group(0) @binding(auto) var layers: texture_2d<f32>;
@group(0) @binding(auto) var layers_next: texture_storage_2d<rg32float, write>;

// Every amount of sand is a multiple of this many metres, so that sums up to 512 m are exact.
const QUANTUM = 1.0 / 32768.0;

fn whole_quanta(metres: f32) -> f32 {
    return trunc(metres / QUANTUM) * QUANTUM;
}

// The cell of the map that stands for one which is at most a map's width outside it.
fn source_cell(cell: vec2i) -> vec2i {
    let turns = vec2i(cell < vec2i(0)) - vec2i(cell >= grid.size);
    return nearest_on_map(cell + i32(WRAPS) * turns * grid.size);
}

// The sand and the bedrock of a cell. Beyond an edge the bedrock is `bedrock`, so that a map that wraps has no cliff.
fn layers_near(cell: vec2i, bedrock: f32) -> vec2f {
    let texel = textureLoad(layers, source_cell(cell), 0);
    return vec2f(texel.x, select(bedrock, texel.y, on_map(cell)));
}

// The height of the surface at a cell, over that of a cell with the layers `here`.
fn rise_to(cell: vec2i, here: vec2f) -> f32 {
    let difference = layers_near(cell, here.y) - here;
    return difference.x + difference.y;
}
