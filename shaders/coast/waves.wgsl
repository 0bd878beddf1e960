// Measures each shore cell's exposure along rays over the sea, and deepens its notch.

#import coast/model
#import fields/landforms

@group(0) @binding(auto) var strength: texture_2d<f32>;

const RAYS = 16;
// Each sample of a ray is this many times as far as the last.
const RAY_GROWTH = 1.4;
// The fetch at which waves are full grown, in metres.
const FULL_FETCH = 1e4;
// No beach reaches further from the land than this, in metres.
const MAX_OFFSHORE = 1000.0;
// Waves fall to 1/e over this many metres of the shallowest water. Water of `DAMPING_DEPTH` metres takes e times as
// long.
const DAMPING_LENGTH = 150.0;
const DAMPING_DEPTH = 2.0;
// The mean exposure of the land within the waves' reach of a straight coast, which is 2/π.
const MEAN_EXPOSURE = 0.637;
// The sizes of the hard and soft patches of the rock, in metres.
const PATCH_SIZES = vec2f(700.0, 190.0);

struct Ray {
    // The metres of open water along it.
    fetch: f32,
    // The fraction of the waves that shallow water lets through.
    transmission: f32,
}

// Follows a ray from `first` metres out. Beyond the map the sea is open.
fn trace(start: vec2f, direction: vec2f, first: f32) -> Ray {
    var ray = Ray(0.0, 1.0);
    var distance = first;
    for (var index = 0; index < 40 && ray.fetch < FULL_FETCH; index++) {
        let cell = vec2i(floor((start + distance * direction) / grid.cell));
        let depth = -elevation_at(cell);
        if depth <= 0.0 {
            break;
        }
        ray.transmission *= exp((ray.fetch - distance) / DAMPING_LENGTH * exp(-depth / DAMPING_DEPTH));
        ray.fetch = select(FULL_FETCH, distance, on_map(cell));
        distance *= RAY_GROWTH;
    }
    return ray;
}

fn rock_strength(cell: vec2i) -> f32 {
    let metres = (vec2f(cell) + 0.5) * grid.cell;
    let broad = perlin(metres / PATCH_SIZES.x, coast.seed).x + 0.7 * perlin(metres / PATCH_SIZES.y, coast.seed + 1u).x;
    return load_clamped(strength, cell).x * exp(2.2 * coast.variation * broad + 8.0 * hard_core(cell));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    var here = shore_at(cell);
    let elevation = elevation_at(cell);
    let centre = (vec2f(cell) + 0.5) * grid.cell;
    let first = wave_reach() * (0.8 + 0.4 * fract(0.7548777 * f32(coast.number % 4096u)));
    var exposure = 0.0;
    var attack = 0.0;
    var wet_rays = 0.0;
    var nearest_land = MAX_OFFSHORE;
    let is_deep = elevation < -CLOSURE_DEPTH;
    for (var index = 0; index < select(RAYS, 0, is_deep); index++) {
        let angle = 6.2831853 * (f32(index) + dither(coast.number)) / f32(RAYS);
        let direction = vec2f(cos(angle), sin(angle));
        let ray = trace(centre, direction, first);
        let facing = max(dot(direction, coast.toward_waves), 0.0);
        let weight = mix(1.0, 0.2 + 1.6 * facing * facing, length(coast.toward_waves));
        let energy = weight * min(ray.fetch / FULL_FETCH, 1.0);
        exposure += energy;
        // Waves spread as they enter a bay, so they are only as high as those on the water just offshore.
        let height = shore_at(vec2i(floor((centre + first * direction) / grid.cell))).exposure;
        attack += energy * ray.transmission * select(1.0, min(height, 1.2), height > 0.0);
        wet_rays += f32(ray.fetch > 0.0);
        nearest_land = min(nearest_land, ray.fetch);
    }
    // The rays turn from step to step, so their results are averaged.
    let share = select(0.25, 1.0, here.exposure == 0.0 || is_deep);
    here.exposure = mix(here.exposure, exposure / clamp(wet_rays, 1.0, 0.5 * f32(RAYS)), share);
    here.offshore = mix(here.offshore, nearest_land, share);

    // A cell that the waves have just reached starts with the notch that its distance from the sea implies.
    if here.notch <= FAILED && wet_rays > 0.0 {
        here.notch = wave_reach() * (1.0 - max(cos(3.1415927 * wet_rays / f32(RAYS)), 0.0));
    }
    // Ground that has risen or been built up since the last step has a shallower notch, or none.
    let bedrock = elevation - sand_at(cell);
    if bedrock > 1e-2 {
        here.notch = clamp(wave_reach() - bedrock / cliff_slope_at(cell), min(here.notch, FAILED), here.notch);
    }
    // A beach takes the waves in the rock's place.
    let bare_share = (1.0 - smoothstep(0.3, 1.5, sand_at(cell))) * (1.0 - ground_at(cell).hardness);
    let cut = coast.retreat * bare_share * attack / (0.5 * f32(RAYS) * MEAN_EXPOSURE * rock_strength(cell));
    here.notch += min(cut, 0.5 * wave_reach());
    store_shore(cell, here);
}
