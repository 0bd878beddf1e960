// A mountain, from its crest lines.

#import stack/ridge_lines
#import stack/shape

struct MountainParams {
    roughness: f32,
}

@group(0) @binding(auto) var<storage> mountain: MountainParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    // The foot runs out a little past the crest lines, and must end at the radius.
    let within = 1.0 - smoothstep(0.85, 1.0, length(local));
    let height = within * ridge_height(1.12 * local, shape.half_size.x / 1.12, mountain.roughness);
    store_shape(cell, shape.height * height, smoothstep(0.0, 0.4, height), smoothstep(0.002, 0.05, height));
}
