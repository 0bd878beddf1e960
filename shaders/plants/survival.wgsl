// Whether a plant lives through the year.

#import plants/site
#import plants/year

struct Agents {
    count: u32,
    // Where each stands, its radius and its rate.
    places: array<vec4f, 64>,
    // The bits of the height that it goes by, 1 if it takes what is taller, and a bit for each species.
    tastes: array<vec4u, 64>,
}

// The yearly chances that an overgrown plant and an old one die.
const OVERGROWN = 0.5;
const OLD = 0.3;

@group(0) @binding(auto) var<storage> agents: Agents;

fn spared_by_agents(plant: Plant) -> f32 {
    var spared = 1.0;
    for (var index = 0u; index < agents.count; index++) {
        let place = agents.places[index];
        let taste = agents.tastes[index];
        let is_wanted = (height_of(plant) > bitcast<f32>(taste.x)) == (taste.y == 1u) && (taste.z >> species_of(plant) & 1u) == 1u;
        spared *= select(1.0, 1.0 - place.w, is_wanted && distance(plant.position, place.xy) < place.z);
    }
    return spared;
}

fn spared_by_ground(plant: Plant, site: Site) -> f32 {
    let kind = species[species_of(plant)];
    let unfit = 1.0 - site.fitness;
    let withered = max(4.0 * unfit * unfit * unfit * unfit / kind.lifespan, 0.4 * f32(site.fitness < 0.02));
    // Depth drowns it, and so does a current: 1 m²/s sweeps off a plant with a radius of a metre.
    let drowned = f32(kind.depths.y == 0.0) * smoothstep(1.0, 2.0, max(site.depth / max(kind.flood, 1e-3), site.depth * site.speed / sqrt(plant.radius)));
    let shift = site.change - plant.footing;
    let is_moved = -shift > 0.1 + 0.2 * plant.radius || shift > 0.1 + 0.3 * height_of(plant);
    return select(saturate(1.0 - withered) * (1.0 - drowned), 0.0, is_moved || site.is_burnt);
}

fn survives(plant: Plant, mark: u32) -> bool {
    let harm = saturate(f32(mark & ~(DOMINATES | IS_DOOMED)) / 255.0);
    let ground = spared_by_ground(plant, site_at(plant.position, species_of(plant)));
    return luck(plant, 0u) < (1.0 - OVERGROWN * harm) * (1.0 - OLD * f32(size_of(plant) >= 1.0)) * ground * spared_by_agents(plant);
}
