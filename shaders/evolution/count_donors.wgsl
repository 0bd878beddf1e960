// Counts each cell's donors, which are the neighbours that drain into it.

#import evolution/model

@group(0) @binding(auto) var receivers: texture_2d<f32>;
// The direction of the receiver in the low four bits, and the number of donors above them.
@group(0) @binding(auto) var links: texture_storage_2d<r32uint, write>;

// 1 if the neighbour that lies opposite to a direction drains in that direction.
fn is_donor(cell: vec2i, direction: u32) -> u32 {
    let other = on_torus(cell - offset_toward(direction));
    return u32(on_map(other) & (textureLoad(receivers, nearest_on_map(other), 0).x == f32(direction)));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let donors = is_donor(cell, 0u) + is_donor(cell, 1u) + is_donor(cell, 2u) + is_donor(cell, 3u)
            + is_donor(cell, 4u) + is_donor(cell, 5u) + is_donor(cell, 6u) + is_donor(cell, 7u);
        textureStore(links, cell, vec4u(min(u32(textureLoad(receivers, cell, 0).x), PIT) | (donors << 4u)));
    }
}
