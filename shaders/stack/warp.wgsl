// Domain warping.

#import stack/entry

struct WarpParams {
    // Both are in metres.
    distance: f32,
    size: f32,
}

@group(0) @binding(auto) var<storage> warp: WarpParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    let shift = vec2f(fractal(place / warp.size, warp.size, 0u), fractal(place / warp.size, warp.size, 1u));
    textureStore(heights, cell, vec4f(bicubic(below, position_of(place + 2.0 * warp.distance * shift))));
}
