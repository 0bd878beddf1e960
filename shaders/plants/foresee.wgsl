// Marks the plants that will not see the year out if the land stays as it is, so that the picture can let them wither.

#import plants/survival

@group(0) @binding(auto) var<storage> plants: array<Plant>;
@group(0) @binding(auto) var<storage, read_write> marks: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < census && !survives(plants[id.x], marks[id.x]) {
        marks[id.x] |= IS_DOOMED;
    }
}
