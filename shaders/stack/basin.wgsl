// A bowl inside a level rim, which meets the ground by 1.4 radii.

#import stack/shape

struct BasinParams {
    roughness: f32,
}

@group(0) @binding(auto) var<storage> basin: BasinParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    let radius = ragged_radius(local, 0.4 * basin.roughness);
    let depth = 1.0 - smoothstep(0.15, 1.0, radius);
    store_shape(cell, -abs(shape.height) * depth, 1.0 - smoothstep(1.0, 1.4, radius), smoothstep(0.0, 0.05, depth));
}
