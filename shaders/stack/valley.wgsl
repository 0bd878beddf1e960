// A valley, which scales down the ground above its floor.

#import stack/spline

// Lengths are in metres.
struct ValleyParams {
    half_width: f32,
    // The power of the distance that the cross-section follows.
    exponent: f32,
    roughness: f32,
}

@group(0) @binding(auto) var<storage> valley: ValleyParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    let centre = sample_spline(place, 0.0, 2.0 * valley.half_width);
    let size = 1.2 * valley.half_width;
    let across = centre.distance / valley.half_width * (1.0 + 0.4 * valley.roughness * fractal(place / size, size, 0u));
    let wall = pow(max(across, 1e-6), valley.exponent);
    // A quadratic rounds the rim, from 0.8 to 1.2 of the wall's height.
    let rounding = saturate((wall - 0.8) / 0.4);
    let kept = min(wall, 1.2) - 0.2 * rounding * rounding;
    let ground = texel(below, cell).x;
    textureStore(heights, cell, vec4f(ground - max(ground - centre.height, 0.0) * (1.0 - kept)));
    textureStore(footprint, cell, vec4f(1.0 - smoothstep(0.7, 1.0, across)));
}
