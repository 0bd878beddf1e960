// Copies the proposed heights, for a stroke that reads more than its own cell.

#import stack/entry

@group(0) @binding(auto) var before: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    textureStore(before, cell, textureLoad(heights, cell));
}
