// Draws near plants as alpha-tested meshes, lit at their vertices.

#import render/vegetation/foliage
#import render/vegetation/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    // The world position (xyz), and the shadow bias in metres (w).
    @location(0) position: vec4f,
    @location(1) uv: vec3f,
    // The radiance in shadow. The fragment stage multiplies it and `sunlit` by the texture's albedo.
    @location(2) @interpolate(perspective, centroid) shaded: vec3f,
    // The radiance that direct light adds (rgb), and that light's estimated visibility (a).
    @location(3) @interpolate(perspective, centroid) sunlit: vec4f,
    @location(4) @interpolate(flat) inscatter: vec3f,
    @location(5) @interpolate(flat) dither_range: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = mesh_vertex(index, instance);
    let plant_lighting = plant_lighting_at(corner.plant, corner.position);
    let light = foliage_radiance(corner.normal, corner.position, f32(corner.is_leaf), plant_lighting.lighting);
    let color = corner.color * plant_lighting.aerial.transmittance;
    return Varyings(
        corner.clip,
        vec4f(corner.position, corner.plant.size * select(0.004, 0.02, corner.is_leaf)),
        corner.uv,
        color * light.shaded,
        vec4f(color * light.direct, estimated_light_visibility(corner.normal, plant_lighting.estimated_visibility)),
        plant_lighting.aerial.inscatter,
        mesh_dither_range(corner.plant),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sample_atlas(in.uv);
    if texel.a < 0.5 || is_dithered_out(in.clip.xy + view.dither_offset, in.dither_range) {
        discard;
    }
    // The atlas holds √albedo × coverage (rgb), and coverage (a).
    let sqrt_albedo = texel.rgb / texel.a;
    var lit = plant_shadow_at(in.position.xyz, in.position.w, in.sunlit.a, in.clip.xy);
    if IS_SUBMERGED {
        lit *= caustics(in.position.xyz);
    }
    return object_texel(sqrt_albedo * sqrt_albedo * (in.shaded + lit * in.sunlit.rgb) + in.inscatter);
}
