// The steepest way down from a cell, in any direction and not only toward a neighbour (Tarboton 1997).

#import carve/level

// The slopes of four triangles, each of a cell, a neighbour across a face and one at a corner.
// One whose steepest line lies outside it gives 0.
fn facet_slopes(face: vec4f, corner: vec4f) -> vec4f {
    let first = face / level.cell.xyxy;
    let second = (corner - face) / level.cell.yxyx;
    let is_inside = (second > vec4f(0.0)) & (second * level.cell.xyxy < first * level.cell.yxyx);
    return select(vec4f(0.0), sqrt(first * first + second * second), is_inside);
}

fn greatest(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

// From the drops to the neighbours, clockwise from the east and from the south-east.
fn steepest_slope(faces: vec4f, corners: vec4f) -> f32 {
    let direct = max(faces / level.cell.xyxy, corners / length(level.cell));
    return greatest(max(direct, max(facet_slopes(faces, corners), facet_slopes(faces, corners.wxyz))));
}
