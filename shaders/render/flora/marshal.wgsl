// Turns the lengths of the lists into the arguments of `render/flora/dress` and of the draws, and clears them for the next view.

#import render/flora/shown

@group(0) @binding(auto) var<storage, read_write> counts: Counts;
@group(0) @binding(auto) var<storage> shown: array<Shown>;
@group(0) @binding(auto) var<storage> chunks: array<vec2u>;
// A dispatch and the count of plants, and then two indexed draws.
@group(0) @binding(auto) var<storage, read_write> arguments: array<u32, 14>;

@compute @workgroup_size(1)
fn main() {
    let count = min(counts.shown, arrayLength(&shown));
    let batches = (count + CHUNK - 1u) / CHUNK;
    arguments = array(
        batches, 1u, 1u, count,
        6u * CHUNK, min(counts.chunks, arrayLength(&chunks)), 0u, 0u, 0u,
        6u * CHUNK, batches, 0u, 0u, 0u,
    );
    counts = Counts();
}
