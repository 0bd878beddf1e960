// The law leaves floors and crests as straight creases with no width. Real ones wind, and a cell stands
// for all of its area. So worn ground takes the mean over a cell that noise has moved a little aside.

#import carve/disc
#import carve/patches

// In cells: the noise's lattice, and how far noise of 1 moves a cell at full variation.
const BENDS = 6.0;
const SWAY = 1.5;
// How far a crest sinks toward the ground two cells around it.
const CREST = 0.3;
// In metres. Wider cells would dam their rivers with the hills beside them.
const WIDEST_CELL = 100.0;

fn ring_mean(cell: vec2i) -> f32 {
    let first = ground_at(cell + vec2i(2, 1)) + ground_at(cell - vec2i(2, 1)) + ground_at(cell + vec2i(1, 2)) + ground_at(cell - vec2i(1, 2));
    let second = ground_at(cell + vec2i(2, -1)) + ground_at(cell - vec2i(2, -1)) + ground_at(cell + vec2i(1, -2)) + ground_at(cell - vec2i(1, -2));
    return (first + second) / 8.0;
}

fn row_mean(middle: vec2i, weights: vec3f) -> f32 {
    return dot(weights, vec3f(ground_at(middle - vec2i(1, 0)), ground_at(middle), ground_at(middle + vec2i(1, 0))));
}

// Of three cells, for a mean that is centred `offset` from the middle one.
fn spline(offset: f32) -> vec3f {
    return vec3f(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let now = ground_at(cell);
    let most = most_retouched(given_at(cell), now);
    let to_edge = select(vec2f(min(cell, level.size - 1 - cell)), vec2f(BENDS), law.wraps != vec2u(0u));
    let inland = saturate(min(to_edge.x, to_edge.y) / BENDS);
    let sway = SWAY * sqrt(law.variation) * inland * saturate(most / level.cell.x) * patches(position(cell), BENDS * level.cell.x, 200u);

    let whole = floor(sway + 0.5);
    let middle = cell + vec2i(whole);
    let across = spline(sway.x - whole.x);
    let rows = vec3f(row_mean(middle - vec2i(0, 1), across), row_mean(middle, across), row_mean(middle + vec2i(0, 1), across));
    let mean = dot(spline(sway.y - whole.y), rows);
    let change = (mean - now + CREST * inland * min(ring_mean(middle) - ground_at(middle), 0.0)) * disc_strength(WIDEST_CELL);
    store_ground(cell, now + select(0.0, clamp(change, -most, most), inland > 0.0));
}
