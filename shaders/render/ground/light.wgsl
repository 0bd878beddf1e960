// Lights the G-buffer with a Lambert and a GGX term, and adds the glow of lava and fire.

#import render/clouds/volume
#import render/cover
#import render/firelight
#import render/ground/gbuffer
#import render/ground/occlusion
#import render/ground/pixel
#import render/hdr
#import render/lighting
#import render/shadow_cascades

@group(0) @binding(auto) var albedos: texture_2d<f32>;
@group(0) @binding(auto) var normals: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return masked_triangle(index, DRY_GROUND);
}

// Returns the light on the ground, after the shadows of terrain and plants. `beam` is the direct light before them.
fn ground_lighting(ground: GroundPixel, mapped: MapPoint, beam: vec3f, pixel: vec2f) -> Lighting {
    var lighting = lighting_at(mapped, beam, terrain_shadow_at(ground.position.xz, mapped.outside).visibility);
    if IS_SUBMERGED {
        lighting.direct *= caustics(ground.position);
    }
    var lit = 1.0;
    if IS_DETAILED && !IS_MAP {
        // On a cliff the mesh has long, thin triangles, which would shadow each other as shards.
        let lift = 0.015 * ground.ledges * (view.eye - ground.position);
        lit = contact_visibility(vec2i(pixel), daylight.to_light, lift, screen_dither(pixel + 11.0));
        let ambient = ambient_visibility(vec2i(pixel), screen_dither(pixel + 23.0));
        lighting.sky_visibility *= ambient;
        lighting.bounce *= ambient;
    }
    var scattered = vec3f(0.0);
    if HAS_PLANTS {
        // Trees shade the ground: by shadow maps near the eye, and by their canopy cover further off.
        let forest = canopy_sample_at(mapped, ground.position, ground.footprint);
        let canopy_gaps = 1.0 - sqrt(forest.overhead);
        lit = min(lit, mix(1.0, object_shadow_at(ground.position, NO_SHADOW_BIAS, canopy_gaps, pixel), forest.drawn));
        let sky_factor = canopy_sky_factor(forest.overhead, canopy_adaptation());
        lighting.sky_visibility *= sky_factor;
        // Leaves scatter some of the direct light into their shadow, and more of it under a denser canopy.
        scattered = LEAF_SCATTER * sky_factor * (1.0 + forest.overhead);
    } else if HAS_DEBRIS || HAS_STRUCTURES {
        lit = min(lit, object_shadow_at(ground.position, NO_SHADOW_BIAS, 1.0, pixel));
    }
    lighting.direct *= lit + (1.0 - lit) * scattered;
    return lighting;
}

// Returns the radiance that lava and fire give off, and that their light adds to ground of this albedo.
fn glow_at(ground: GroundPixel, map_pos: vec2f, albedo: vec3f) -> vec3f {
    let footprint = ground.footprint;
    var glow = vec3f(0.0);
    if HAS_LAVA {
        // The glow, blurred over tens and hundreds of metres, lights the ground nearby.
        let nearby = cover_at(map_pos, 50.0).glow + cover_at(map_pos, 200.0).glow;
        glow += lava_glow(cover_at(map_pos, footprint), ground.position, footprint)
            + albedo * FLAME_COLOR * nearby * nearby * mix(0.2, 3.0, darkness());
    }
    if HAS_FIRE {
        // Noise breaks the glow of the burning ground into patches.
        let patches = pattern(GRAIN, ground.position.xz, max(37.0, 150.0 * footprint), footprint).tone;
        let embers = smoothstep(0.1, 0.7, patches);
        let fire = emission_at(ground.position.xz, footprint);
        let smouldering = fire.embers * embers * vec3f(0.5, 0.25, 0.1) * mix(0.3, 1.0, darkness());
        glow += albedo * firelight(ground.position.xz)
            + FLAME_COLOR * (fire.flames * fire.flames * (0.3 + embers) + smouldering);
    }
    return glow;
}

// Returns the ground's radiance (rgb), and the fraction of the direct light under the clouds that reaches it (a).
@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    let ground = ground_pixel_at(pixel);
    let mapped = map_point_at(ground.position.xz);
    let beam = direct_light_at(ground.position.y) * cloud_transmittance(ground.position);
    var lighting = ground_lighting(ground, mapped, beam, clip.xy);

    let shading = unpack_shading(GBufferTexels(textureLoad(albedos, pixel, 0), textureLoad(normals, pixel, 0)));
    lighting.sky_visibility *= shading.sky_visibility;
    let view_dir = normalize(ground.position - view.eye);
    // Half the length of the difference of the two unit vectors is the cosine between the light and the half vector.
    let highlight = shading.specular * specular_GGX(shading.normal, view_dir, shading.roughness)
        * F_Schlick(0.5 * length(daylight.to_light - view_dir));
    let radiance = shading.albedo * irradiance(shading.normal, lighting) + highlight * lighting.direct
        + glow_at(ground, mapped.map_pos, shading.albedo);
    return vec4f(min(radiance, vec3f(MAX_RADIANCE)), lighting.direct.g / max(beam.g, 1e-12));
}
