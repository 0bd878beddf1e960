// What the meanders' kernels share.

#import fields/ground

struct MeanderStep {
    // The channel's, in metres.
    width: f32,
    depth: f32,
    // The length of the step.
    years: f32,
    // The fraction of an oxbow lake's depth that fills in this step.
    silting: f32,
    // The scroll bars that are laid down in a year, and their count so far.
    scroll_rate: f32,
    scroll_phase: f32,
    sea_level: f32,
    seed: u32,
}

// As in `src/meanders/mod.rs`.
struct Floodplain {
    age: f32,
    nearness: f32,
    level: f32,
    rest: f32,
}

@group(0) @binding(auto) var<uniform> meander: MeanderStep;
@group(0) @binding(auto) var floodplain: texture_2d<f32>;

// A river acts within this many widths of its centreline.
const INFLUENCE = 2.5;

fn floodplain_at(cell: vec2i) -> Floodplain {
    let texel = textureLoad(floodplain, cell, 0);
    return Floodplain(texel.x, texel.y, texel.z, texel.w);
}

// A cell's distance from the nearest centreline, in widths, up to `INFLUENCE`.
fn widths_away(here: Floodplain) -> f32 {
    return INFLUENCE * (1.0 - here.nearness);
}
