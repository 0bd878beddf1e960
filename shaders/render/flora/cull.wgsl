// Lists the ecosystem's plants that can be seen, as they are part of the way through a year.

#import fields/stores
#import render/flora/listing
#import render/flora/specimen
#import render/relief

// What poor ground does to the colour of leaves.
const SICKLY = vec3f(1.3, 1.05, 0.8);
// Dead leaves and charred ones, against green.
const WITHERED = vec3f(1.7, 0.7, 0.7);
const SCORCHED = vec3f(0.6, 0.22, 0.4);
// The share of a year in which a plant dissolves, or turns into its next specimen.
const CHANGE = 0.12;

@group(0) @binding(auto) var<storage> marks: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let first = plants[id.x];
    let kind = species[species_of(first)];
    let plant = grown(first, sight.years);
    let chance = unpack4x8unorm(hash(identity_of(plant)));
    let foot = vec3f(plant.position.x, rough_height(plant.position), plant.position.y);
    let sprouted = select(1.0, sight.years, first.age == 0.0 && first.radius < 1.01 * seedling_radius(kind));
    let height = height_of(plant) * (0.88 + 0.24 * chance.w) * sprouted;

    // Each plant changes at a moment of its own. One that burns stands until the year is out.
    let fire = texel_or_only(blaze, vec2i(plant.position / grid.cell));
    let burnt = smoothstep(5.0, 50.0, fire.x) * f32(fire.y > CHARRED);
    let is_doomed = (marks[id.x] & IS_DOOMED) != 0u;
    let end = mix(mix(0.4, 1.0, unit_float(hash(~identity_of(plant)))), 1.0, burnt);
    let changed = saturate(1.0 - (end - sight.years) / CHANGE);
    let withered = f32(is_doomed) * saturate(1.0 - (end - CHANGE - sight.years) / (0.4 - CHANGE));

    let living = mix(SICKLY, vec3f(1.0), sqrt(fitness_of(plant))) * vec3f(0.85 + 0.3 * chance.y, 1.0, 1.0) * (0.8 + 0.4 * chance.z);
    let tint = mix(mix(living, WITHERED, withered), SCORCHED, burnt);
    let foliage = 1.0 - 0.6 * max(burnt, withered);
    let specimens = vec2u(model_of(first), model_of(grown(first, 1.0)));
    let goes = is_doomed || fire.y > CHARRED;
    let kept = select(1.0, 1.0 - changed, goes || specimens.x != specimens.y);
    let shares = vec2f(kept, select(kept - 1.0, 0.0, goes));
    let is_ashore = IS_SUBMERGED && foot.y > view.sea;
    for (var turn = u32(kept == 0.0); turn < 1u + u32(shares.y < 0.0) && !is_ashore; turn++) {
        list(foot, max(kind.flood, kind.depths.y) + 0.1 * grid.cell.x, height, specimens[turn], chance.x, tint, foliage, shares[turn]);
    }
}
