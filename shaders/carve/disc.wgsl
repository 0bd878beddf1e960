// Offsets that cover a disc, on a sunflower spiral, which has no direction of its own.

#import carve/level

// Each is used with its opposite.
const PAIRS = 12;

fn disc_offset(pair: i32, radius: f32) -> vec2i {
    let angle = 2.3999632 * f32(pair);
    let reach = clamp(vec2f(radius) / level.cell, vec2f(1.0), vec2f(64.0)) * sqrt((f32(pair) + 1.0) / f32(PAIRS));
    return vec2i(floor(reach * vec2f(cos(angle), sin(angle)) + 0.5));
}

// A disc is never under a cell wide, so on a coarser grid it must do that much less.
fn disc_strength(radius: f32) -> f32 {
    return min(radius * radius / (level.cell.x * level.cell.x), 1.0);
}

fn holds_pair(cell: vec2i, offset: vec2i) -> bool {
    return is_cell(wrapped(cell + offset)) && is_cell(wrapped(cell - offset));
}
