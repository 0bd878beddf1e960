// Spreads the drifting sand along the shore, by exchange with two cells that differ from pass to pass.

#import coast/model

// The furthest of those cells.
const MAX_HOP = 14.0;

fn is_in_surf(cell: vec2i) -> bool {
    return on_map(cell) && shore_at(cell).exposure > 1e-4;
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
    let ahead = f32(is_in_surf(cell + hop)) * (shore_at(cell + hop).load - here.load);
    let behind = f32(is_in_surf(cell - hop)) * (shore_at(cell - hop).load - here.load);
    here.load += f32(is_in_surf(cell)) * min(coast.retreat / grid.cell.x * 2.0, 0.33) * (ahead + behind);
    store_shore(cell, here);
}
