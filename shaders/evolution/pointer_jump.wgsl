// Makes each segment four times as long.

#import evolution/segments

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        store_segment(cell, extended(cell, 3));
    }
}
