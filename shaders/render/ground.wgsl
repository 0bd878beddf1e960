// Draws the ground and its water as one opaque surface. With no two surfaces to overlap, shorelines cannot z-fight.

#import render/aerial_perspective
#import render/annotate
#import render/clouds/volume
#import render/cover
#import render/firelight
#import render/patch
#import render/vegetation/shadow_cascades
#import render/water

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Direct light and aerial perspective vary slowly, so they are computed at the vertices.
    @location(1) @interpolate(perspective, centroid) beam: vec3f,
    @location(2) @interpolate(perspective, centroid) inscatter: vec3f,
    @location(3) @interpolate(perspective, centroid) transmittance: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let position = patch_vertex(patches[instance], vec2u(index % (QUADS + 1u), index / (QUADS + 1u)));
    let beam = direct_light_at(position.y);
    let aerial = aerial_perspective_at(position, beam);
    return Varyings(
        project(position),
        position,
        beam * cloud_transmittance(position),
        aerial.inscatter,
        aerial.transmittance,
    );
}

// The fraction of its albedo that soaked ground loses.
const WET_DARKENING = 0.4;
// The GGX roughness of dry ground and of wet ground.
const DRY_ROUGHNESS = 0.45;
const WET_ROUGHNESS = 0.25;

// Shades the ground with a Lambert and a GGX term. `damp` darkens it and `gloss` makes it shine; both are from 0 to 1.
fn shade_ground(material: MaterialSample, damp: f32, gloss: f32, view_dir: vec3f, lighting: Lighting) -> vec3f {
    let diffuse = material.albedo * (1.0 - WET_DARKENING * damp)
        * irradiance(
            material.normal,
            Lighting(lighting.direct, lighting.sky_visibility * material.sky_visibility, lighting.bounce),
        );
    // Half the length of the difference of the two unit vectors is the cosine between the light and the half vector.
    let highlight = specular_GGX(material.normal, view_dir, mix(DRY_ROUGHNESS, WET_ROUGHNESS, gloss))
        * F_Schlick(0.5 * length(daylight.to_light - view_dir));
    return diffuse + max(material.specular, 0.6 * gloss) * highlight * lighting.direct;
}

// Refraction displaces the bed as if the water were at most this deep, in metres.
const MAX_REFRACTION_DEPTH = 12.0;

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let footprint = footprint_of(in.position);
    let mapped = map_point_at(in.position.xz);
    let view_dir = normalize(in.position - view.eye);
    // Land beyond the map mirrors the map, so vectors that are sampled there are mirrored too.
    let unflipped = sample_slope(mapped.map_pos, footprint);
    let slope = Slope(unflipped.gradient * mapped.flip, unflipped.velocity * mapped.flip);
    var lighting = lighting_at(mapped, in.beam, terrain_shadow_at(in.position.xz, mapped.outside).visibility);
    if IS_SUBMERGED {
        lighting.direct *= caustics(in.position);
    }
    // Trees shade the ground: by shadow maps near the eye, and by their canopy cover further off.
    var forest = CanopySample();
    if HAS_PLANTS {
        forest = canopy_sample_at(mapped, in.position, footprint);
        let canopy_gaps = 1.0 - sqrt(forest.overhead);
        let lit = mix(1.0, plant_shadow_at(in.position, NO_SHADOW_BIAS, canopy_gaps, in.clip.xy), forest.drawn);
        let sky_factor = canopy_sky_factor(forest.overhead, canopy_adaptation());
        // In the trees' shadow, leaves still scatter some of the direct light down, and more of it under a denser
        // canopy.
        lighting.direct *= lit + (1.0 - lit) * LEAF_SCATTER * sky_factor * (1.0 + forest.overhead);
        lighting.sky_visibility *= sky_factor;
    }

    var wet = Wetness();
    if HAS_WATER {
        wet = wetness_at(in.position.xz, mapped.map_pos, footprint);
    }
    let coverage = water_coverage(wet, footprint);
    let flow = flow_of(wet, slope);
    var ripples = Ripples();
    // Under water, the ground's material is sampled where the refracted ray meets the bed.
    var bed_offset = vec3f(0.0);
    if HAS_WATER && coverage > 0.0 {
        ripples = ripples_at(in.position.xz, flow, footprint);
        bed_offset = coverage * refracted_path(view_dir, ripples.normal, min(flow.depth, MAX_REFRACTION_DEPTH));
    }

    var material = material_at(
        in.position + bed_offset,
        mapped.map_pos + bed_offset.xz * mapped.flip,
        slope.gradient,
        footprint,
        forest,
    );
    var cover = Cover();
    if HAS_ICE || HAS_LAVA {
        cover = cover_at(mapped.map_pos, footprint);
        material = with_cover(material, cover, in.position, slope.gradient, footprint);
    }
    var radiance = shade_ground(
        material,
        max(wet.dampness, coverage),
        wet.dampness * wet.dampness * (1.0 - coverage),
        view_dir,
        lighting,
    );
    if HAS_LAVA {
        // The glow, blurred over tens and hundreds of metres, lights the ground nearby.
        let nearby = cover_at(mapped.map_pos, 50.0).glow + cover_at(mapped.map_pos, 200.0).glow;
        radiance += lava_glow(cover, in.position, footprint)
            + material.albedo * FLAME_COLOR * nearby * nearby * mix(0.2, 3.0, darkness());
    }
    if HAS_FIRE {
        // Noise breaks the glow of the burning ground into patches.
        let embers = smoothstep(0.1, 0.7, pattern(GRAIN, in.position.xz, max(37.0, 150.0 * footprint), footprint).tone);
        let fire = emission_at(in.position.xz, footprint);
        radiance += material.albedo * firelight(in.position.xz)
            + FLAME_COLOR
                * (
                    fire.flames * fire.flames * (0.3 + embers)
                        + fire.embers * embers * vec3f(0.5, 0.25, 0.1) * mix(0.3, 1.0, darkness())
                );
    }
    if HAS_WATER && coverage > 0.0 {
        let reflection = trace_reflection(in.position, reflection_direction(view_dir, ripples), in.beam, footprint);
        radiance = mix(radiance, shade_water(view_dir, flow, ripples, radiance, reflection, lighting), coverage);
    }

    var color = tone_map_through(AerialPerspective(in.inscatter, in.transmittance), radiance);
    if IS_ANNOTATED {
        let height = in.position.y - max(wet.depth, 0.0);
        let height_per_pixel = length(vec2f(dpdx(height), dpdy(height)));
        color = select(
            color,
            annotated(color, mapped.map_pos, normal_from_gradient(slope.gradient), height, height_per_pixel),
            mapped.outside < 1e-3,
        );
    }
    let output = dithered(with_brush(color, in.position.xz, footprint), in.clip.xy);
    // The discard comes last, because no derivative may follow it.
    if IS_SUBMERGED && in.position.y > view.sea_level {
        discard;
    }
    return output;
}
