// Sets light to all that can burn within a circle.

#import fire/fuel

// Metres east and south, and the radius.
@group(0) @binding(auto) var<storage> torch: vec4f;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let is_within = distance((vec2f(cell) + 0.5) * grid.cell, torch.xy) <= max(torch.z, 0.71 * max(grid.cell.x, grid.cell.y));
        textureStore(blaze_next, cell, select(textureLoad(blaze, cell, 0), vec4f(1e-3, 1.0, 0.0, 0.0), is_within && flammability(cell) > 0.0 && dousing_at(cell) < 1.0));
    }
}
