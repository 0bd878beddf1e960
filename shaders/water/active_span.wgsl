// Finds the part of a strip that `water/step_march` must compute.

#import water/activity

// How many cells to the west and the east a cell's result depends on.
const STENCIL = vec2f(-2.0, 2.0);

// The smallest range that contains the ranges `a` and `b`.
fn hull(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(min(a.x, b.x), max(a.y, b.y));
}

// The part of the range `columns` that is within the stencil of a strip's changes.
fn affected_by(strip: vec2i, columns: vec2f) -> vec2f {
    let there = activity_at(strip);
    let affected = vec2f(max(there.span.x + STENCIL.x, columns.x), min(there.span.y + STENCIL.y, columns.y));
    return select(NO_SPAN, affected, there.has_changed & (affected.x <= affected.y));
}

// The part of the range `columns` that is within the stencil of changes in a strip or in those on either side of it.
fn affected_by_row(strip: vec2i, columns: vec2f) -> vec2f {
    let beside = hull(affected_by(strip - EAST, columns), affected_by(strip + EAST, columns));
    return hull(affected_by(strip, columns), beside);
}

// The part of a strip's `columns` that the step must compute. If there is any, it includes all of the strip's water, so
// that its fastest wave is measured again. A cell depends on the row to its north, its own, and two to its south.
fn active_span(strip: vec2i, columns: vec2f) -> vec2f {
    let near = hull(affected_by_row(strip - SOUTH, columns), affected_by_row(strip, columns));
    let far = hull(affected_by_row(strip + SOUTH, columns), affected_by_row(strip + 2 * SOUTH, columns));
    let affected = hull(near, far);
    return select(NO_SPAN, hull(affected, activity_at(strip).span), affected.x <= affected.y);
}
