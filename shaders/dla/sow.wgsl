// Puts the seeds in one texture of the pair.

#import dla/join

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x + 4096u * id.y;
    if index < lattice.seeds {
        join(index, arrivals[index]);
    }
}
