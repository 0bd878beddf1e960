// What the season does to one plant of the ecosystem.

#import fields/grid
#import fields/stores
#import render/seasons
#import render/vegetation/model
#import render/vegetation/specimen

// Boughs take snow as the pack on the ground deepens over this range, in metres of water.
const BOUGH_SNOW_DEPTHS = vec2f(0.005, 0.05);

// The mean colour of a plant's leaves in this season, and how it stands otherwise.
struct SeasonalLook {
    color: vec3f,
    // How far that colour replaces the leaves' own, from 0 to 1.
    recoloring: f32,
    leaves: f32,
    snow: f32,
}

// `height` is that of the ground under the plant.
fn seasonal_look(plant: Plant, height: f32) -> SeasonalLook {
    let green = models[model_of(plant)].color;
    let random = unpack4x8unorm(hash(identity_of(plant) + 1u));
    // Snow drops from boughs as soon as the days thaw, long before the ground is clear.
    let snowpack = snowpack_at(nearest_on_map(vec2i(plant.position / grid.cell)));
    let snow = smoothstep(BOUGH_SNOW_DEPTHS.x, BOUGH_SNOW_DEPTHS.y, snowpack)
        * (1.0 - smoothstep(-2.5, 0.5, daily_temperature(height, 0.0)));
    let autumn = unpack4x8unorm(species[species_of(plant)].autumn);
    if autumn.a == 0.0 {
        return SeasonalLook(green, 0.0, 1.0, snow);
    }
    let state = phenology_at(height, 20.0 * (random.x - 0.5));
    // Each plant turns a little more red or more yellow than the next.
    let turned = (0.34 + 0.2 * random.z) * srgb_to_linear(autumn.rgb) * vec3f(1.0, 0.8 + 0.6 * random.y, 1.0);
    let is_spring = state.freshness > state.autumn;
    return SeasonalLook(
        select(turned, 1.15 * SPRING_TINT * green, is_spring),
        max(state.freshness, state.autumn),
        state.leaves,
        snow,
    );
}
