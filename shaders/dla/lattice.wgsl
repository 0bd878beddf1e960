// The cells that a cluster grows in. Their axes are east, south and up.

struct Lattice {
    size: vec3i,
    // The cluster is complete with this many cells, seeds and all.
    limit: u32,
    // Where a single seed lies.
    centre: vec3i,
    seeds: u32,
    // In cells a step.
    drift: vec3f,
    sticking: f32,
    touches: u32,
    space: u32,
    seed: u32,
    top_level: u32,
    // The room for level 0 of the pyramid. Each level has half that of the last.
    @size(16) blocks: u32,
}

@group(0) @binding(auto) var<uniform> lattice: Lattice;

override IS_SOLID: bool = false;

// The space that walkers have. A floor takes them, and walls turn them back.
const OPEN = 0u;
const FLOORED = 1u;
const WALLED = 2u;

const MAX_WALKERS = 1024u;

// A block of the pyramid holds part of the cluster, or is beside one that does. At level 0 that is face to face.
const HOLDS = 1u;
const IS_NEAR = 2u;

fn is_inside(cell: vec3i) -> bool {
    return all(vec3u(cell) < vec3u(lattice.size));
}

fn number_of(cell: vec3i) -> u32 {
    return u32(cell.x + lattice.size.x * (cell.y + lattice.size.y * cell.z));
}

fn cell_of(number: u32) -> vec3i {
    let row = i32(number) / lattice.size.x;
    return vec3i(i32(number) % lattice.size.x, row % lattice.size.y, row / lattice.size.y);
}

// A volume would pass the limits of a 3-D texture, so every lattice is laid out in long rows.
fn texel_of(number: u32) -> vec2u {
    return vec2u(number & 8191u, number >> 13u);
}

// Each level has a margin of one block, for walkers just outside the lattice.
fn block_of(cell: vec3i, level: u32) -> vec3i {
    return (cell >> vec3u(level)) + vec3i(1, 1, i32(IS_SOLID));
}

fn shape_of(level: u32) -> vec3i {
    return block_of(lattice.size - 1, level) + vec3i(2, 2, 1 + i32(IS_SOLID));
}

// The word of the pyramid that has a block's two bits, and their place in it.
fn bits_of(block: vec3i, level: u32) -> vec2u {
    let shape = shape_of(level);
    let index = 2u * (lattice.blocks - (lattice.blocks >> level)) + u32(block.x + shape.x * (block.y + shape.y * block.z));
    return vec2u(index >> 4u, 2u * (index & 15u));
}
