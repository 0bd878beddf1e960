// A plateau. Its side is a cliff over a concave apron, in proportions that are chosen for looks.

#import stack/shape

struct PlateauParams {
    roughness: f32,
    // The fraction of the radius that the sides take.
    sides: f32,
}

@group(0) @binding(auto) var<storage> plateau: PlateauParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    // This runs from 0 at the foot to 1 at the rim.
    let inward = saturate((1.0 - ragged_radius(local, 0.4 * plateau.roughness)) / plateau.sides);
    let height = 0.5 * inward * inward + 0.5 * smoothstep(0.72, 1.0, inward);
    store_shape(cell, shape.height * height, height, smoothstep(0.0, 0.2, inward));
}
