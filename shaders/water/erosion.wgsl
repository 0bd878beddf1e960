// What the erosion kernels share. They run only once in several steps of the water, and `clock.erosion_interval` is
// the time since their last run.

#import fields/ground
#import fields/time
#import fields/water
#import noise/hash

// Erosion is sped up by a time-lapse factor, which `capacity`, `incision`, `bank_cutting`, `smoothing` and
// `sliding` already include.
struct ErosionUniform {
    // The greatest concentration: metres of sediment for each metre of water.
    capacity: f32,
    // The critical shear stress, in Pa.
    threshold: f32,
    // The adaptation length of entrainment, in metres.
    uptake_length: f32,
    // The settling velocity, in m/s.
    settling: f32,
    // The erodibility of soft bedrock, against 1 for soil.
    rock_erodibility: f32,
    // The fraction by which hard beds are less erodible than soft ones.
    strata_contrast: f32,
    // The thickness of one bed, in metres.
    strata_thickness: f32,
    // The rate of lateral erosion, for each unit of a river's discharge.
    bank_cutting: f32,
    // The diffusivity of the bed under still water for each metre of its depth, in m/s.
    smoothing: f32,
    // The diffusivity of slopes beyond the talus angle, in m²/s.
    sliding: f32,
    // The tangent of the soil's talus angle.
    soil_slope: f32,
    // The tangent of the angle at which bedrock fails.
    rock_slope: f32,
    // The fraction of the shear stress that full root strength takes off the ground.
    roots: f32,
    // The fraction of its strength that saturated soil loses.
    weakening: f32,
    // The water that saturates the soil, in metres.
    soil_capacity: f32,
    // Manning's n², unless a raster gives it.
    manning_squared: f32,
    // The coefficient of the stream power law, in 1/s.
    incision: f32,
    // The time constant of deposition on level ground, in seconds.
    settling_time: f32,
    // The slope on which deposition is half as fast.
    fan_slope: f32,
    // The amplitude of the noise in the erodibility's logarithm.
    variation: f32,
    seed: u32,
    // 1 if entrained ground vanishes, in place of being transported.
    simple_rule: u32,
    // 1 for the law of Meyer-Peter and Müller, and 0 for that of Engelund and Hansen.
    is_bedload: u32,
    // In metres.
    grain_size: f32,
    time_lapse: f32,
    // The cohesion of a dense forest's roots over the soil's unit weight, in metres.
    root_cohesion: f32,
}

@group(0) @binding(auto) var<uniform> erosion: ErosionUniform;
@group(0) @binding(auto) var<uniform> clock: ClockUniform;

// The erodibility of the bedrock under a cell, against 1 for soil. Strata are level beds, made of two sines whose
// periods are in no simple ratio, so that their thicknesses vary.
fn bedrock_erodibility(here: Ground) -> f32 {
    let phase = 3.1415927 * (here.base + here.change - here.soil) / erosion.strata_thickness;
    let bed = smoothstep(-0.4, 0.4, 0.7 * sin(phase) + 0.3 * sin(0.382 * phase));
    return erosion.rock_erodibility * (1.0 - erosion.strata_contrast * bed);
}

// Stores a fraction from 0 to 1 in the lowest byte of a depth's mantissa. That saves the mass wasting kernel nine
// texture reads.
fn pack_fraction(depth: f32, fraction: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(max(depth, 1e-20)) & ~255u) | u32(round(255.0 * fraction)));
}

// The fraction from 0 to 1 that `pack_fraction` stored in the lowest byte of a depth.
fn unpack_fraction(depth: f32) -> f32 {
    return f32(bitcast<u32>(depth) & 255u) / 255.0;
}

// Past this many metres, as under a sculpted hill, a ground's `change` is too coarse for plain addition.
const LARGE_CHANGE = 16.0;

// Writes a cell's ground after it has gained and lost these metres. A gain is soil, and a loss takes soil before
// bedrock. A large `change` would round away a small loss that the neighbours still gain, so the amount is first
// rounded to its ULP with a dither, which is right on average.
fn store_eroded_ground(cell: vec2i, before: Ground, gained: f32, lost: f32) {
    let quantum = ulp(vec4f(abs(before.change))).x;
    let dithered = floor((gained - lost) / quantum + dither(hash_cell(cell, 0u) + clock.step)) * quantum;
    let change = before.change + select(gained - lost, dithered, abs(before.change) > LARGE_CHANGE);
    textureStore(ground_next, cell, vec4f(before.base, change, max(before.soil - lost, 0.0) + gained, before.hardness));
}
