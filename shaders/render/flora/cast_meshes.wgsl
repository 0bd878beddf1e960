// The depth of near plants, as the light sees them.

#import render/flora/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec3f,
    @location(1) @interpolate(flat) kept: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = corner_at(index, instance);
    let kept = stipples_of(corner.plant).xy;
    return Varyings(select(NOWHERE, corner.clip, kept.x < kept.y), corner.uv, kept);
}

@fragment
fn fragment(in: Varyings) {
    if sheet_at(in.uv).a < 0.5 || is_stippled_out(in.clip.xy, in.kept) {
        discard;
    }
}
