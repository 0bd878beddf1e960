// What the two erosion kernels share. They run once for each batch of water steps.

#import fields/ground
#import fields/water
#import water/time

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
