// Lists the ecosystem's plants that can be seen.

#import fields/stores
#import flora/listing
#import flora/specimen
#import render/relief

// What poor ground does to the colour of leaves.
const SICKLY = vec3f(1.3, 1.05, 0.8);
// Charred leaves, against green ones.
const SCORCHED = vec3f(0.6, 0.22, 0.4);

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let plant = grown(plants[id.x], sight.years);
    let chance = unpack4x8unorm(hash(identity_of(plant)));
    let foot = vec3f(plant.position.x, rough_height(plant.position), plant.position.y);
    let tint = mix(SICKLY, vec3f(1.0), sqrt(fitness_of(plant))) * vec3f(0.85 + 0.3 * chance.y, 1.0, 1.0) * (0.8 + 0.4 * chance.z);
    // A burnt plant stands until the year is out.
    let fire = texel_or_only(blaze, vec2i(plant.position / grid.cell));
    let burnt = smoothstep(5.0, 50.0, fire.x) * f32(fire.y > CHARRED);
    list(foot, species[species_of(plant)].flood + 0.1 * grid.cell.x, height_of(plant) * (0.88 + 0.24 * chance.w), model_of(plant), chance.x, mix(tint, SCORCHED, burnt), 1.0 - 0.6 * burnt);
}
