// Turns the number of placed pieces into the indirect arguments of the kernels that visit each, and clears it.

#import render/debris/piece

@group(0) @binding(auto) var<storage> pieces: array<Piece>;
@group(0) @binding(auto) var<storage, read_write> piece_counts: PieceCounts;
// The workgroups (xyz) and the number of pieces (w).
@group(0) @binding(auto) var<storage, read_write> piece_dispatch: vec4u;

@compute @workgroup_size(1)
fn main() {
    let count = min(atomicExchange(&piece_counts.placed, 0u), arrayLength(&pieces));
    piece_dispatch = vec4u((count + 63u) / 64u, 1u, 1u, count);
}
