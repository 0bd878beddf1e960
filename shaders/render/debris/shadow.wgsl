// Renders one list of pieces into a shadow cascade.

#import render/debris/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = piece_vertex(index, instance);
    return Varyings(corner.clip, vec3f(corner.model.u, corner.model.v, corner.model.layer));
}

@fragment
fn fragment(in: Varyings) {
    if IS_TEXTURED && sample_debris_atlas(in.uv).a < 0.5 {
        discard;
    }
}
