// Competition: wherever two crowns overlap, the weaker plant is suppressed. The smaller plant of a pair finds the
// larger.
//
// It runs twice, so that a crowded stand costs little more for each plant than a sparse one. In the first pass, a plant
// in a crowd stops once larger ones have fully suppressed it. The second adds what such a plant does to larger but
// weaker ones. Only plants that are not yet fully suppressed are hashed for that pass, and in a crowd few are.

#import plants/spatial_hash

override IS_SECOND_PASS: bool;

// A search may stop early only after this many neighbours, so that in any natural stand every winner is flagged.
const CROWDED = 256u;
// The most larger plants that a plant may suppress in the first pass. It cannot do so until its search has ended whole.
const MAX_BEATEN = 4u;
// The bit of a mark that the first pass sets on a plant that the second must visit.
const NEEDS_SECOND_PASS = 0x10000000u;
// The most neighbours that a plant examines, so that a pile of plants on one spot cannot hang the GPU.
const MAX_NEIGHBOURS = 4096u;

// Each plant's mark: its summed suppression in 255ths, and the bit `DOMINATES` if it suppresses another.
@group(0) @binding(auto) var<storage, read_write> marks: array<atomic<u32>>;

// A plant's competitive ability, from its size, its species' vigour and its fitness for its site. A wholly unfit plant
// keeps a quarter of its strength.
fn strength_of(plant: Plant) -> f32 {
    return plant.radius * species[species_of(plant)].vigor * mix(0.25, 1.0, fitness_of(plant));
}

// Returns the suppression of the weaker of two plants, in 255ths. `loses` says whether that is the first.
fn suppression_between(plant: Plant, other: Plant, loses: bool) -> u32 {
    // The loser's radius is x and the winner's is y. `overlap` is a fraction of the loser's diameter.
    let radii = select(vec2f(other.radius, plant.radius), vec2f(plant.radius, other.radius), loses);
    let overlap = (radii.x + radii.y - distance(plant.position, other.position)) / (2.0 * radii.x);
    // Shade tolerance helps only under a plant with over twice the radius. Suppression grows from none at an overlap of
    // 0.3 to full at 0.9.
    let shade_tolerance = species[select(species_of(other), species_of(plant), loses)].shade;
    let tolerated = shade_tolerance * smoothstep(2.0, 3.5, radii.y / radii.x);
    return u32(255.0 * smoothstep(0.3, 0.9, overlap) * (1.0 - tolerated));
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= plant_count {
        return;
    }
    if IS_SECOND_PASS && (atomicAnd(&marks[id.x], ~NEEDS_SECOND_PASS) & NEEDS_SECOND_PASS) == 0u {
        return;
    }
    let plant = plants[id.x];
    var neighbours = 0u;
    var suffered = 0u;
    // The index and the suppression of each larger plant that this one beats.
    var beaten: array<vec2u, MAX_BEATEN>;
    var beaten_count = 0u;
    var is_cut_short = false;
    // Level 0 of the spatial hash holds the largest crowns, so no level beyond the plant's own has a larger one. The
    // search starts in its own level and its own cell, where a crowd is likeliest.
    let own_level = level_of(plant.radius);
    for (var coarser = 0u; coarser <= own_level; coarser++) {
        let level = own_level - coarser;
        // Beyond this distance an overlap is under 0.3, and too slight to suppress. No crown in a level is wider than
        // its cells.
        let search_radius = 0.4 * plant.radius + 0.5 * cell_side(level);
        let low = cell_of(plant.position - search_radius, level);
        let span = cell_of(plant.position + search_radius, level) - low + 1;
        let home = cell_of(plant.position, level) - low;
        for (var index = 0; index < span.x * span.y; index++) {
            let cell = low + (home + vec2i(index % span.x, index / span.x)) % span;
            // A bucket is a linked list. A link is a plant's index plus one, and 0 ends the list.
            let head = atomicLoad(&heads[bucket_of(cell, level)]);
            for (var link = head; link > 0u && !is_cut_short; link = links[link - 1u]) {
                let rival = link - 1u;
                let other = plants[rival];
                let is_larger = other.radius > plant.radius || (other.radius == plant.radius && rival < id.x);
                if is_larger && level_of(other.radius) == level && all(cell_of(other.position, level) == cell) {
                    let loses = strength_of(plant) <= strength_of(other);
                    let suppression = suppression_between(plant, other, loses);
                    if suppression > 0u {
                        atomicOr(&marks[select(id.x, rival, loses)], DOMINATES);
                        suffered += select(0u, suppression, loses);
                        if IS_SECOND_PASS && !loses {
                            atomicAdd(&marks[rival], suppression);
                        } else if !loses {
                            beaten[min(beaten_count, MAX_BEATEN - 1u)] = vec2u(rival, suppression);
                            beaten_count++;
                        }
                    }
                }
                neighbours++;
                let has_suffered_fully = !IS_SECOND_PASS && suffered >= FULL_SUPPRESSION;
                is_cut_short = neighbours >= select(MAX_NEIGHBOURS, CROWDED, has_suffered_fully);
            }
        }
    }
    if !IS_SECOND_PASS {
        let is_unfinished = is_cut_short || beaten_count > MAX_BEATEN;
        atomicAdd(&marks[id.x], suffered | select(0u, NEEDS_SECOND_PASS, is_unfinished));
        for (var index = 0u; index < select(beaten_count, 0u, is_unfinished); index++) {
            atomicAdd(&marks[beaten[index].x], beaten[index].y);
        }
    }
}
