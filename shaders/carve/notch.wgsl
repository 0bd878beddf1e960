// The last touches. Live water crosses only the faces of cells, so a stream whose only way on is past a
// corner gets a notch in the lower cell beside that step. A worn base edge carries on its slope.

#import carve/flow

fn is_dammed(cell: vec2i) -> bool {
    let across = min(ground_at(cell + vec2i(1, 0)), ground_at(cell - vec2i(1, 0)));
    return min(across, min(ground_at(cell + vec2i(0, 1)), ground_at(cell - vec2i(0, 1)))) >= ground_at(cell);
}

// The height for a cell between two of its neighbours, if a river joins them and it is the lower way.
fn between(cell: vec2i, first: vec2i, second: vec2i) -> f32 {
    let ends = array(nearest(cell + first), nearest(cell + second));
    let is_river = (all(flow_at(ends[0]).step == second - first) && is_dammed(ends[0]))
        || (all(flow_at(ends[1]).step == first - second) && is_dammed(ends[1]));
    let is_lower = ground_at(cell) <= ground_at(cell + first + second) && is_cell(wrapped(cell + first + second));
    let heights = vec2f(ground_at(ends[0]), ground_at(ends[1]));
    return select(CEILING, mix(max(heights.x, heights.y), min(heights.x, heights.y), 0.4), is_river && is_lower);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let now = ground_at(cell);
    let east = vec2i(1, 0);
    let south = vec2i(0, 1);
    var notch = now;
    if !IS_PLAIN {
        notch = min(min(between(cell, east, south), between(cell, -east, south)), min(between(cell, east, -south), between(cell, -east, -south)));
    }
    let most = select(0.0, 0.1 * slope_work(here), law.deposits > 0.0);

    let inward = inner_cell(cell) - cell;
    let carried_on = min(2.0 * ground_at(cell + inward) - ground_at(cell + 2 * inward), here.start);
    let is_worn_edge = is_outlet(here) && now < here.start - level.cell.x;
    store_ground(cell, select(clamp(notch, now - most, now), carried_on, is_worn_edge));
}
