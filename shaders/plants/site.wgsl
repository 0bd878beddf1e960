// The conditions that a species meets at a place on the live ground.

#import fields/ground
#import fields/stores
#import fields/water
#import gpu/samplers
#import plants/plant

// The habitat map: how well the ground suits trees (x) and grass (y), the moisture (z), and the cold (w).
@group(0) @binding(auto) var habitat: texture_2d<f32>;
// The scene's own moisture map. It is one texel if uniform, and negative if the scene gives none.
@group(0) @binding(auto) var given_moisture: texture_2d<f32>;
// The running average of the water's depth, in metres.
@group(0) @binding(auto) var water_mean: texture_2d<f32>;

struct Site {
    // How well the moisture and the cold, or the depth of water, suit the species, from 0 to 1.
    fitness: f32,
    // The probability that a seed establishes.
    probability: f32,
    // The greater of the water's present and mean depth, in metres.
    depth: f32,
    // The water's speed, in m/s.
    speed: f32,
    // The ground's net rise since time 0, in metres. It is negative where the ground has eroded.
    change: f32,
    is_burnt: bool,
}

// The site at metres east and south of the north-west corner, for the species with this index.
fn site_at(metres: vec2f, index: u32) -> Site {
    let kind = species[index];
    let cell = nearest_on_map(vec2i(metres / grid.cell));
    var around = textureSampleLevel(habitat, linear, metres / map_extent(), 0.0);
    // A tile of a build asks only at the cells' centres, where the sampler would round differently in each window.
    if grid.is_window != 0u {
        around = textureLoad(habitat, cell, 0);
    }
    let suits_trees = around.x;
    let suits_grass = around.y;
    let moisture = around.z;
    let cold = around.w;
    let given = textureLoad(given_moisture, min(cell, vec2i(textureDimensions(given_moisture)) - 1), 0).x;
    let moisture_mismatch = (select(moisture, given, given >= 0.0) - kind.moisture) / kind.tolerance;
    // `cold` rises with altitude, and is 1 at the snow line. Fitness fades out around both ends of the species' range.
    let warmth = saturate((kind.max_cold - cold) / 0.15 + 0.3) * saturate((cold - kind.min_cold) / 0.15 + 0.3);

    let here = water_at(cell);
    let depth = max(here.depth, textureLoad(water_mean, cell, 0).x);
    let is_aquatic = kind.max_depth > 0.0;
    // An aquatic plant is fully fit from 4/3 of its least depth to 3/4 of its greatest, and unfit beyond those limits.
    let depth_fitness = saturate(3.0 * (depth / max(kind.min_depth, 1e-3) - 1.0))
        * saturate(4.0 * (1.0 - depth / max(kind.max_depth, 1e-3)));
    let fitness = select(exp(-moisture_mismatch * moisture_mismatch) * warmth, depth_fitness, is_aquatic);
    // How well the ground suits each value of `Species.soil`: trees, grass, either, or any gentle slope.
    let soils = vec4f(
        suits_trees,
        suits_grass,
        max(suits_trees, suits_grass),
        1.0 - smoothstep(0.45, 0.75, length(gradient_at(cell))),
    );
    let is_burnt = burn_at(cell).scar > CHARRED;
    // A land plant establishes only in water up to half as deep as it can survive.
    let is_open = !is_burnt && (is_aquatic || depth <= 0.5 * kind.flood_tolerance) && !is_wall(here) && fitness > 0.05
        && all(metres >= vec2f(0.0)) && all(metres < map_extent());
    let probability = select(0.0, fitness * soils[kind.soil], is_open);
    return Site(fitness, probability, depth, length(velocity_at(cell)), ground_at(cell).change, is_burnt);
}

// The plant with its fitness set from its site, and its `IS_NEW` bit cleared.
fn with_fitness(plant: Plant, site: Site) -> Plant {
    var suited = plant;
    suited.traits = species_of(plant) | pack4x8unorm(vec4f(0.0, site.fitness, 0.0, 0.0));
    return suited;
}

// The plant as it takes root, with its site's fitness and present ground level.
fn established(plant: Plant, site: Site) -> Plant {
    var settled = with_fitness(plant, site);
    settled.ground_change = site.change;
    return settled;
}
