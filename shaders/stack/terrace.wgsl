// Terraces, whose treads lie at whole multiples of their height unless noise shifts them.

#import stack/entry

struct TerraceParams {
    height: f32,
    flatness: f32,
    roughness: f32,
}

@group(0) @binding(auto) var<storage> terrace: TerraceParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let ground = texel(below, cell).x;
    let size = 10.0 * terrace.height;
    let within = fract(ground / terrace.height + terrace.roughness * fractal(place_of(cell) / size, size, 0u));
    // At full flatness the riser takes a fifth of each step.
    let riser = smoothstep(0.0, 1.0, (within - 0.5) / (1.0 - 0.8 * terrace.flatness) + 0.5);
    textureStore(heights, cell, vec4f(ground + terrace.height * terrace.flatness * (riser - within)));
}
