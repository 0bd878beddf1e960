// A ridge, from its crest lines.

#import stack/ridge_lines

// Lengths are in metres.
struct RidgeParams {
    // The place that the crest lines are measured from.
    origin: vec2f,
    half_width: f32,
    height: f32,
    roughness: f32,
}

@group(0) @binding(auto) var<storage> ridge: RidgeParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let height = ridge_height((place_of(cell) - ridge.origin) / ridge.half_width, ridge.half_width, ridge.roughness);
    textureStore(heights, cell, texel(below, cell) + ridge.height * height);
    textureStore(footprint, cell, vec4f(smoothstep(0.002, 0.05, height)));
}
