// Draws everything behind the terrain on one fullscreen triangle: the sky and, below the horizon, an open sea, haze, or
// the plain floor under a cut block.

#import render/aerial_perspective
#import render/clouds/volume
#import render/fullscreen
#import render/sky/bodies
#import render/whitewater

// Metres of depth that the open sea gains for each map width beyond the edge.
const SEA_DEEPENING = 2e3;

// Returns the radiance of the sea around the map, which continues the water at the nearest edge and deepens outward.
// `width` is the map's longer side in metres.
fn open_sea(view_dir: vec3f, width: f32) -> vec3f {
    let range = min(max(view.eye.y - view.floor_height, 1e-6 * width) / max(-view_dir.y, 1e-5), 1e3 * width);
    let position = view.eye + range * view_dir;
    let footprint = footprint_of(position);
    let mapped = map_point_at(position.xz);
    let depth = max(sample_wetness(position.xz, footprint).depth, 0.0) + SEA_DEEPENING * mapped.outside;
    // The open sea has no sediment, no current and no slope.
    let flow = SurfaceFlow(depth, 0.0, vec2f(0.0), vec2f(0.0));
    var ripples = ripples_at(position.xz, flow, footprint);
    if HAS_WAVES {
        ripples = with_waves(ripples, position.xz, mapped, depth, footprint);
    }

    let beam = direct_light_at(view.floor_height);
    // The shadow map ends at the map's edge, so shadows that reach the edge fade out.
    let visibility = saturate(terrain_shadow_at(position.xz, ON_MAP).visibility);
    let lit = mix(visibility, 1.0, smoothstep(0.0, 0.15, mapped.outside));
    let lighting = Lighting(beam * cloud_transmittance(position) * smoothstep(0.0, 1.0, lit), 1.0, vec3f(0.0));
    // The bed takes the colour of the map's nearest edge. The 0.6 darkens it as wet ground.
    let sqrt_albedo = textureSampleLevel(overview, linear, position.xz / map_extent(), 0.0).rgb;
    let bed = 0.6 * sqrt_albedo * sqrt_albedo * irradiance(vec3f(0.0, 1.0, 0.0), lighting);
    let aerial = aerial_perspective_at(position, beam);
    let sea = shade_water(
        view_dir,
        flow,
        ripples,
        bed,
        sample_sky_view(reflected_sky_lut, reflection_direction(view_dir, ripples)),
        lighting,
    ) * aerial.transmittance
        + aerial.inscatter;
    // Distant sea blends up to 70% into the sky over the last degree or so under the horizon, which softens that line.
    return mix(
        sea,
        sky_radiance(view_dir),
        0.7 * exp(60.0 * min(view_dir.y, 0.0)) * saturate(0.02 * range * view.air_km_per_metre),
    );
}

@fragment
fn fragment(in: FullscreenVertex) -> @location(0) vec4f {
    let view_dir = normalize(in.direction);
    let width = max(map_extent().x, map_extent().y);
    var radiance = sky_radiance(view_dir) + celestial_bodies(view_dir, view.pixel_angle);
    // Under a cut block, the sky fades below the horizon into a plain, dimly lit floor.
    if !HAS_HORIZON && !HAS_SEA {
        radiance = mix(
            0.25 * skylight.above + 0.004 * direct_light_at(view.floor_height),
            radiance,
            exp(7.0 * min(view_dir.y, 0.0)),
        );
    }
    // The backdrop is seen through one map's width of fog.
    let foggy = view.eye + width * vec3f(view_dir.x, max(view_dir.y, 0.0), view_dir.z);
    radiance = mix(fog_color(view_dir, 0.6 * direct_light_at(view.eye.y)), radiance, fog_transmittance(foggy));
    if HAS_SEA {
        radiance = mix(radiance, open_sea(view_dir, width), saturate(0.5 - view_dir.y / view.pixel_angle));
    }
    return object_texel(radiance);
}
