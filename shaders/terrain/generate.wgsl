// Fractional Brownian motion, plain or ridged (Musgrave), on a tilted plane with a valley.
// The result has no unit: the CPU stretches it to the height range.

#import noise/perlin

struct Recipe {
    extent: vec2f,
    tilt: vec2f,
    feature_size: f32,
    // A fraction fades the last one in.
    octaves: f32,
    warp: f32,
    valley: f32,
    seed: u32,
    ridged: u32,
}

@group(0) @binding(auto) var<uniform> recipe: Recipe;
// Holds the Hurst exponent, which the height replaces.
@group(0) @binding(auto) var heights: texture_storage_2d<r32float, read_write>;

fn fractal(start: vec2f, hurst: f32, seed: u32) -> f32 {
    var point = start;
    var amplitude = 1.0;
    var sum = 0.0;
    // Ridged octaves grow on the crests of those before them, which leaves valleys smooth.
    var crest = 1.0;
    for (var octave = 0u; f32(octave) < recipe.octaves; octave++) {
        var value = perlin(point, seed + octave).x;
        if recipe.ridged != 0u {
            let ridge = 1.0 - 1.4 * abs(value);
            value = crest * (ridge * ridge - 0.5);
            crest = mix(crest, saturate(1.5 * ridge * ridge), 0.5);
        }
        sum += amplitude * value * saturate(recipe.octaves - f32(octave));
        amplitude *= exp2(-hurst);
        point = NEXT_OCTAVE * point + 0.37;
    }
    return sum;
}

// 0 on the valley's floor and 1 far from it. `along` runs from 0 to 1 across the map.
fn valley_side(along: vec2f, seed: u32) -> f32 {
    let wander = perlin(vec2f(2.3 * along.y, 0.5), seed).x;
    let off_axis = (along.x - 0.5 - 0.25 * wander) / 0.22;
    return 1.0 - exp(-off_axis * off_axis);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(heights);
    if any(id.xy >= size) {
        return;
    }
    let seed = hash(recipe.seed);
    let along = (vec2f(id.xy) + 0.5) / vec2f(size);
    // Noise is zero on its lattice, so the lattice is moved off the map's corner.
    var point = along * recipe.extent / recipe.feature_size + vec2f(unit_float(seed), unit_float(hash(seed)));
    point += recipe.warp * vec2f(perlin(1.3 * point, seed + 100u).x, perlin(1.3 * point, seed + 101u).x);

    let side = valley_side(along, seed + 102u);
    let roughness = mix(1.0, 0.15 + 0.85 * sqrt(side), saturate(recipe.valley));
    let noise = roughness * fractal(point, textureLoad(heights, id.xy).x, seed);
    let plane = dot(recipe.tilt, vec2f(along.x, 1.0 - along.y));
    textureStore(heights, id.xy, vec4f(noise + plane + recipe.valley * side));
}
