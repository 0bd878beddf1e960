// The D-infinity slope: the steepest descent from a cell in any direction, not only toward a neighbour (Tarboton 1997).

// Returns the slopes of four triangular facets, each formed by the cell, an edge neighbour and a corner neighbour. A
// facet whose steepest line lies outside it gives 0. `face` and `corner` are the drops in metres to those neighbours,
// with the edge neighbours in the order east, south, west, north.
fn facet_slopes(face: vec4f, corner: vec4f, spacing: vec2f) -> vec4f {
    let first = face / spacing.xyxy;
    let second = (corner - face) / spacing.yxyx;
    let is_inside = (second > vec4f(0.0)) & (second * spacing.xyxy < first * spacing.yxyx);
    return select(vec4f(0.0), sqrt(first * first + second * second), is_inside);
}

fn max_component(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

// Returns the steepest slope, from the drops in metres to the neighbours: `faces` clockwise from the east, and
// `corners` clockwise from the south-east. `spacing` is a cell's width and height.
fn d_infinity_slope(faces: vec4f, corners: vec4f, spacing: vec2f) -> f32 {
    let direct = max(faces / spacing.xyxy, corners / length(spacing));
    let facets = max(facet_slopes(faces, corners, spacing), facet_slopes(faces, corners.wxyz, spacing));
    return max_component(max(direct, facets));
}
