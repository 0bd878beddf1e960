// A plant, and its species. `plants/species.rs` says what a species' numbers mean.

#import noise/hash

struct Plant {
    // Metres east and south of the map's north-west corner.
    position: vec2f,
    radius: f32,
    age: f32,
    // The ground's change where it stands, when it took root.
    footing: f32,
    // A byte for its species, a byte for its fitness, and then `IS_NEW`.
    traits: u32,
}

struct Species {
    height: f32,
    radius: f32,
    lifespan: f32,
    seeding: f32,
    // In metres.
    scatter: f32,
    vigor: f32,
    shade: f32,
    moisture: f32,
    cold: vec2f,
    tolerance: f32,
    flood: f32,
    soil: u32,
    // Both 0 for one that lives on land.
    depths: vec2f,
}

const MOST_SPECIES = 32u;
const IS_NEW = 0x10000u;
// In a plant's mark. The other bits sum what it suffers, in 255ths.
const DOMINATES = 0x80000000u;
const IS_DOOMED = 0x40000000u;

@group(0) @binding(auto) var<uniform> species: array<Species, MOST_SPECIES>;

fn species_of(plant: Plant) -> u32 {
    return plant.traits & (MOST_SPECIES - 1u);
}

// How well its ground suits it, from 0 to 1.
fn fitness_of(plant: Plant) -> f32 {
    return unpack4x8unorm(plant.traits).y;
}

// From 0 to 1, at which it is old.
fn size_of(plant: Plant) -> f32 {
    return min(plant.radius / species[species_of(plant)].radius, 1.0);
}

fn seedling_radius(kind: Species) -> f32 {
    return kind.radius * min(1.7 / kind.lifespan, 0.2);
}

// Its place is its name, wherever it is in the list.
fn identity_of(plant: Plant) -> u32 {
    return hash_cell(bitcast<vec2i>(plant.position), species_of(plant));
}

// The plant a share of a year later. Growth slows with size; `SpeciesSettings::age_at` is its integral.
fn grown(plant: Plant, years: f32) -> Plant {
    let kind = species[species_of(plant)];
    let rate = (1.7 - 1.2 * size_of(plant)) * mix(0.35, 1.0, fitness_of(plant)) / kind.lifespan;
    var later = plant;
    later.radius = min(plant.radius + years * rate * kind.radius, kind.radius);
    later.age += years;
    return later;
}

// Poor ground stunts it.
fn height_of(plant: Plant) -> f32 {
    return species[species_of(plant)].height * pow(max(size_of(plant), 1e-4), 0.75) * mix(0.55, 1.0, sqrt(fitness_of(plant)));
}
