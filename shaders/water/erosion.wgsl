// What the two erosion kernels share. They run once for each batch of water steps.

#import fields/ground
#import fields/time
#import fields/water

// Rates already include the time-lapse.
struct Erosion {
    // The most sediment for each metre of water.
    capacity: f32,
    // Pa.
    threshold: f32,
    uptake_length: f32,
    // m/s.
    settling: f32,
    rock_erodibility: f32,
    strata_contrast: f32,
    strata_thickness: f32,
    bank_cutting: f32,
    // m/s.
    smoothing: f32,
    // m²/s.
    sliding: f32,
    // Tangents.
    soil_slope: f32,
    rock_slope: f32,
    roots: f32,
    // The share of its strength that soil loses when it holds `soil_room` metres of water.
    weakening: f32,
    soil_room: f32,
    simple_rule: u32,
}

@group(0) @binding(auto) var<uniform> erosion: Erosion;
@group(0) @binding(auto) var<uniform> clock: Clock;

// How easily the bedrock under a cell wears, against 1 for soil. Strata are level beds whose
// two periods never repeat.
fn rock_softness(here: Ground) -> f32 {
    let phase = 3.1415927 * (here.base + here.change - here.soil) / erosion.strata_thickness;
    let bed = smoothstep(-0.4, 0.4, 0.7 * sin(phase) + 0.3 * sin(0.382 * phase));
    return erosion.rock_erodibility * (1.0 - erosion.strata_contrast * bed);
}

// The last byte of a depth carries a share from 0 to 1, which spares the slide kernel nine reads.
fn with_share(depth: f32, share: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(max(depth, 1e-20)) & ~255u) | u32(round(255.0 * share)));
}

fn share_in(depth: f32) -> f32 {
    return f32(bitcast<u32>(depth) & 255u) / 255.0;
}
