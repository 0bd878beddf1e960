// Rubble fills hollows that have steep ground around them.

#import carve/disc
#import carve/flow

// How far rubble comes from, in metres.
const REACH = 40.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let now = ground_at(cell);
    var hollow = 0.0;
    var steep = 0.0;
    for (var pair = 0; pair < PAIRS; pair++) {
        let offset = disc_offset(pair, REACH);
        let ends = vec2f(ground_at(cell + offset), ground_at(cell - offset)) - now;
        if holds_pair(cell, offset) {
            hollow += (ends.x + ends.y) / f32(2 * PAIRS);
            steep += (abs(ends.x) + abs(ends.y)) / max(length(vec2f(offset) * level.cell), 1e-6) / f32(2 * PAIRS);
        }
    }
    // Rivers carry off what falls into them.
    let kept = 1.0 - smoothstep(2e4, 2e5, area_at(cell));
    let depth = law.scree * disc_strength(REACH) * max(hollow, 0.0) * smoothstep(0.15, 0.35, steep) * kept;
    store_ground(cell, now + min(depth, 0.1 * slope_work(given_at(cell))));
}
