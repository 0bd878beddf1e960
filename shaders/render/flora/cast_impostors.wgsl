// The depth of far plants, as the light sees them.

#import render/flora/impostor

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) aspect: vec4f,
    // Its model, its depth either side of the quad, and its squatness.
    @location(1) @interpolate(flat) plant: vec3f,
    @location(2) @interpolate(flat) kept: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let board = billboard_at(index, instance);
    let plant = vec3f(f32(looks_of(board.plant).model), (view.to_clip * vec4f(board.near, 0.0)).z, board.squatness);
    let kept = stipples_of(board.plant).yz;
    return Varyings(select(NOWHERE, board.clip, kept.x < kept.y), board.aspect, plant, kept);
}

@fragment
fn fragment(in: Varyings) -> @builtin(frag_depth) f32 {
    let seen = glimpse(in.aspect, in.plant.z, in.plant.x, 0.5);
    if seen.color.a < 0.5 || is_stippled_out(in.clip.xy, in.kept) {
        discard;
    }
    return in.clip.z + in.plant.y * seen.shape.w;
}
