// Copies the ground back from the spare texture that a kernel wrote it to.

#import fields/ground

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if on_map(vec2i(id.xy)) {
        textureStore(ground_next, id.xy, textureLoad(ground, id.xy, 0));
    }
}
