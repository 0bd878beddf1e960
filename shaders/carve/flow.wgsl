// Where each cell drains to, and how much.

#import carve/level

struct Flow {
    // To the receiver, which is the cell itself at an outlet.
    step: vec2i,
    // How far that step goes along the true gradient, in metres.
    run: f32,
    slope: f32,
}

@group(0) @binding(auto) var flow: texture_2d<f32>;
// Rain counts from upstream in the top 28 bits.
@group(0) @binding(auto) var<storage, read_write> drainage: array<u32>;

fn flow_at(cell: vec2i) -> Flow {
    let texel = textureLoad(flow, cell, 0);
    return Flow(vec2i(texel.xy), texel.z, texel.w);
}

fn receiver_of(cell: vec2i) -> vec2i {
    return wrapped(cell + flow_at(cell).step);
}

fn index_of(cell: vec2i) -> i32 {
    return cell.y * level.size.x + cell.x;
}

// In m², weighted by rain.
fn area_at(cell: vec2i) -> f32 {
    return f32(drainage[index_of(cell)] >> 4u) / level.counts_per_rain * level.cell.x * level.cell.y;
}
