// Lists the ecosystem's plants that can be seen.

#import flora/listing
#import flora/specimen
#import render/relief

// What poor ground does to the colour of leaves.
const SICKLY = vec3f(1.3, 1.05, 0.8);

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let plant = grown(plants[id.x], sight.years);
    let chance = unpack4x8unorm(hash(identity_of(plant)));
    let foot = vec3f(plant.position.x, rough_height(plant.position), plant.position.y);
    let tint = mix(SICKLY, vec3f(1.0), sqrt(fitness_of(plant))) * vec3f(0.85 + 0.3 * chance.y, 1.0, 1.0) * (0.8 + 0.4 * chance.z);
    list(foot, species[species_of(plant)].flood + 0.1 * grid.cell.x, height_of(plant) * (0.88 + 0.24 * chance.w), model_of(plant), chance.x, tint);
}
