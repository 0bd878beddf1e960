// Near plants.

#import render/flora/foliage
#import render/flora/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    // With how near a thing can be and cast no shadow on it.
    @location(0) position: vec4f,
    @location(1) uv: vec3f,
    @location(2) @interpolate(perspective, centroid) shaded: vec3f,
    // With the share of that which is likely.
    @location(3) @interpolate(perspective, centroid) sunlit: vec4f,
    @location(4) @interpolate(flat) glow: vec3f,
    @location(5) @interpolate(flat) kept: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = corner_at(index, instance);
    let exposure = exposure_at(corner.plant, corner.position);
    let light = responses(corner.normal, corner.position, f32(corner.is_leaf), exposure.lighting);
    let color = corner.color * exposure.veil.through;
    return Varyings(
        corner.clip,
        vec4f(corner.position, corner.plant.size * select(0.004, 0.02, corner.is_leaf)),
        corner.uv,
        color * light[0],
        vec4f(color * light[1], likely_lit(corner.normal, exposure.likely)),
        exposure.veil.glow,
        stipples_of(corner.plant).xy,
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sheet_at(in.uv);
    if texel.a < 0.5 || is_stippled_out(in.clip.xy + view.corner, in.kept) {
        discard;
    }
    let root = texel.rgb / texel.a;
    var lit = lit_through_plants(in.position.xyz, in.position.w, in.sunlit.a, in.clip.xy);
    if IS_SUBMERGED {
        lit *= caustics(in.position.xyz);
    }
    return vec4f(display(root * root * (in.shaded + lit * in.sunlit.rgb) + in.glow), 1.0);
}
