// Fractal sums of Perlin noise (Musgrave et al. 1989; Musgrave 2003):
//
//     h(x) = Σ w_i · 2^(−H·i) · n(2^i · x / L)
//
// where H is the Hurst exponent, L the feature size in metres and n the noise. The weight w_i is 1 for fractional
// Brownian motion. In the ridged, heterogeneous and hybrid multifractals it depends on the earlier octaves.

// Mesa 22 compiles a loop over a uniform again at each dispatch, and never frees it.
#stored generator
#import terrain/generator

const PERLIN = 0u;
const RIDGED = 1u;
const HETEROGENEOUS = 2u;
const HYBRID = 3u;
// The number of octaves that a heterogeneous multifractal applies everywhere.
const BROAD_OCTAVES = 2u;

// Returns the unitless height at a point. A ridged multifractal folds each octave into crests, and is roughest along
// them. A hybrid one is roughest where the earlier octaves are high. A heterogeneous one adds fine octaves only where
// the sum so far passes a threshold. The factors are chosen for looks.
fn fractal(sample: SamplePoint) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = 0u; f32(octave) < generator.octaves; octave++) {
        var value = noise(sample.map_pos, generator.feature_size * exp2(-f32(octave)), octave);
        var next_weight = 1.0;
        if generator.kind == RIDGED {
            let ridge = 1.0 - 1.4 * abs(value);
            value = ridge * ridge - 0.5;
            next_weight = mix(weight, saturate(1.5 * ridge * ridge), 0.5);
        } else if generator.kind == HYBRID {
            next_weight = clamp(weight * (1.0 + 2.4 * value * exp2(-0.5 * f32(octave))), 0.08, 1.6);
        }
        sum += weight * value * exp2(-sample.hurst * f32(octave)) * saturate(generator.octaves - f32(octave));
        if generator.kind == HETEROGENEOUS && octave + 1u >= BROAD_OCTAVES {
            next_weight = 1.6 * smoothstep(0.0, 0.5, sum - (generator.threshold - 0.5) * 1.2);
        }
        weight = next_weight;
    }
    return sum;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(fractal(sample_point(cell))));
    }
}
