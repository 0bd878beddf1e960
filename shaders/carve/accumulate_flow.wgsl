// Flow accumulation in one pass. Each cell drains to one neighbour, its receiver, and a thread starts at every cell.
// The last thread to arrive at a cell carries its total downstream, so each step is walked once, and the integer sums
// do not depend on the order of threads. `carve/count_donors` must run first.

#import carve/level

@group(0) @binding(auto) var flow: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read_write> drainage: array<atomic<u32>>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var cell = vec2i(id.xy);
    var carried = 0u;
    var is_walking = is_cell(cell);
    for (var walked = 0; is_walking && walked < level.size.x * level.size.y; walked++) {
        // The top 28 bits sum the rain, and the low four count the arrivals that the cell still waits for: one from
        // each neighbour that drains into it, and one from its own thread.
        let before = atomicAdd(&drainage[cell.y * level.size.x + cell.x], (carried << 4u) - 1u);
        // The `flow` texture's xy is the offset to the cell's receiver, which is zero at an outlet.
        let next_step = vec2i(textureLoad(flow, cell, 0).xy);
        is_walking = (before & 15u) == 1u && any(next_step != vec2i(0));
        carried += before >> 4u;
        cell = wrapped(cell + next_step);
    }
}
