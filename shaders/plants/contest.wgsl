// Marks the winner and the loser wherever two circles overlap. The smaller plant of a pair finds the larger.

#import plants/buckets

// Neighbours looked at, so that a heap of plants on one spot cannot hang the GPU.
const MOST_MET = 4096u;

@group(0) @binding(auto) var<storage, read_write> marks: array<atomic<u32>>;

fn strength_of(plant: Plant) -> f32 {
    return plant.radius * species[species_of(plant)].vigor * mix(0.25, 1.0, fitness_of(plant));
}

// `own` and `rival` are their places in the list.
fn hold(plant: Plant, own: u32, other: Plant, rival: u32) {
    let loses = strength_of(plant) <= strength_of(other);
    let radii = select(vec2f(other.radius, plant.radius), vec2f(plant.radius, other.radius), loses);
    let overlap = (radii.x + radii.y - distance(plant.position, other.position)) / (2.0 * radii.x);
    // Bearing shade is no help against a plant of its own size.
    let borne = species[select(species_of(other), species_of(plant), loses)].shade * smoothstep(2.0, 3.5, radii.y / radii.x);
    let harm = u32(255.0 * smoothstep(0.3, 0.9, overlap) * (1.0 - borne));
    if harm > 0u {
        atomicAdd(&marks[select(rival, own, loses)], harm);
        atomicOr(&marks[select(own, rival, loses)], DOMINATES);
    }
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let plant = plants[id.x];
    var met = 0u;
    for (var level = 0u; level <= level_of(plant.radius); level++) {
        // Further off, the overlap is too slight to harm.
        let reach = 0.4 * plant.radius + 0.5 * cell_side(level);
        let low = cell_of(plant.position - reach, level);
        let span = cell_of(plant.position + reach, level) - low + 1;
        for (var turn = 0; turn < span.x * span.y; turn++) {
            let cell = low + vec2i(turn % span.x, turn / span.x);
            for (var link = atomicLoad(&heads[bucket_of(cell, level)]); link != 0u && met < MOST_MET; link = links[link - 1u]) {
                let other = plants[link - 1u];
                let is_larger = other.radius > plant.radius || (other.radius == plant.radius && link - 1u < id.x);
                if is_larger && level_of(other.radius) == level && all(cell_of(other.position, level) == cell) {
                    hold(plant, id.x, other, link - 1u);
                }
                met++;
            }
        }
    }
}
