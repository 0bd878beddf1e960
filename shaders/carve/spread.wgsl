// Evens out the sediment, which has a step wherever two rivers' fans meet.

#import carve/cover

// In metres.
const REACH = 70.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = cover_at(cell);
    var sum = vec2f(0.0, 1.0);
    for (var pair = 0; pair < PAIRS; pair++) {
        let offset = disc_offset(pair, REACH);
        let ends = array(cover_at(cell + offset), cover_at(cell - offset));
        // Pairs leave a sloping plane as it is.
        let weight = select(0.0, min(ends[0].y, ends[1].y), holds_pair(cell, offset));
        sum += weight * vec2f(ends[0].x + ends[1].x - 2.0 * here.x, 2.0);
    }
    store_covered(cell, here.x + disc_strength(REACH) * here.y * sum.x / sum.y);
}
