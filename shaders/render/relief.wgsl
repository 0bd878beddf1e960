// The height of the surface that is drawn: the ground, or the water over it.

#import fields/grid

// The ground, and the water's level, which is carried on under its banks.
@group(0) @binding(auto) var relief: texture_2d<f32>;

fn relief_at(cell: vec2i) -> vec2f {
    return textureLoad(relief, nearest_on_map(cell), 0).xy;
}

// The quickest: that of the cell there.
fn cell_height(metres: vec2f) -> f32 {
    let both = relief_at(vec2i(floor(metres / grid.cell)));
    return max(both.x, both.y);
}

// Straight between the four cells around.
fn rough_height(metres: vec2f) -> f32 {
    let point = metres / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    let both = mix(mix(relief_at(cell), relief_at(cell + EAST), within.x), mix(relief_at(cell + SOUTH), relief_at(cell + 1), within.x), within.y);
    return max(both.x, both.y);
}

fn catmull_rom(t: f32) -> vec4f {
    return 0.5 * vec4f(((2.0 - t) * t - 1.0) * t, (3.0 * t - 5.0) * t * t + 2.0, ((4.0 - 3.0 * t) * t + 1.0) * t, (t - 1.0) * t * t);
}

// Between the middle two of four heights, and never outside them. `Terrain::height_near` is its twin.
fn curve(heights: vec4f, t: f32) -> f32 {
    return clamp(heights.y + dot(catmull_rom(t), heights - heights.y), min(heights.y, heights.z), max(heights.y, heights.z));
}

fn row_curve(cell: vec2i, t: f32) -> f32 {
    return curve(vec4f(relief_at(cell - EAST).x, relief_at(cell).x, relief_at(cell + EAST).x, relief_at(cell + 2 * EAST).x), t);
}

// The ground curves between its cells.
fn ground_height(metres: vec2f) -> f32 {
    let point = metres / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    let rows = vec4f(row_curve(cell - SOUTH, within.x), row_curve(cell, within.x), row_curve(cell + SOUTH, within.x), row_curve(cell + 2 * SOUTH, within.x));
    return curve(rows, within.y);
}

// Water lies flat against the ground.
fn surface_height(metres: vec2f) -> f32 {
    let point = metres / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    let ground = ground_height(metres);
    let corners = transpose(mat4x2f(relief_at(cell), relief_at(cell + EAST), relief_at(cell + SOUTH), relief_at(cell + 1)));
    let level = mix(mix(corners[1].x, corners[1].y, within.x), mix(corners[1].z, corners[1].w, within.x), within.y);
    return select(ground, max(ground, level), any(corners[1] > corners[0]));
}
