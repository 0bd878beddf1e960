// The land beyond the map, when it has a horizon: the map's own mirror images, bent so that they do not look it.

#import fields/grid
#import render/view

// In widths of the map, as in `render/patches.rs`.
const HORIZON = 2.5;

struct Spot {
    // The place on the map that is shown here.
    metres: vec2f,
    // -1 on an axis that is mirrored.
    flip: vec2f,
    // How far this is outside the map, in widths of it.
    outside: f32,
}

fn spot_at(metres: vec2f) -> Spot {
    let first = 0.5 * grid.cell;
    let span = map_extent() - grid.cell;
    let width = max(span.x, span.y);
    let outside = distance(metres, clamp(metres, first, first + span)) / width;
    if !HAS_HORIZON {
        return Spot(metres, vec2f(1.0), outside);
    }
    let phase = metres.yx / width;
    let bend = 0.07 * sin(5.0 * phase + 2.0 * phase.yx + 1.0) + 0.025 * sin(13.0 * phase - 4.0 * phase.yx);
    let turns = (metres + width * bend * outside / (outside + 0.1) - first) / span;
    let folded = turns - 2.0 * floor(0.5 * turns + 0.5);
    return Spot(select(first + abs(folded) * span, metres, outside == 0.0), select(vec2f(1.0), vec2f(-1.0), folded < vec2f(0.0)), outside);
}
