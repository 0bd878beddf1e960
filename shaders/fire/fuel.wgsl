// The fire's parameters, and how well each cell burns.

#import fields/ground
#import fields/rain
#import fields/stores
#import fields/storm
#import fields/water

struct FireUniform {
    rainfall: Rainfall,
    // What the wind adds to the rate of spread downwind, as a multiple of `base_rate`, toward the east and the south.
    wind_factor: vec2f,
    // The rate of spread in dry fuel on level ground with no wind, in m/s.
    base_rate: f32,
    // What a slope of 45° adds to the rate of spread uphill, as a multiple of `base_rate`.
    slope_factor: f32,
    // How many times faster the fire runs than the simulation's clock.
    time_lapse: f32,
    // The fraction of a scar that heals in a simulated second.
    recovery_rate: f32,
    // The moisture of extinction: the soil's saturation at which nothing burns.
    extinction_moisture: f32,
    // The water that saturates the soil, in metres.
    soil_capacity: f32,
    // Rothermel's wind factor is this coefficient times a power of the wind in m/s. Both are 0 under the linear law.
    wind_coefficient: f32,
    wind_exponent: f32,
    // A scene's first fires may burn for a while before time 0. This is the seconds that one run of the kernel covers
    // then, and is 0 afterwards.
    @size(8) head_start_dt: f32,
}

// The age that marks a cell whose fire has gone out.
const EXTINGUISHED = 1e6;
// The rain that puts a fire out, in m/s. It is 5 mm an hour.
const EXTINGUISHING_RAIN = 1.4e-6;
// The depth of water or snow that puts a fire out, in metres.
const EXTINGUISHING_DEPTH = 0.02;

@group(0) @binding(auto) var<uniform> fire: FireUniform;

// How strongly rain, standing water and snow suppress fire in a cell, from 0 to 1. At 1 they put it out.
fn suppression_at(cell: vec2i) -> f32 {
    // The zero gradient leaves out the orographic effect of the cell's own slope.
    let from_clouds = cloud_rain(fire.rainfall, (vec2f(cell) + 0.5) * grid.cell, vec2f(0.0));
    let rain = rain_pattern_at(cell) * fire.rainfall.steady * storm_factor_at(cell, storm.step) + from_clouds;
    let here = water_at(cell);
    let depth = here.depth + snowpack_at(cell);
    return saturate(max(max(rain / EXTINGUISHING_RAIN, f32(is_wall(here))), depth / EXTINGUISHING_DEPTH));
}

// The fraction of the full rate of spread that a cell's fuel and moisture allow. Fuel regrows as the scar of a fire
// fades below `CHARRED`. The ramps on fuel and moisture are chosen for looks.
fn flammability(cell: vec2i) -> f32 {
    let cover = plant_cover_at(cell);
    let moisture = select(cover.moisture, soil_water_at(cell).depth / fire.soil_capacity, is_allocated(soil_water));
    let fuel = cover.fuel * saturate(1.0 - burn_at(cell).scar / CHARRED);
    return smoothstep(0.08, 0.8, fuel) * saturate(1.4 * (1.0 - moisture / fire.extinction_moisture));
}
