// What the live ground is like for a species.

#import fields/ground
#import fields/stores
#import fields/water
#import gpu/samplers
#import plants/plant

// From `surface/habitat`: the terrain types' trees and grass, the moisture and the cold.
@group(0) @binding(auto) var habitat: texture_2d<f32>;
// One texel if it is the same everywhere, and below zero if the scene gives none.
@group(0) @binding(auto) var given_moisture: texture_2d<f32>;
@group(0) @binding(auto) var water_mean: texture_2d<f32>;

struct Site {
    fitness: f32,
    // That a seed takes.
    chance: f32,
    depth: f32,
    speed: f32,
    change: f32,
    is_burnt: bool,
}

fn site_at(metres: vec2f, index: u32) -> Site {
    let kind = species[index];
    let cell = nearest_on_map(vec2i(metres / grid.cell));
    let around = textureSampleLevel(habitat, linear, metres / map_extent(), 0.0);
    let given = textureLoad(given_moisture, min(cell, vec2i(textureDimensions(given_moisture)) - 1), 0).x;
    let thirst = (select(around.z, given, given >= 0.0) - kind.moisture) / kind.tolerance;
    let warmth = saturate((kind.cold.y - around.w) / 0.15 + 0.3) * saturate((around.w - kind.cold.x) / 0.15 + 0.3);

    let here = water_at(cell);
    let depth = max(here.depth, textureLoad(water_mean, cell, 0).x);
    let is_aquatic = kind.depths.y > 0.0;
    let sunken = saturate(3.0 * (depth / max(kind.depths.x, 1e-3) - 1.0)) * saturate(4.0 * (1.0 - depth / max(kind.depths.y, 1e-3)));
    let fitness = select(exp(-thirst * thirst) * warmth, sunken, is_aquatic);
    let soils = vec4f(around.xy, max(around.x, around.y), 1.0 - smoothstep(0.45, 0.75, length(gradient_at(cell))));
    let is_burnt = texel_or_only(blaze, cell).y > CHARRED;
    let is_open = !is_burnt && (is_aquatic || depth <= 0.5 * kind.flood) && !is_wall(here) && fitness > 0.05 && all(metres >= vec2f(0.0)) && all(metres < map_extent());
    return Site(fitness, select(0.0, fitness * soils[kind.soil], is_open), depth, length(velocity_at(cell)), ground_at(cell).change, is_burnt);
}

fn with_fitness(plant: Plant, site: Site) -> Plant {
    var suited = plant;
    suited.traits = species_of(plant) | pack4x8unorm(vec4f(0.0, site.fitness, 0.0, 0.0));
    return suited;
}

fn rooted(plant: Plant, site: Site) -> Plant {
    var settled = with_fitness(plant, site);
    settled.footing = site.change;
    return settled;
}
