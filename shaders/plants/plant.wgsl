// A plant and its species, and how a plant grows.

#import noise/hash

struct Plant {
    // In metres east and south of the map's north-west corner.
    position: vec2f,
    // The crown's radius, in metres.
    radius: f32,
    // In years.
    age: f32,
    // The ground's net rise from time 0 until the plant established there, in metres. It is negative where the ground
    // had eroded. Later erosion and burial are measured from it.
    ground_change: f32,
    // Its species' index in the lowest byte, its fitness in 255ths in the next, and then `IS_NEW`.
    traits: u32,
}

struct Species {
    // The full height in metres. `radius` is the full radius in metres, and `lifespan` is in years.
    height: f32,
    radius: f32,
    lifespan: f32,
    // The probability that a mature plant sheds a seed in a year.
    seeding: f32,
    // The scale of seed dispersal, in metres.
    scatter: f32,
    // The factor on its competitive ability.
    vigor: f32,
    // Its shade tolerance, from 0 to 1.
    shade: f32,
    // The moisture that suits it best, from 0 to 1.
    moisture: f32,
    // The least and the greatest cold that it grows in. Cold is an index that rises with altitude, and is 1 at the snow
    // line.
    min_cold: f32,
    max_cold: f32,
    // The width of its Gaussian response to moisture.
    tolerance: f32,
    // The depth of water that it survives, in metres.
    flood_tolerance: f32,
    // Which ground it needs: 0 for ground that suits trees, 1 for grass, 2 for either, or 3 for any gentle slope.
    soil: u32,
    // The least and the greatest depth of water for an aquatic species, in metres. Both are 0 for a land plant.
    min_depth: f32,
    max_depth: f32,
    // The sRGB colour that its leaves turn, in the low three bytes. The top byte is 0 for an evergreen.
    autumn: u32,
}

const MAX_SPECIES = 32u;
// The bit of `traits` that marks a plant whose site has not been evaluated yet.
const IS_NEW = 0x10000u;
// Each plant has a mark, which is a word in a separate buffer that holds the outcome of competition. This bit of it
// says that the plant suppresses another. The low bits sum its own suppression, in 255ths.
const DOMINATES = 0x80000000u;
// The bit of a plant's mark that says the next year is predicted to kill it.
const IS_DOOMED = 0x40000000u;

@group(0) @binding(auto) var<uniform> species: array<Species, MAX_SPECIES>;

fn species_of(plant: Plant) -> u32 {
    return plant.traits & (MAX_SPECIES - 1u);
}

// How well a plant's site suits its species, from 0 to 1.
fn fitness_of(plant: Plant) -> f32 {
    return unpack4x8unorm(plant.traits).y;
}

// A plant's radius as a fraction of its species' full radius. At 1 it is old.
fn size_of(plant: Plant) -> f32 {
    return min(plant.radius / species[species_of(plant)].radius, 1.0);
}

// A seedling's crown radius in metres: about one year's growth, and at most a fifth of the full radius.
fn seedling_radius(kind: Species) -> f32 {
    return kind.radius * min(1.7 / kind.lifespan, 0.2);
}

// A hash of a plant's position and species, which identifies it wherever it is in the list.
fn identity_of(plant: Plant) -> u32 {
    return hash_cell(bitcast<vec2i>(plant.position), species_of(plant));
}

// The plant after growing for `years`, which may be a fraction. Growth slows with size and with poor fitness. The
// factors make a fully fit plant reach its full radius in about its lifespan.
fn grown(plant: Plant, years: f32) -> Plant {
    let kind = species[species_of(plant)];
    let rate = (1.7 - 1.2 * size_of(plant)) * mix(0.35, 1.0, fitness_of(plant)) / kind.lifespan;
    var later = plant;
    later.radius = min(plant.radius + years * rate * kind.radius, kind.radius);
    later.age += years;
    return later;
}

// A plant's height in metres: allometric in its radius, and stunted by poor fitness.
fn height_of(plant: Plant) -> f32 {
    return species[species_of(plant)].height * pow(max(size_of(plant), 1e-4), 0.75)
        * mix(0.55, 1.0, sqrt(fitness_of(plant)));
}
