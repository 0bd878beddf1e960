// Tries one point of a lattice against the surface rules, and lists a plant there if one grows
// and can be seen. The lattice is fixed to the map, so plants stay put as the eye moves.

#import noise/value
#import render/cover
#import render/relief
#import render/view

override TREES: bool;

// A tree taller than this many pixels gets its full shape.
const NEAR_PIXELS = 16.0;

struct Planting {
    first: vec2i,
    count: vec2u,
    centre: vec2f,
    reach: f32,
    spacing: f32,
    height: f32,
    seed: u32,
}

struct Draw {
    vertices: u32,
    instances: atomic<u32>,
    first_vertex: u32,
    first_instance: u32,
}

// Not a uniform: Mesa 22 crashes on a kernel that branches on its fourth uniform buffer.
@group(0) @binding(auto) var<storage> planting: Planting;
// The foot and the height. Near plants fill it from the start, and far ones from the end.
@group(0) @binding(auto) var<storage, read_write> plants: array<vec4f>;
@group(0) @binding(auto) var<storage, read_write> draws: array<Draw, 2>;

// The picture gives a point mostly to its strongest type, and so must the plants.
fn sharpened(weights: mat3x4f) -> mat3x4f {
    return normalized(mat3x4f(weights[0] * weights[0] * weights[0], weights[1] * weights[1] * weights[1], weights[2] * weights[2] * weights[2]));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= planting.count) {
        return;
    }
    let site = planting.first + vec2i(id.xy);
    let bits = hash_cell(site, planting.seed + u32(TREES));
    let chance = unpack4x8unorm(bits);
    let metres = (vec2f(site) + chance.xy) * planting.spacing;
    let cover = cover_of(sharpened(weights_at(metres, 0.0)));
    let wet = sample_map(wetness, metres, 0.0);
    let density = select(cover.grass, cover.trees, TREES);
    let is_on_mesh = all(metres > 0.5 * grid.cell) && all(metres < map_extent() - 0.5 * grid.cell);
    if unit_float(hash(bits)) >= density || !is_on_mesh || wet.x > 0.03 * planting.height || wet.z > 0.25 {
        return;
    }

    let foot = vec3f(metres.x, surface_height(metres), metres.y);
    let stand = value_noise(metres / (9.0 * planting.spacing), planting.seed).x;
    var height = planting.height * (0.6 + 0.4 * chance.z + 0.15 * stand) * (0.7 + 0.3 * density);
    let pixels = height / (view.pixel_angle * distance(foot, view.eye));
    height *= smoothstep(0.7, 1.6, pixels) * (1.0 - smoothstep(0.7, 1.0, distance(metres, planting.centre) / planting.reach));

    let clip = project(foot);
    let margin = 2.0 * height / (view.tile.zw * vec2f(length(view.right), length(view.up))) + height;
    if height <= 0.0 || any(abs(clip.xy) > clip.w + margin) {
        return;
    }
    if TREES && pixels < NEAR_PIXELS {
        plants[arrayLength(&plants) - 1u - atomicAdd(&draws[1].instances, 1u)] = vec4f(foot, height);
    } else {
        plants[atomicAdd(&draws[0].instances, 1u)] = vec4f(foot, height);
    }
}
