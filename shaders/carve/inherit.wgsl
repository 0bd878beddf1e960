// A guide with no depressions, from the coarser level's, whose cells are every other one of these.
// A cell halfway along a coarse step stays between its ends, and any other stays above a neighbour
// that the coarser level had. So each keeps a lower neighbour.

#import carve/level

@group(0) @binding(auto) var coarse_guide: texture_2d<u32>;
@group(0) @binding(auto) var coarse_flow: texture_2d<f32>;
@group(0) @binding(auto) var guide: texture_storage_2d<r32uint, write>;

const UNBOUNDED = 0xffffffffu;

// The least and most that a cell between two coarse ones may be.
fn bounds(first: vec2i, second: vec2i) -> vec2u {
    let ends = array(nearest(first) / 2, nearest(second) / 2);
    let heights = vec2u(textureLoad(coarse_guide, ends[0], 0).x, textureLoad(coarse_guide, ends[1], 0).x);
    let onward = (second - first) / 2;
    let is_step = all(vec2i(textureLoad(coarse_flow, ends[0], 0).xy) == onward)
        || all(vec2i(textureLoad(coarse_flow, ends[1], 0).xy) == -onward);
    let is_whole = is_cell(wrapped(first)) && is_cell(wrapped(second));
    let low = min(heights.x, heights.y);
    let high = max(heights.x, heights.y);
    return vec2u(low + 1u, select(UNBOUNDED, high - max((high - low) / 4u, 1u), is_step && is_whole));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let odd = cell & vec2i(1);
    let straight = bounds(cell - odd, cell + odd);
    let crossing = bounds(cell - vec2i(odd.x, -odd.y), cell + vec2i(odd.x, -odd.y));
    let parent = textureLoad(coarse_guide, cell / 2, 0).x;
    let guess = ground_at(cell);
    var height = min(max(ticks(guess), max(straight.x, crossing.x)), min(straight.y, crossing.y));
    if all(odd == vec2i(0)) {
        height = parent;
    }
    let here = given_at(cell);
    // The coarse cell may have stood in for this outlet, and must now drain to it.
    if is_outlet(here) {
        height = min(ticks(guess), parent - u32(any(odd != vec2i(0))));
    }
    textureStore(guide, cell, vec4u(height));
    // Interpolation dams rivers that run corner to corner. In worn land, this opens them again.
    let is_worn = unworn(here) - guess > level.cell.x;
    store_ground(cell, select(guess, min(guess, metres(height)), is_worn));
}
