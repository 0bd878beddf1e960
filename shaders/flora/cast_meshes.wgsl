// The depth of near plants, as the light sees them.

#import flora/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = corner_at(index, instance);
    return Varyings(select(NOWHERE, corner.clip, looks_of(corner.plant).meshed >= 0.5), corner.uv);
}

@fragment
fn fragment(in: Varyings) {
    if sheet_at(in.uv).a < 0.5 {
        discard;
    }
}
