// Whether each plant lives through the year, and whether a seed of it takes.

#import plants/lists
#import plants/site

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
@group(0) @binding(auto) var<storage> marks: array<u32>;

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
    let drowned = smoothstep(1.0, 2.0, max(site.depth / max(kind.flood, 1e-3), site.depth * site.speed / sqrt(plant.radius)));
    let shift = site.change - plant.footing;
    let is_moved = -shift > 0.1 + 0.2 * plant.radius || shift > 0.1 + 0.3 * height_of(plant);
    return select(saturate(1.0 - withered) * (1.0 - drowned), 0.0, is_moved || site.is_burnt);
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= candidates() {
        return;
    }
    let plant = candidate(id.x);
    let is_plant = id.x < year.count;
    let site = site_at(plant.position, species_of(plant));
    let harm = saturate(f32(marks[min(id.x, arrayLength(&marks) - 1u)] & ~DOMINATES) / 255.0);
    let spared = (1.0 - OVERGROWN * harm) * (1.0 - OLD * f32(size_of(plant) >= 1.0)) * spared_by_ground(plant, site) * spared_by_agents(plant);

    let seedling = seedling_of(plant, id.x);
    let sown = select(1.0, species[species_of(plant)].seeding * smoothstep(0.25, 0.55, size_of(plant)), is_plant);
    let takes = luck(plant, 3u) < sown * site_at(seedling.position, species_of(plant)).chance;
    fates[id.x] = select(0u, SURVIVES, is_plant && luck(plant, 0u) < spared) | select(0u, SEEDS, takes);
}
