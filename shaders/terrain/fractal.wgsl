// Sums of Perlin noise (Musgrave). The kinds differ in how earlier octaves weight later ones.

#import terrain/recipe

const PERLIN = 0u;
const RIDGED = 1u;
const HETEROGENEOUS = 2u;
const HYBRID = 3u;
// The octaves of a heterogeneous multifractal that are everywhere.
const BROAD_OCTAVES = 2u;

fn fractal(site: Site) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = 0u; f32(octave) < recipe.octaves; octave++) {
        var value = noise(site.metres, recipe.feature_size * exp2(-f32(octave)), octave);
        var next_weight = 1.0;
        if recipe.kind == RIDGED {
            let ridge = 1.0 - 1.4 * abs(value);
            value = ridge * ridge - 0.5;
            next_weight = mix(weight, saturate(1.5 * ridge * ridge), 0.5);
        } else if recipe.kind == HYBRID {
            next_weight = clamp(weight * (1.0 + 2.4 * value * exp2(-0.5 * f32(octave))), 0.08, 1.6);
        }
        sum += weight * value * exp2(-site.hurst * f32(octave)) * saturate(recipe.octaves - f32(octave));
        if recipe.kind == HETEROGENEOUS && octave + 1u >= BROAD_OCTAVES {
            next_weight = 1.6 * smoothstep(0.0, 0.5, sum - (recipe.threshold - 0.5) * 1.2);
        }
        weight = next_weight;
    }
    return sum;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(fractal(site_of(cell))));
    }
}
