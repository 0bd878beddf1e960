// Turns the length of each list of pieces into the arguments of its draw, and clears it for the next view.

#import render/debris/batch
#import render/debris/piece

@group(0) @binding(auto) var<storage> batches: array<DebrisBatch>;
@group(0) @binding(auto) var<storage, read_write> piece_counts: PieceCounts;
@group(0) @binding(auto) var<storage, read_write> debris_draws: array<DebrisDraw>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&batches) {
        let batch = batches[id.x];
        let listed = min(atomicExchange(&piece_counts.listed[id.x], 0u), LIST_LENGTHS[batch.lod]);
        let instances = (listed + batch.pieces - 1u) / batch.pieces;
        debris_draws[id.x] = DebrisDraw(array(batch.indices, instances, 0u, 0u, 0u), listed);
    }
}
