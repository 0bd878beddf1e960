// Scatters grass and flowers around the eye. Each thread tests one point of a jittered lattice against the terrain
// types, and appends a tuft if one grows there. The lattice is fixed to the map, so tufts stay put as the eye moves.

#import noise/value
#import render/heightfield
#import render/painted_colors
#import render/seasons
#import render/vegetation/append_instance
#import render/vegetation/canopy

// The `side` × `side` lattice of grass tufts around the eye, which starts at the lattice point `first`.
struct GrassLattice {
    first: vec2i,
    // Tufts shrink to nothing toward this distance from the eye, in metres.
    reach: f32,
    spacing: f32,
    height: f32,
    // The fraction of the tufts that are flowers.
    flowers: f32,
    seed: u32,
    side: u32,
}

@group(0) @binding(auto) var<storage> grass: GrassLattice;

// Cubes the 12 terrain types' weights and renormalises them. That favours the dominant type, roughly as the ground's
// shading does, so that tufts stand where the ground looks grassy.
fn sharpened(weights: mat3x4f) -> mat3x4f {
    return normalize_weights(
        mat3x4f(
            weights[0] * weights[0] * weights[0],
            weights[1] * weights[1] * weights[1],
            weights[2] * weights[2] * weights[2],
        ),
    );
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let site = grass.first + vec2i(id.xy);
    let bits = hash_cell(site, grass.seed);
    let random = unpack4x8unorm(bits);
    let random2 = unpack4x8unorm(hash(bits));
    let map_pos = (vec2f(site) + random.xy) * grass.spacing;
    let is_on_mesh = all(map_pos > 0.5 * grid.cell) && all(map_pos < map_extent() - 0.5 * grid.cell);
    if any(id.xy >= vec2u(grass.side)) || !is_on_mesh {
        return;
    }
    // The terrain types' grass density is the chance that a lattice point has a tuft. The noises' scales and the random
    // ranges below are chosen for looks.
    let weights = without_hanging_turf(weights_at(map_pos, FULL_DETAIL), brink_slope_at(map_pos, FULL_DETAIL));
    var density = type_colors(sharpened(weights)).grass;
    if HAS_ICE || HAS_LAVA {
        // The types go on under ice and basalt, which are x and z here.
        let over = sample_cover(i32(HAS_FIRE), map_pos, FULL_DETAIL);
        density *= 1.0 - smoothstep(0.1, 0.4, max(over.x, over.z));
    }
    // A tuft at the edge of sand must not take the sand's colour.
    let grassy = weights_among(palette.tints, GRASS_DENSITY, weights);
    let cover = painted_colors(sharpened(grassy), map_pos, grass.spacing);
    let wet = sample_wetness(map_pos, FULL_DETAIL);
    let height_noise = value_noise(map_pos / (11.0 * grass.spacing), grass.seed + 1u).x;
    // Under trees, the grass gathers in patches. None grows in standing water or in a stream.
    let shade = canopy_at(map_pos, FULL_DETAIL).cover;
    let chance = density * (1.0 + shade * clamp(5.0 * height_noise - 0.3, -1.0, 1.5));
    if unit_float(hash(~bits)) >= chance || wet.depth > 0.03 * grass.height || wet.stream > 0.25 {
        return;
    }

    let base = vec3f(map_pos.x, ground_height(map_pos), map_pos.y);
    let flower_noise = value_noise(map_pos / (28.0 * grass.spacing), grass.seed).x;
    // Each tuft has its own random cull distance, so the grass thins out without a visible edge.
    let distance_fade =
        1.0 - smoothstep(0.7, 1.0, distance(base, view.eye) / (grass.reach * (0.35 + 0.65 * random2.x * random2.x)));
    // Scattered tufts differ more in size than those of a thick sward.
    let vigour = mix(0.35 + 0.8 * random.z * random.z, 0.8 + 0.4 * random.z, saturate(chance * chance));
    let height = grass.height * vigour * (1.0 + 0.3 * height_noise) * distance_fade;

    var withering = 0.0;
    if HAS_SEASONS {
        withering = grass_withering(base.y, max(wet.dampness, shade));
    }
    // Flowers need turf that is greener than it is red, and are rare under trees. They grow in patches, which merge as
    // `grass.flowers` nears 1.
    let lushness = saturate(5.0 * (1.0 - cover.color.r / max(cover.color.g, 1e-3))) * (1.0 - 0.85 * shade)
        * saturate(1.0 - 2.5 * withering);
    let is_flower =
        random2.y < lushness * grass.flowers * mix(2.5 * smoothstep(-0.2, 0.5, flower_noise), 1.01, grass.flowers);
    // `hue` picks one of the flower models. Broad noise makes neighbours tend to match.
    let hue = u32(
        f32(SPECIMENS)
            * fract(1.5 * value_noise(map_pos / (70.0 * grass.spacing), grass.seed + 2u).x + 0.35 * random2.z),
    );
    // Tussocks stand in the taller patches, and low turf lies between them. Turf alone on bare ground would show its
    // edges.
    let is_turf = unit_float(hash(bits + 1u)) > 0.2 + 0.8 * height_noise + 1.0 - smoothstep(0.3, 0.75, chance);
    // The table of models starts with `SPECIMENS` tussocks, then as many flowers, and then as many pieces of turf.
    let clump = min(u32(f32(SPECIMENS) * random2.z * random2.z), SPECIMENS - 1u) + select(0u, 2u * SPECIMENS, is_turf);
    let model = select(clump, SPECIMENS + min(hue, SPECIMENS - 1u), is_flower);
    // A tuft's colour lies between its terrain type's two colours.
    let turf = mix(cover.color, cover.tint, saturate(0.35 + 0.5 * flower_noise + 0.3 * (random2.w - 0.5)))
        * (0.8 + 0.25 * random2.w - 0.3 * height_noise);
    let seasonal = withered_color(turf, withering);
    // The tint divides out the model's own colour, so that a tuft matches the ground under it.
    append_instance(
        base,
        0.0, // margin
        height * select(1.0, 0.8, is_turf && !is_flower),
        model,
        random.w,
        select(mix(0.95, 0.8, density) * (1.0 - 0.25 * shade) * seasonal / models[model].color, vec3f(1.0), is_flower),
        1.0, // foliage
        1.0, // opacity
        NO_SEASON,
        sample_slope(map_pos, FULL_DETAIL).gradient,
    );
}
