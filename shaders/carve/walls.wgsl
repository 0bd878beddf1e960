// Carries each gorge's cut `round.index` cells out to the sides, less the rise of its walls.
// Strides that halve reach every cell in a few passes. The last, of 0, takes the cut from the ground.

#import carve/level

// How much steeper a gorge makes the slopes beside it, on average.
const WALL = 0.42;

@group(0) @binding(auto) var grain: texture_2d<f32>;
@group(0) @binding(auto) var cuts: texture_2d<f32>;
@group(0) @binding(auto) var cuts_next: texture_storage_2d<r32float, write>;

fn cut_from(cell: vec2i, way: vec2f, wall: f32) -> f32 {
    let offset = vec2i(floor(way * f32(round.index) + 0.5));
    let pair = vec2f(textureLoad(cuts, nearest(cell + offset), 0).x, textureLoad(cuts, nearest(cell - offset), 0).x);
    return max(pair.x, pair.y) - wall * length(vec2f(offset) * level.cell);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let noise = textureLoad(grain, cell, 0);
    let wall = WALL * exp(0.3 * noise.y + 0.5 * noise.x);
    // Each stride looks in directions of its own, or the walls would be octagonal.
    let turn = 0.3 * log2(max(f32(round.index), 1.0));
    let way = vec2f(cos(turn), sin(turn));
    let aslant = 0.7071 * vec2f(way.x - way.y, way.x + way.y);
    let across = max(cut_from(cell, way, wall), cut_from(cell, vec2f(-way.y, way.x), wall));
    let corners = max(cut_from(cell, aslant, wall), cut_from(cell, vec2f(-aslant.y, aslant.x), wall));
    let cut = max(textureLoad(cuts, cell, 0).x, max(across, corners));
    textureStore(cuts_next, cell, vec4f(cut));

    let now = ground_at(cell);
    store_ground(cell, now - select(0.0, min(cut, most_retouched(given_at(cell), now)), round.index == 0u));
}
