// Rounds the angle where a slope meets the sediment at its foot.

#import carve/cover

// In metres.
const REACH = 20.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = cover_at(cell);
    let east = cover_at(cell + vec2i(1, 0)) + cover_at(cell - vec2i(1, 0));
    let south = cover_at(cell + vec2i(0, 1)) + cover_at(cell - vec2i(0, 1));
    let is_inner = vec2f(f32(holds_pair(cell, vec2i(1, 0))), f32(holds_pair(cell, vec2i(0, 1))));
    let hollow = dot(is_inner, vec2f(east.x, south.x) - 2.0 * here.x);
    let share = 0.2 * saturate(east.y + south.y + here.y) * disc_strength(REACH);
    store_covered(cell, here.x + min(share * hollow, 0.1 * slope_work(given_at(cell))));
}
