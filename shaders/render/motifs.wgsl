// The heights and tones of four patterns that tile: grain, stones, crags and waves. `render/emboss` adds their slopes.

#import noise/perlin

@group(0) @binding(auto) var heights: texture_storage_2d<rgba32float, write>;
@group(0) @binding(auto) var tones: texture_storage_2d<rgba32float, write>;

fn tiling_noise(place: vec2f, period: i32, seed: u32) -> f32 {
    let point = place * f32(period) + 1.0 + unit_float(hash(seed));
    let corner = vec2i(floor(point));
    return perlin_between(corner % period, (corner + 1) % period, fract(point), seed).x;
}

fn fractal(place: vec2f, persistence: f32, seed: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < 6u; octave++) {
        sum += pow(persistence, f32(octave)) * tiling_noise(place, (4 << octave) + 1, seed + octave);
    }
    return sum;
}

// One of the shards that scattered points break the tile into.
struct Shard {
    // How far the place is inside its edge, in cells.
    inset: f32,
    // Its own tilted plane, blended into its neighbours' only at the very edge.
    plane: f32,
    tone: f32,
}

fn shard_at(place: vec2f, period: i32, seed: u32) -> Shard {
    let point = (place + 1.0) * f32(period);
    var nearest = vec2f(9.0);
    var tone = 0.0;
    var plane = vec2f(0.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(point)) + vec2i(index % 3, index / 3) - 1;
        let bits = hash_cell(cell % period, seed);
        let offset = point - vec2f(cell) - 0.1 - 0.8 * unpack4x8unorm(bits).xy;
        let own = 2.0 * unpack4x8unorm(hash(bits)) - 1.0;
        let away = length(offset);
        tone = select(tone, own.w, away < nearest.x);
        nearest = vec2f(min(nearest.x, away), min(nearest.y, max(nearest.x, away)));
        plane += exp(-18.0 * away) * vec2f(dot(own.xy, offset) + 0.3 * own.z, 1.0);
    }
    return Shard(nearest.y - nearest.x, plane.x / plane.y, tone);
}

// Height and tone, as are the next two.
fn stones(place: vec2f, grain: f32) -> vec2f {
    let large = shard_at(place, 11, 20u);
    let small = shard_at(place, 29, 21u);
    let is_there = smoothstep(-0.2, 0.1, large.tone);
    let lumps = vec2f(is_there * smoothstep(0.08, 0.45, large.inset) * (1.0 + 0.6 * large.plane), 0.35 * smoothstep(0.0, 0.5, small.inset) * (1.0 + small.plane));
    return vec2f(1.3 * max(lumps.x, lumps.y) - 0.55 + 0.15 * grain, select(small.tone, 2.0 * fract(7.0 * large.tone) - 1.0, lumps.x > lumps.y));
}

fn crags(place: vec2f, grain: f32) -> vec2f {
    var sum = vec2f(0.2 * grain, 0.15);
    for (var octave = 0u; octave < 4u; octave++) {
        let shard = shard_at(place, (4 << octave) + 1, 30u + octave);
        let size = pow(0.5, f32(octave));
        let crack = (1.0 - smoothstep(0.0, 0.09, shard.inset)) * smoothstep(-0.2, 0.4, tiling_noise(place, 5 << octave, 40u + octave));
        sum += vec2f(size * (shard.plane - 0.05 * crack), sqrt(size) * (0.3 * shard.tone - 0.8 * crack));
    }
    return sum;
}

// They run along x, and their tone is a lace of foam.
fn waves(place: vec2f, grain: f32) -> vec2f {
    var sum = 0.0;
    for (var index = 0u; index < 40u; index++) {
        let chance = unpack4x8unorm(hash(index + 50u));
        let angle = 2.6 * (chance.x - 0.5);
        let count = floor(4.0 * pow(1.066, f32(index)) * vec2f(cos(angle), sin(angle)) + 0.5);
        sum += sin(6.2831853 * (dot(count, place) + chance.y)) / pow(length(count), 1.2);
    }
    return vec2f(sum, 0.55 * grain + 0.22 - abs(fractal(place, 0.7, 60u)) + 0.25 * (0.3 - shard_at(place, 41, 61u).inset));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(heights));
    let grain = vec2f(fractal(place, 0.66, 1u), 0.9 * fractal(place, 0.8, 10u));
    let bent = place + 0.006 * vec2f(fractal(place, 0.55, 70u), fractal(place, 0.55, 80u));
    let motifs = transpose(mat4x2f(grain, stones(bent, grain.x), crags(bent, grain.x), waves(bent, grain.y)));
    textureStore(heights, id.xy, motifs[0]);
    textureStore(tones, id.xy, motifs[1]);
}
