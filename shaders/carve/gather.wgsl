// Sums drainage down the rivers in one pass. The last thread to arrive at a cell carries its total
// on, so each step is walked once, and integer sums are the same in any order.

#import carve/level

@group(0) @binding(auto) var flow: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read_write> drainage: array<atomic<u32>>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var cell = vec2i(id.xy);
    var carried = 0u;
    var is_walking = is_cell(cell);
    while is_walking {
        let before = atomicAdd(&drainage[cell.y * level.size.x + cell.x], (carried << 4u) - 1u);
        let onward = vec2i(textureLoad(flow, cell, 0).xy);
        is_walking = (before & 15u) == 1u && any(onward != vec2i(0));
        carried += before >> 4u;
        cell = wrapped(cell + onward);
    }
}
