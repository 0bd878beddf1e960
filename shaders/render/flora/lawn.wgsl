// Tries one point of a lattice against the surface rules, and lists a tuft of grass or flowers if one grows there.
// The lattice is fixed to the map, so they stay put as the eye moves.

#import noise/value
#import render/cover
#import render/flora/canopy
#import render/flora/listing
#import render/relief

struct Lawn {
    first: vec2i,
    // Tufts shrink to nothing toward this distance from the eye.
    reach: f32,
    spacing: f32,
    height: f32,
    flowers: f32,
    seed: u32,
    side: u32,
}

@group(0) @binding(auto) var<storage> lawn: Lawn;

// The picture gives a point mostly to its strongest type, and so must the plants.
fn sharpened(weights: mat3x4f) -> mat3x4f {
    return normalized(mat3x4f(weights[0] * weights[0] * weights[0], weights[1] * weights[1] * weights[1], weights[2] * weights[2] * weights[2]));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let site = lawn.first + vec2i(id.xy);
    let bits = hash_cell(site, lawn.seed);
    let chance = unpack4x8unorm(bits);
    let luck = unpack4x8unorm(hash(bits));
    let metres = (vec2f(site) + chance.xy) * lawn.spacing;
    let is_on_mesh = all(metres > 0.5 * grid.cell) && all(metres < map_extent() - 0.5 * grid.cell);
    if any(id.xy >= vec2u(lawn.side)) || !is_on_mesh {
        return;
    }
    let cover = cover_of(sharpened(weights_at(metres, 0.0)));
    let wet = sample_map(wetness, metres, 0.0);
    let swathes = value_noise(metres / (11.0 * lawn.spacing), lawn.seed + 1u).x;
    // Under trees, what grass there is gathers in patches.
    let shade = canopy_at(metres, 0.0).a;
    if unit_float(hash(~bits)) >= cover.grass * (1.0 + shade * clamp(5.0 * swathes - 0.3, -1.0, 1.5)) || wet.x > 0.03 * lawn.height || wet.z > 0.25 {
        return;
    }

    let foot = vec3f(metres.x, ground_height(metres), metres.y);
    let drifts = value_noise(metres / (28.0 * lawn.spacing), lawn.seed).x;
    // Each has a distance of its own at which it goes, so the lawn thins out and has no rim.
    let kept = 1.0 - smoothstep(0.7, 1.0, distance(foot, view.eye) / (lawn.reach * (0.35 + 0.65 * luck.x * luck.x)));
    let height = lawn.height * (0.8 + 0.4 * chance.z + 0.3 * swathes) * (0.7 + 0.3 * cover.grass) * kept;

    // Flowers keep to green turf in the sun.
    let lushness = saturate(5.0 * (1.0 - cover.color.r / max(cover.color.g, 1e-3))) * (1.0 - 0.85 * shade);
    let is_flower = luck.y < lushness * lawn.flowers * mix(2.5 * smoothstep(-0.2, 0.5, drifts), 1.01, lawn.flowers);
    let hue = u32(f32(SPECIMENS) * fract(1.5 * value_noise(metres / (70.0 * lawn.spacing), lawn.seed + 2u).x + 0.35 * luck.z));
    // Tussocks stand in the taller swathes, and lower turf lies between them.
    let is_turf = unit_float(hash(bits + 1u)) > 0.6 + swathes;
    let clump = min(u32(f32(SPECIMENS) * luck.z * luck.z), SPECIMENS - 1u) + select(0u, 2u * SPECIMENS, is_turf);
    let model = select(clump, SPECIMENS + min(hue, SPECIMENS - 1u), is_flower);
    let turf = mix(cover.color, cover.tint, saturate(0.35 + 0.5 * drifts + 0.5 * (luck.w - 0.5))) * (0.8 + 0.3 * luck.w);
    list(foot, 0.0, height * select(1.0, 0.75, is_turf && !is_flower), model, chance.w, select(mix(1.25, 0.8, cover.grass) * turf / models[model].color, vec3f(1.0), is_flower), 1.0, 1.0);
}
