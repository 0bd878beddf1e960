// How far a cluster has grown, and who asks to join it in this round.

#import dla/lattice

struct Progress {
    count: u32,
    // The cells that both textures of the pair have.
    shared_count: u32,
    idle_rounds: u32,
    // The greatest squared distance from the centre.
    reach: atomic<u32>,
    claim_count: atomic<u32>,
}

@group(0) @binding(auto) var<storage, read_write> progress: Progress;
// A cell's number, and the walker that stopped there.
@group(0) @binding(auto) var<storage, read_write> claims: array<vec2u>;
