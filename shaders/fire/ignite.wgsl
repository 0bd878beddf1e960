// Sets light to all that can burn within a circle.

#import fire/fuel

struct Torch {
    // Metres east and south.
    centre: vec2f,
    radius: f32,
    // The share of the sky over the centre that must be clouded.
    least_cover: f32,
}

@group(0) @binding(auto) var<storage> torch: Torch;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let is_lit = overcast_at(torch.centre, fire.rainfall.width).x >= torch.least_cover;
        let is_within = distance((vec2f(cell) + 0.5) * grid.cell, torch.centre) <= max(torch.radius, 0.71 * max(grid.cell.x, grid.cell.y));
        textureStore(blaze_next, cell, select(textureLoad(blaze, cell, 0), vec4f(1e-3, 1.0, 0.0, 0.0), is_lit && is_within && flammability(cell) > 0.0 && dousing_at(cell) < 1.0));
    }
}
