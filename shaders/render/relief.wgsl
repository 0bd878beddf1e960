// The height of the surface that is drawn: the ground, or the water over it.

#import fields/grid

@group(0) @binding(auto) var relief: texture_2d<f32>;

fn relief_at(cell: vec2i) -> f32 {
    return textureLoad(relief, nearest_on_map(cell), 0).x;
}

// On the triangles of the finest mesh. `point` is in cells, whole at their centres.
fn mesh_height(point: vec2f) -> f32 {
    let cell = vec2i(floor(point));
    let within = fract(point);
    let first = relief_at(cell);
    let middle = relief_at(cell + select(SOUTH, EAST, within.x > within.y));
    return first + (middle - first) * max(within.x, within.y) + (relief_at(cell + 1) - middle) * min(within.x, within.y);
}

fn surface_height(metres: vec2f) -> f32 {
    return mesh_height(metres / grid.cell - 0.5);
}
