// Aerial perspective: what fog and air, or sea water, do to light between a surface and the eye.
//
//     L_eye = L_surface·transmittance + inscatter

#import render/hdr
#import render/lighting
#import surface/terrain_analysis

override HAS_FOG: bool = true;

// The light that a medium adds along a view ray, and the fraction of the surface's light that it passes.
struct AerialPerspective {
    inscatter: vec3f,
    transmittance: vec3f,
}

// Composes a uniform medium, of this colour and transmittance, behind the medium `near`.
fn add_medium_behind(near: AerialPerspective, color: vec3f, transmittance: f32) -> AerialPerspective {
    return AerialPerspective(
        near.inscatter + near.transmittance * color * (1.0 - transmittance),
        near.transmittance * transmittance,
    );
}

// Returns a point's height over the nearby valley floors, in scale heights of the fog.
fn fog_height(position: vec3f) -> f32 {
    // At low detail, the land beyond the map takes the valley floor of the nearest edge.
    let map_pos = select(position.xz, map_point_at(position.xz).map_pos, IS_DETAILED);
    let valley_height = mix(view.min_height, view.max_height, terrain_analysis_at(map_pos).valley_floor);
    return max(position.y - valley_height, 0.0) / view.fog_scale_height;
}

// Returns the transmittance of exponential height fog from the eye to a point. The valley floor is taken to be straight
// between them.
fn fog_transmittance(position: vec3f) -> f32 {
    let ends = vec2f(fog_height(view.eye), fog_height(position));
    let climb = max(abs(ends.y - ends.x), 1e-2);
    // The density falls as exp(−height), and this is its exact mean over a height that changes linearly along the ray.
    return exp(
        -view.fog_extinction * distance(position, view.eye) * exp(-min(ends.x, ends.y)) * (1.0 - exp(-climb)) / climb,
    );
}

// Returns the radiance of thick fog, lit by the sky and by `direct` light with a forward lobe. The weights are chosen
// for looks.
fn fog_color(view_dir: vec3f, direct: vec3f) -> vec3f {
    return 0.7 * skylight.above
        + direct * (
            0.12 + 0.4 * max(daylight.to_light.y, 0.0) + 0.5 * exp(5.0 * (dot(view_dir, daylight.to_light) - 1.0))
        );
}

// Returns the irradiance on the level surface of the sea.
fn surface_irradiance() -> vec3f {
    return direct_light_at(view.sea_level) * max(daylight.to_light.y, 0.0) + skylight.above;
}

// Returns the aerial perspective to a point that `beam` lights. Fog lies low, so it is taken to be behind all the air.
// `beam` is the irradiance of the sun or the moon there.
fn aerial_perspective_at(position: vec3f, beam: vec3f) -> AerialPerspective {
    let range = max(distance(position, view.eye), 1e-9);
    let view_dir = (position - view.eye) / range;
    let outside = distance_outside(position.xz);
    if IS_SUBMERGED {
        let transmittance = exp(-WATER_EXTINCTION / view.water_clarity * range);
        return AerialPerspective(
            water_inscatter(view_dir, surface_irradiance()) * (1.0 - transmittance),
            transmittance,
        );
    }
    let shadows = terrain_shadow_at(position.xz, outside);
    // The lookup tables ignore shadows, so air in front of shadowed land would glare. There it takes 90% of its
    // inscatter from 90° aside, if that is dimmer. The effect is full where the shadow's top is over the land by 4% of
    // the range.
    var air = sample_aerial_lut(view_dir, range * view.air_km_per_metre);
    let aside = sample_aerial_lut(vec3f(-view_dir.z, view_dir.y, view_dir.x), range * view.air_km_per_metre).rgb;
    air = vec4f(mix(air.rgb, min(air.rgb, aside), 0.9 * saturate(shadows.depth * grid.cell.x / (0.04 * range))), air.a);
    // The table's alpha is the optical depth of green. The air's extinction 0.5 km up scales it to red and blue.
    let extinction = medium_at(daylight.altitude + 0.5).extinction;
    var aerial = AerialPerspective(air.rgb, exp(-air.a * extinction / extinction.g));

    if HAS_FOG {
        // Fog gets less of a low light where the terrain shadows it, which is tested two scale heights over the ground.
        let lit = mix(
            saturate(0.1 + 2.0 * daylight.to_light.y),
            1.0,
            light_visibility_above(shadows, 2.0 * view.fog_scale_height),
        );
        aerial = add_medium_behind(aerial, fog_color(view_dir, beam * lit), fog_transmittance(position));
    }
    // The land beyond the map fades into the sky before it ends, `HORIZON` map widths out.
    if HAS_HORIZON {
        let horizon_fade = 1.0 - smoothstep(0.2 * HORIZON, HORIZON, outside);
        return AerialPerspective(
            mix(sky_radiance(view_dir), aerial.inscatter, horizon_fade),
            aerial.transmittance * horizon_fade,
        );
    }
    return aerial;
}

// Applies aerial perspective to a surface's radiance.
fn seen_through(aerial: AerialPerspective, radiance: vec3f) -> vec3f {
    return radiance * aerial.transmittance + aerial.inscatter;
}
