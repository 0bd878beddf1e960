// The depth of far plants, as the light sees them.

#import flora/impostor

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) aspect: vec4f,
    // Its model, its depth either side of the quad, and its squatness.
    @location(1) @interpolate(flat) plant: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let board = billboard_at(index, instance);
    let looks = looks_of(board.plant);
    return Varyings(select(NOWHERE, board.clip, looks.meshed < 0.5), board.aspect, vec3f(f32(looks.model), (view.to_clip * vec4f(board.near, 0.0)).z, board.squatness));
}

@fragment
fn fragment(in: Varyings) -> @builtin(frag_depth) f32 {
    let seen = glimpse(in.aspect, in.plant.z, in.plant.x, 0.5);
    if seen.color.a < 0.5 {
        discard;
    }
    return in.clip.z + in.plant.y * seen.shape.w;
}
