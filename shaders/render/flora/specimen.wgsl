// Which specimen stands for a plant of the ecosystem, and how large.

#import plants/plant
#import render/flora/shown

// The lawn's tussocks, flowers and turf come first among the models.
const LAWN_SPECIES = 3u;

@group(0) @binding(auto) var<storage> plants: array<Plant>;
@group(0) @binding(auto) var<storage> census: u32;

// A sapling, a young plant, or one of three grown ones.
fn model_of(plant: Plant) -> u32 {
    let identity = identity_of(plant);
    let maturity = size_of(plant) + 0.12 * unit_float(identity);
    let specimen = select(u32(maturity > 0.28), 2u + identity % 3u, maturity > 0.55);
    return (LAWN_SPECIES + species_of(plant)) * SPECIMENS + specimen;
}
