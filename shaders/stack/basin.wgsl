// A bowl inside a level rim, which meets the ground by `REACH` radii.

#import stack/shape

struct BasinParams {
    roughness: f32,
}

@group(0) @binding(auto) var<storage> basin: BasinParams;

const REACH = 1.8;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    let away = length(local);
    // The shore's distance depends on the direction alone, so that the bowl has one hollow and its rim has none.
    let direction = local / max(away, 1e-6);
    let outline = 1.0 + 0.4 * basin.roughness * noise(direction, 0u);
    let shore = outline + 0.2 * basin.roughness * noise(2.3 * direction, 1u);
    let radius = away / mix(1.0, shore, smoothstep(0.0, 0.7, away));
    let depth = 1.0 - pow(clamp(radius, 1e-6, 1.0), 2.5);
    let unevenness = 0.6 * basin.roughness * radius * shape_noise(local, 0.5, 2u);
    let levelling = 1.0 - smoothstep(outline + 0.05, REACH, away);
    store_shape(cell, -abs(shape.height) * depth * (1.0 + unevenness), levelling, smoothstep(0.0, 0.2, depth));
}
