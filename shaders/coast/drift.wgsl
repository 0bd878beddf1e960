// Spreads the drifting sand along the shore, by exchange with two cells that differ from pass to pass. It
// smooths the exposure and the distance to land likewise, or a beach would break up into a row of pits.

#import coast/model

// The furthest of those cells.
const MAX_HOP = 14.0;

fn is_in_surf(cell: vec2i) -> bool {
    return on_map(cell) && shore_at(cell).exposure > 1e-4;
}

// How much more a cell has than `here`, or nothing if it is out of the surf.
fn excess_at(cell: vec2i, here: Shore) -> Shore {
    let there = shore_at(cell);
    let more = vec3f(there.exposure - here.exposure, there.load - here.load, there.offshore - here.offshore)
        * f32(is_in_surf(cell));
    return Shore(0.0, more.x, more.y, more.z);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let index = 4u * coast.number + coast.drift_pass;
    let angle = 3.1415927 * dither(index);
    let hop = vec2i(round(mix(1.0, MAX_HOP, unit_float(hash(index))) * vec2f(cos(angle), sin(angle))));
    var here = shore_at(cell);
    let rate = f32(is_in_surf(cell)) * min(coast.retreat / grid.cell.x * 2.0, 0.33);
    here.load += rate * (excess_at(cell + hop, here).load + excess_at(cell - hop, here).load);
    let ahead = excess_at(cell + hop / 3, here);
    let behind = excess_at(cell - hop / 3, here);
    here.exposure += rate * (ahead.exposure + behind.exposure);
    here.offshore += rate * (ahead.offshore + behind.offshore);
    store_shore(cell, here);
}
