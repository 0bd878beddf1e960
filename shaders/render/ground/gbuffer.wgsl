// The G-buffer: the material of each pixel of the ground, before it is lit.

// A material as the lighting needs it.
struct Shading {
    albedo: vec3f,
    normal: vec3f,
    // The ambient occlusion of the material's own hollows, where 1 is unoccluded.
    sky_visibility: f32,
    // The strength and the GGX roughness of the highlight.
    specular: f32,
    roughness: f32,
}

struct GBufferTexels {
    // √albedo (rgb) and the sky visibility (a), in bytes.
    @location(0) albedo: vec4f,
    // The normal's stereographic projection (xy), and the highlight's strength (z) and roughness (w).
    @location(1) normal: vec4f,
}

fn pack_shading(shading: Shading) -> GBufferTexels {
    let projected = shading.normal.xz / max(1.0 + shading.normal.y, 0.01);
    return GBufferTexels(
        vec4f(sqrt(shading.albedo), shading.sky_visibility),
        vec4f(projected, shading.specular, shading.roughness),
    );
}

fn unpack_shading(texels: GBufferTexels) -> Shading {
    let scale = 2.0 / (1.0 + dot(texels.normal.xy, texels.normal.xy));
    return Shading(
        texels.albedo.rgb * texels.albedo.rgb,
        vec3f(scale * texels.normal.x, scale - 1.0, scale * texels.normal.y),
        texels.albedo.a,
        texels.normal.z,
        texels.normal.w,
    );
}
