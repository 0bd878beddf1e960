// Draws near plants as alpha-tested meshes, lit at their vertices.

#import render/patterns
#import render/vegetation/foliage
#import render/vegetation/mesh

struct Varyings {
    @builtin(position) clip: vec4f,
    // The offset from the eye (xyz), and the shadow bias (w), in metres.
    @location(0) offset: vec4f,
    @location(1) uv: vec3f,
    // The radiance in shadow. The fragment stage multiplies it and `sunlit` by the texture's albedo.
    @location(2) @interpolate(perspective, centroid) shaded: vec3f,
    // The radiance that direct light adds (rgb), and that light's estimated visibility (a).
    @location(3) @interpolate(perspective, centroid) sunlit: vec4f,
    @location(4) @interpolate(flat) inscatter: vec3f,
    @location(5) @interpolate(flat) dither_range: vec2f,
    // What takes the place of the texture's albedo in this season, for each unit of its green (rgb), and how far (a).
    @location(6) @interpolate(flat) recolor: vec4f,
    // The radiance of snow on the bough (rgb), and its share (a).
    @location(7) snow: vec4f,
    // The strength of the fine grain that is laid over the texture. Only grown bark has any.
    @location(8) @interpolate(flat) grain: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = mesh_vertex(index, instance);
    let plant_lighting = plant_lighting_at(corner.plant, corner.position);
    let light = foliage_radiance(corner.normal, corner.position, f32(corner.is_leaf), plant_lighting.lighting);
    let color = corner.color * plant_lighting.aerial.transmittance;
    let visibility = estimated_light_visibility(corner.normal, plant_lighting.estimated_visibility);
    var recolor = vec4f(0.0);
    var snow = vec4f(0.0);
    if HAS_SEASONS {
        let season = season_of(corner.plant);
        let ratio = season.recolor * corner.color.g / max(corner.color, vec3f(1e-4));
        recolor = vec4f(ratio, season.recoloring * f32(corner.is_leaf));
        let on_snow = foliage_radiance(corner.normal, corner.position, 0.0, plant_lighting.lighting);
        let lit = (on_snow.shaded + visibility * on_snow.direct) * plant_lighting.aerial.transmittance;
        snow = vec4f(BOUGH_SNOW_COLOR * lit, bough_snow(season.snow, corner.normal));
    }
    return Varyings(
        corner.clip,
        vec4f(corner.position - view.eye, corner.plant.size * select(0.004, 0.02, corner.is_leaf)),
        corner.uv,
        color * light.shaded,
        vec4f(color * light.direct, visibility),
        plant_lighting.aerial.inscatter,
        mesh_dither_range(corner.plant),
        recolor,
        snow,
        f32(!corner.is_leaf && corner.uv.z < FIRST_IMPORTED_LAYER),
    );
}

// How much a leaf's own facing changes its brightness.
const FACET_CONTRAST = 0.8;

// Returns a factor on the light of a leaf card, by how it faces the sky and the sun. Its vertices have the normal of
// the whole crown, which would make neighbouring cards one flat colour. The mean over a crown is about 1.
fn facet_shading(offset: vec3f) -> f32 {
    let across = cross(dpdy(offset), dpdx(offset));
    let facing = across / max(length(across), 1e-20);
    let brightest = normalize(vec3f(0.0, 1.5, 0.0) + daylight.to_light);
    // Cards that face all ways show the eye a mean normal that is two thirds of the unit vector toward it.
    return max(1.0 + FACET_CONTRAST * dot(facing + 0.667 * normalize(offset), brightest), 0.2);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var texel = sample_atlas(in.uv);
    var facet = 1.0;
    if IS_DETAILED {
        // Grown bark has true normals, and so needs none of this.
        facet = mix(facet_shading(in.offset.xyz), 1.0, in.grain);
        // One tile of bark goes around a trunk, and would be a blur at arm's length.
        let grain = textureSample(patterns, tiling, in.uv.xy * vec2f(4.0, 1.0), CRAGS);
        texel = vec4f(texel.rgb * (1.0 + in.grain * (0.55 * (grain.w - 0.5) + 0.35 * (grain.y - 0.5))), texel.a);
    }
    if texel.a < 0.5 || is_dithered_out(in.clip.xy + view.dither_offset, in.dither_range) {
        discard;
    }
    // The atlas holds √albedo × coverage (rgb), and coverage (a).
    let sqrt_albedo = texel.rgb / texel.a;
    let position = view.eye + in.offset.xyz;
    var lit = object_shadow_at(position, in.offset.w, in.sunlit.a, in.clip.xy);
    if IS_SUBMERGED {
        lit *= caustics(position);
    }
    let albedo = facet * sqrt_albedo * sqrt_albedo;
    var radiance = albedo * (in.shaded + lit * in.sunlit.rgb);
    if HAS_SEASONS {
        radiance = mix(radiance, albedo.g * in.recolor.rgb * (in.shaded + lit * in.sunlit.rgb), in.recolor.a);
        radiance = mix(radiance, in.snow.rgb, in.snow.a);
    }
    return object_texel(radiance + in.inscatter);
}
