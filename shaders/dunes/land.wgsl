// Lands the lifted sand one hop downwind, shared among four cells.

#import dunes/model

// x: the metres lifted.
@group(0) @binding(auto) var scratch: texture_2d<f32>;

// The part of a cell's lifted sand, in quanta, that lies between two 256ths of it. Adjacent parts add up exactly.
fn part_of(cell: vec2i, low: u32, high: u32) -> u32 {
    let quanta = u32(textureLoad(scratch, source_cell(cell), 0).x / QUANTUM);
    return ((quanta * high) >> 8u) - ((quanta * low) >> 8u);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let source = cell - vec2i(floor(dune.hop));
    let over = fract(dune.hop);
    // These are the running sums of the four bilinear weights.
    let ends = vec3u(256.0 * vec3f((1.0 - over.x) * (1.0 - over.y), 1.0 - over.y, 1.0 - over.x * over.y) + 0.5);
    let landed = part_of(source, 0u, ends.x) + part_of(source - EAST, ends.x, ends.y)
        + part_of(source - SOUTH, ends.y, ends.z) + part_of(source - 1, ends.z, 256u);
    let here = textureLoad(layers, cell, 0);
    let sand = (here.x - textureLoad(scratch, cell, 0).x) + f32(landed) * QUANTUM;
    textureStore(layers_next, cell, vec4f(sand, here.y, 0.0, 0.0));
}
