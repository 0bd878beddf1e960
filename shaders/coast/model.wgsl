// What the coast's kernels share. `src/coast/mod.rs` gives the equations.

#import fields/ground
#import noise/perlin

// Most members are the `[coast]` settings of the same names.
struct CoastStep {
    // The unit vector toward where most waves come from, or zero if they come evenly.
    toward_waves: vec2f,
    // The metres by which an open coast retreats in this step.
    retreat: f32,
    sea_level: f32,
    variation: f32,
    // The tangent of the cliff's angle.
    cliff_slope: f32,
    beaches: f32,
    // The step's number, and that of the pass of the drift within it.
    number: u32,
    drift_pass: u32,
    @size(12) seed: u32,
}

// As in `src/coast/mod.rs`.
struct Shore {
    notch: f32,
    exposure: f32,
    load: f32,
    offshore: f32,
}

@group(0) @binding(auto) var<uniform> coast: CoastStep;
@group(0) @binding(auto) var shore: texture_2d<f32>;
@group(0) @binding(auto) var shore_next: texture_storage_2d<rgba32float, write>;

// Waves move nothing below this depth, and build beaches up to this height. Both are in metres.
const CLOSURE_DEPTH = 10.0;
const BERM_HEIGHT = 2.0;
// The spacing of the hard cores of rock that are left as stacks, in metres.
const CORE_SPACING = 75.0;
// The notch that marks a face which has failed, so that the failure goes on up the cliff.
const FAILED = 1e-6;

fn shore_at(cell: vec2i) -> Shore {
    let texel = textureLoad(shore, nearest_on_map(cell), 0);
    return Shore(texel.x, texel.y, texel.z, texel.w);
}

fn store_shore(cell: vec2i, here: Shore) {
    textureStore(shore_next, cell, vec4f(here.notch, here.exposure, here.load, here.offshore));
}

// The height of a cell over the sea.
fn elevation_at(cell: vec2i) -> f32 {
    let texel = textureLoad(ground, nearest_on_map(cell), 0);
    return (texel.x - coast.sea_level) + texel.y;
}

// How far inland the waves cut, in metres. A cell whose notch is this deep is at the sea's level.
fn wave_reach() -> f32 {
    return 2.5 * max(grid.cell.x, grid.cell.y);
}

// How far a cell is inside a hard core of rock, from 0 to `coast.variation`.
fn hard_core(cell: vec2i) -> f32 {
    let noise = perlin(NEXT_OCTAVE * vec2f(cell) * grid.cell / (2.0 * CORE_SPACING), coast.seed + 2u).x;
    return coast.variation * smoothstep(0.33, 0.43, noise);
}

// The slope at which a cell's face stands. Hard rock stands steeper.
fn cliff_slope_at(cell: vec2i) -> f32 {
    return coast.cliff_slope * (1.0 + 1.5 * hard_core(cell));
}
