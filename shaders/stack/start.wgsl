// Starts an entry: its proposal is the ground below it.

#import stack/entry

override covers_map = false;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    textureStore(heights, cell, texel(below, cell));
    textureStore(footprint, cell, vec4f(f32(covers_map)));
    textureStore(clearance, cell, vec4f(-1.0));
}
