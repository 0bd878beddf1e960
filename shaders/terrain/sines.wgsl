// A sum of sines, B(x, y) = Bx(x) + By(y) + Bxy(x·y). Each B is a series of sine waves with random phases. Two feature
// sizes span 2π, and x and y are measured from the centre of the map.

// Mesa 22 compiles a loop over a uniform again at each dispatch, and never frees it.
#stored generator
#import terrain/generator

const TERMS = 7u;
// Each term has `RATIO` to the power of the Hurst exponent times the amplitude of the one before.
const RATIO = 0.45;
// The first term has a frequency of 1, and each later one adds this much.
const FREQUENCY_STEP = 0.7;
const TAU = 6.2831853;

fn sines(sample: SamplePoint) -> f32 {
    let tiles = generator.tiles != 0u;
    let span = generator.extent / generator.feature_size * TAU / 2.0;
    let point = (sample.map_pos / generator.extent - 0.5) * span;
    // On a tiling map, the product's factors are made periodic.
    let factors = select(point, span / TAU * 2.0 * sin(TAU * point / span), tiles);
    var sum = 0.0;
    for (var term = 0u; term < TERMS; term++) {
        let frequency = 1.0 + FREQUENCY_STEP * f32(term);
        // On a tiling map, each frequency is rounded so that a whole number of waves fits across.
        let fitted = select(vec2f(frequency), max(round(frequency * span / TAU), vec2f(1.0)) * TAU / span, tiles);
        let phases = TAU
            * vec3f(
                unit_float(stream_seed(term)),
                unit_float(stream_seed(term + 10u)),
                unit_float(stream_seed(term + 20u)),
            );
        let waves = sin(vec3f(fitted * point, frequency * factors.x * factors.y) + phases);
        sum += pow(RATIO, f32(term) * sample.hurst) * (waves.x + waves.y + waves.z);
    }
    return sum;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(sines(sample_point(cell))));
    }
}
