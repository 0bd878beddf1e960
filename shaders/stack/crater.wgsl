// A simple impact crater: a parabolic bowl, and ejecta that thin with the cube of the distance.

#import stack/shape

struct CraterParams {
    roughness: f32,
    // The rim's height, as a fraction of the depth.
    rim: f32,
}

@group(0) @binding(auto) var<storage> crater: CraterParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    let radius = ragged_radius(local, 0.12 * crater.roughness);
    let blanket = 1.0 - smoothstep(1.1, 1.65, radius);
    let lumps = 1.0 + 0.5 * crater.roughness * shape_noise(local, 0.25, 1u);
    let ejecta = crater.rim * lumps * blanket / pow(max(radius, 1.0), 3.0);
    let bowl = mix(-1.0, ejecta, saturate(radius * radius));
    store_shape(cell, abs(shape.height) * bowl, blanket, 1.0 - smoothstep(1.0, 1.2, radius));
}
