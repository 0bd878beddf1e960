// One pass of a Gaussian blur along one axis.

#import stack/entry

struct SmoothParams {
    // The cells from one tap to the next.
    offset: vec2i,
    // The standard deviation, in taps.
    sigma: f32,
}

@group(0) @binding(auto) var<storage> smoothing: SmoothParams;
@group(0) @binding(auto) var source: texture_2d<f32>;
@group(0) @binding(auto) var result: texture_storage_2d<r32float, write>;

// The taps on each side of the cell.
const TAPS = 10;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let here = texel(source, cell).x;
    var sums = vec2f(0.0);
    for (var tap = -TAPS; tap <= TAPS; tap++) {
        let weight = exp(-0.5 * f32(tap * tap) / (smoothing.sigma * smoothing.sigma));
        sums += weight * vec2f(texel(source, cell + tap * smoothing.offset).x - here, 1.0);
    }
    textureStore(result, cell, vec4f(here + sums.x / sums.y));
}
