// Chooses each cell's receiver, the neighbour that it drains to, at random among its lower neighbours, weighted by
// slope. Always taking the steepest (D8) would align rivers with the grid. It reads the conditioned DEM, which is the
// ground without depressions.

#import carve/d_infinity
#import carve/weighted_draw

@group(0) @binding(auto) var conditioned_dem: texture_2d<u32>;
@group(0) @binding(auto) var flow: texture_storage_2d<rgba32float, write>;

// Returns the drop to a neighbour in metres, or 0 if that is not lower or not on the map. `here` is the cell's own
// height, in fixed point.
fn drop_to(cell: vec2i, here: u32, east: i32, south: i32) -> f32 {
    let other = cell + vec2i(east, south);
    let there = textureLoad(conditioned_dem, clamp_cell(other), 0).x;
    return select(0.0, f32(here - there) / FIXED_PER_METRE, there < here && is_cell(wrapped(other)));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = textureLoad(conditioned_dem, cell, 0).x;
    // The drops run clockwise: `faces` from the east, and `corners` from the south-east.
    let faces = vec4f(
        drop_to(cell, here, 1, 0),
        drop_to(cell, here, 0, 1),
        drop_to(cell, here, -1, 0),
        drop_to(cell, here, 0, -1),
    );
    let corners = vec4f(
        drop_to(cell, here, 1, 1),
        drop_to(cell, here, -1, 1),
        drop_to(cell, here, -1, -1),
        drop_to(cell, here, 1, -1),
    );
    let face_slopes = faces / level.cell.xyxy;
    let corner_slopes = corners / length(level.cell);
    let steepest = max_component(max(face_slopes, corner_slopes));
    if steepest == 0.0 || is_outlet(forcing_at(cell)) {
        textureStore(flow, cell, vec4f(0.0));
        return;
    }
    let slope = steepest_slope(faces, corners);

    let face_odds = running_sum(face_slopes);
    // Diagonals are weighted up, or valleys would favour the axes by about 5%.
    let corner_odds = face_odds.w + running_sum(1.4142 * corner_slopes);
    // The 0.9999 keeps the draw under the total despite rounding, so that some neighbour is always chosen.
    let draw = 0.9999 * corner_odds.w * random_at(cell, iteration.index);
    let is_corner = draw >= face_odds.w;
    let drops = select(faces, corners, is_corner);
    let chosen = drawn_neighbour(drops, select(face_odds, corner_odds, is_corner), draw);
    let east = dot(chosen, select(vec4f(1.0, 0.0, -1.0, 0.0), vec4f(1.0, -1.0, -1.0, 1.0), is_corner));
    let south = dot(chosen, select(vec4f(0.0, 1.0, 0.0, -1.0), vec4f(1.0, 1.0, -1.0, -1.0), is_corner));
    // The texel is the offset to the receiver (xy), the step's length along the true gradient (z), and the slope (w).
    textureStore(flow, cell, vec4f(east, south, dot(chosen, drops) / slope, slope));
}
