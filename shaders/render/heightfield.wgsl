// Interpolates the height of the surface that is drawn: the ground, or the water over it.

#import fields/grid

// x: the ground's height. y: the water level, which is extended under the banks. Both are in metres.
@group(0) @binding(auto) var heightfield: texture_2d<f32>;

// Returns a cell's ground height (x) and water level (y), clamped to the edge of the map.
fn heights_at(cell: vec2i) -> vec2f {
    return textureLoad(heightfield, nearest_on_map(cell), 0).xy;
}

fn drawn_ground_at(cell: vec2i) -> f32 {
    return heights_at(cell).x;
}

fn water_level_at(cell: vec2i) -> f32 {
    return heights_at(cell).y;
}

// Returns the surface height of the nearest cell, which is the cheapest lookup.
fn cell_height(map_pos: vec2f) -> f32 {
    let both = heights_at(vec2i(floor(map_pos / grid.cell)));
    return max(both.x, both.y);
}

// Returns the ground's height (x) and the water level (y), interpolated bilinearly.
fn bilinear_heights(map_pos: vec2f) -> vec2f {
    let point = map_pos / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    return mix(
        mix(heights_at(cell), heights_at(cell + EAST), within.x),
        mix(heights_at(cell + SOUTH), heights_at(cell + 1), within.x),
        within.y,
    );
}

// Returns the surface height, interpolated bilinearly.
fn bilinear_height(map_pos: vec2f) -> f32 {
    let both = bilinear_heights(map_pos);
    return max(both.x, both.y);
}

// Returns the Catmull-Rom weights of four evenly spaced values. `t` runs from 0 at the second to 1 at the third.
fn catmull_rom(t: f32) -> vec4f {
    return 0.5
        * vec4f(
            ((2.0 - t) * t - 1.0) * t,
            (3.0 * t - 5.0) * t * t + 2.0,
            ((4.0 - 3.0 * t) * t + 1.0) * t,
            (t - 1.0) * t * t,
        );
}

// Interpolates between the middle two of four heights, without overshoot. `Terrain::height_near` is its CPU
// counterpart.
fn clamped_cubic(heights: vec4f, t: f32) -> f32 {
    return clamp(
        heights.y + dot(catmull_rom(t), heights - heights.y),
        min(heights.y, heights.z),
        max(heights.y, heights.z),
    );
}

// Interpolates the ground along one row of cells, a fraction `t` of the way from `cell` to its east neighbour.
fn cubic_along_row(cell: vec2i, t: f32) -> f32 {
    return clamped_cubic(
        vec4f(
            drawn_ground_at(cell - EAST),
            drawn_ground_at(cell),
            drawn_ground_at(cell + EAST),
            drawn_ground_at(cell + 2 * EAST),
        ),
        t,
    );
}

// Returns the ground's height, by clamped bicubic interpolation.
fn ground_height(map_pos: vec2f) -> f32 {
    let point = map_pos / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    let rows = vec4f(
        cubic_along_row(cell - SOUTH, within.x),
        cubic_along_row(cell, within.x),
        cubic_along_row(cell + SOUTH, within.x),
        cubic_along_row(cell + 2 * SOUTH, within.x),
    );
    return clamped_cubic(rows, within.y);
}

// Returns the height of the bicubic ground, or of the bilinear water level where that is higher.
fn surface_height(map_pos: vec2f) -> f32 {
    let point = map_pos / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let within = fract(point);
    let ground = ground_height(map_pos);
    // Column 0 is the ground at the four cells around the point, and column 1 is their water levels.
    let corners =
        transpose(mat4x2f(heights_at(cell), heights_at(cell + EAST), heights_at(cell + SOUTH), heights_at(cell + 1)));
    let level = mix(mix(corners[1].x, corners[1].y, within.x), mix(corners[1].z, corners[1].w, within.x), within.y);
    // A dry cell's level is no higher than its ground, so the level counts only if one of the four cells is wet.
    return select(ground, max(ground, level), any(corners[1] > corners[0]));
}
