// How well a cell burns.

#import fields/ground
#import fields/rain
#import fields/stores
#import fields/water

struct Fire {
    rainfall: Rainfall,
    // Its push on the front.
    wind: vec2f,
    // In m/s, in dry fuel on the level with no wind.
    speed: f32,
    slope_push: f32,
    time_lapse: f32,
    // The share of a scar that heals in a second of the water's time.
    healing: f32,
    // The moisture at which nothing burns.
    too_moist: f32,
    // The soil's room for water, in metres.
    capacity: f32,
    // The seconds of a spell before time starts, and otherwise 0.
    @size(16) lead: f32,
}

// The age of a fire that has been put out.
const QUENCHED = 1e6;
// 5 mm an hour.
const QUENCHING_RAIN = 1.4e-6;
const QUENCHING_DEPTH = 0.02;

@group(0) @binding(auto) var<uniform> fire: Fire;
@group(0) @binding(auto) var forcing: texture_2d<f32>;

// From 0 to 1, at which rain, water or snow puts a fire out.
fn dousing_at(cell: vec2i) -> f32 {
    let rain = texel_or_only(forcing, cell + 1).z * fire.rainfall.steady + cloud_rain(fire.rainfall, (vec2f(cell) + 0.5) * grid.cell, vec2f(0.0));
    let here = water_at(cell);
    return saturate(max(max(rain / QUENCHING_RAIN, f32(is_wall(here))), (here.depth + texel_or_only(snowpack, cell).x) / QUENCHING_DEPTH));
}

// The share of its full speed at which fire crosses a cell, unless it is doused.
fn flammability(cell: vec2i) -> f32 {
    let cover = textureLoad(plant_cover, cell, 0);
    let moisture = select(cover.w, texel_or_only(soil_water, cell).x / fire.capacity, is_kept(soil_water));
    let fuel = cover.y * saturate(1.0 - textureLoad(blaze, cell, 0).y / CHARRED);
    return smoothstep(0.08, 0.8, fuel) * saturate(1.4 * (1.0 - moisture / fire.too_moist));
}
