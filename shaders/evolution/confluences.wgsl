// Sums down the rivers in one pass. A thread starts at each source, and at a confluence the last one to arrive goes on
// with what all have brought. Those sums are of integers, and so do not depend on the order of threads.

#import evolution/model

// A cell's place in the tree of rivers.
struct Link {
    direction: u32,
    donors: u32,
}

// The sum at a confluence, which is whole only if this thread is the last to arrive.
struct Arrival {
    sum: u32,
    is_last: bool,
}

@group(0) @binding(auto) var links: texture_2d<u32>;
// The top 28 bits of each word hold the sum so far, and the low four count the arrivals. It is all 0 between passes.
@group(0) @binding(auto) var<storage, read_write> arrivals: array<atomic<u32>>;

fn link_at(cell: vec2i) -> Link {
    let bits = textureLoad(links, cell, 0).x;
    return Link(bits & 15u, bits >> 4u);
}

fn arrive(cell: vec2i, donors: u32, counts: u32) -> Arrival {
    let index = cell.y * grid.size.x + cell.x;
    let before = atomicAdd(&arrivals[index], (counts << 4u) + 1u);
    let is_last = (before & 15u) + 1u == donors;
    if is_last {
        atomicStore(&arrivals[index], 0u);
    }
    return Arrival(counts + (before >> 4u), is_last);
}
