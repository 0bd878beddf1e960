// Fills the G-buffer with the ground's material. Under water that is the material of the bed, as it is seen through a
// level surface.

#import render/cover
#import render/ground/gbuffer
#import render/ground/pixel
#import render/ledges
#import render/water

// The fraction of its albedo that soaked ground loses.
const WET_DARKENING = 0.4;
// The GGX roughness of wet ground, and the strength of its highlight.
const WET_ROUGHNESS = 0.25;
const WET_SPECULAR = 0.6;

// How ledges change the rock's material.
struct LedgeShading {
    // These two are factors.
    albedo: f32,
    sky_visibility: f32,
    // Added to the normal's vertical part, which levels a tread.
    upward_bias: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return masked_triangle(index, DRY_GROUND);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> GBufferTexels {
    let ground = ground_pixel_at(vec2i(clip.xy));
    let footprint = ground.footprint;
    let mapped = map_point_at(ground.position.xz);
    // Land beyond the map may be mirrored, and then so are the vectors that are sampled there.
    let smooth_gradient = sample_slope(mapped.map_pos, footprint).gradient * mapped.flip;
    var gradient = smooth_gradient;
    var ledge_shading = LedgeShading(1.0, 1.0, 0.0);
    if IS_DETAILED && ground.ledges > 0.0 {
        // Ledges are shaded until they are a few output pixels high, where they would merge into even stripes.
        let least_height = 4.0 * footprint * view.output_pixel_angle / (view.pixel_angle * view.footprint_scale);
        let ledge = ledges_at(ground.position, ground.ledges, least_height, footprint);
        // A tread keeps the projection of the slope, as a level one would be stretched where the mesh is still steep.
        gradient /= clamp(ledge.run, 0.4, 1.0);
        ledge_shading = LedgeShading(
            exp(0.3 * ledge.tone - 0.5 * ledge.crease),
            1.0 - 0.5 * ledge.crease,
            0.4 * max(ledge.run - 1.0, 0.0),
        );
    }
    if IS_DETAILED && !IS_MAP {
        let offset = ground.position - view.eye;
        let width = dot(offset, view.forward) * view.pixel_angle * view.footprint_scale;
        set_pixel_taps(normalize(offset), normal_from_gradient(gradient), width);
    }
    var forest = CanopySample();
    if HAS_PLANTS {
        forest = canopy_sample_at(mapped, ground.position, footprint);
    }

    var damp = 0.0;
    var gloss = 0.0;
    var bed_offset = vec3f(0.0);
    if HAS_WATER {
        let wet = unpack_wetness(textureLoad(pixel_wetness, vec2i(clip.xy), 0));
        let coverage = water_coverage(wet, footprint);
        damp = max(wet.dampness, coverage);
        gloss = wet.dampness * wet.dampness * (1.0 - coverage);
        let depth = min(flow_of(wet, Slope()).depth, MAX_REFRACTION_DEPTH);
        bed_offset = coverage * refracted_path(normalize(ground.position - view.eye), vec3f(0.0, 1.0, 0.0), depth);
    }

    let bed_map_pos = mapped.map_pos + bed_offset.xz * mapped.flip;
    let brink_slope = select(length(gradient), brink_slope_at(mapped.map_pos, footprint), IS_DETAILED);
    var material = material_at(ground.position + bed_offset, bed_map_pos, gradient, brink_slope, footprint, forest);
    material.albedo *= ledge_shading.albedo;
    material.normal = normalize(material.normal + vec3f(0.0, ledge_shading.upward_bias, 0.0));
    material.sky_visibility *= ledge_shading.sky_visibility;
    if HAS_ICE || HAS_LAVA {
        let cover = cover_at(mapped.map_pos, footprint);
        material = with_cover(material, cover, ground.position, smooth_gradient, footprint);
    }
    return pack_shading(
        Shading(
            min(material.albedo, vec3f(MAX_ALBEDO)) * (1.0 - WET_DARKENING * damp),
            material.normal,
            material.sky_visibility,
            max(material.specular, WET_SPECULAR * gloss),
            mix(material.roughness, min(material.roughness, WET_ROUGHNESS), gloss),
        ),
    );
}
