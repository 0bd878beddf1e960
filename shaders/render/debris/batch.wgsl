// One list of pieces, and how it is drawn. GPUs draw tiny instances inefficiently, so an instance has many pieces.

struct DebrisBatch {
    kind: u32,
    lod: u32,
    // The vertices of one model, the pieces in a batch, and the indices of all of those.
    vertices: u32,
    pieces: u32,
    indices: u32,
}

// The arguments of an indexed draw, and after them the length of its list.
struct DebrisDraw {
    arguments: array<u32, 5>,
    listed: u32,
}
