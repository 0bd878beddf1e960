// All that is behind the land, on one triangle: the sky, and below it a sea, a haze or a plain ground for the block.

#import render/screen
#import render/sky/bodies
#import render/vapour/volume
#import render/veil
#import render/water

// It goes on from the water at the map's nearest edge, and deepens.
fn open_sea(toward: vec3f, width: f32) -> vec3f {
    let range = min(max(view.eye.y - view.floor, 1e-6 * width) / max(-toward.y, 1e-5), 1e3 * width);
    let position = view.eye + range * toward;
    let footprint = footprint_of(position);
    let spot = spot_at(position.xz);
    let depth = max(sample_map(wetness, position.xz, footprint).x, 0.0) + 2e3 * spot.outside;
    let flow = Flow(depth, 0.0, vec2f(0.0), vec2f(0.0));
    let ripples = ripples_at(position.xz, flow, footprint);

    let beam = beam_at(view.floor);
    // Shadows stop at the map's edge, so those that reach it fade out.
    let lit = mix(saturate(shadows_at(position.xz, 0.0).x), 1.0, smoothstep(0.0, 0.15, spot.outside));
    let lighting = Lighting(beam * unclouded(position) * smoothstep(0.0, 1.0, lit), 1.0, vec3f(0.0));
    let root = textureSampleLevel(overview, linear, position.xz / map_extent(), 0.0).rgb;
    let bed = 0.6 * root * root * illumination(vec3f(0.0, 1.0, 0.0), lighting);
    let veil = veil_at(position, beam);
    let sea = shade_water(toward, flow, ripples, bed, on_dome(mirrored_sky, mirrored(toward, ripples)), lighting) * veil.through + veil.glow;
    return mix(sea, sky(toward), 0.7 * exp(60.0 * min(toward.y, 0.0)) * saturate(0.02 * range * view.air_scale));
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let toward = normalize(in.direction);
    let width = max(map_extent().x, map_extent().y);
    var radiance = sky(toward) + heavenly_bodies(toward, view.pixel_angle);
    if !HAS_HORIZON && !HAS_SEA {
        radiance = mix(0.25 * skylight.above + 0.004 * beam_at(view.floor), radiance, exp(7.0 * min(toward.y, 0.0)));
    }
    let foggy = view.eye + width * vec3f(toward.x, max(toward.y, 0.0), toward.z);
    radiance = mix(fog_color(toward, 0.6 * beam_at(view.eye.y)), radiance, through_fog(foggy));
    if HAS_SEA {
        radiance = mix(radiance, open_sea(toward, width), saturate(0.5 - toward.y / view.pixel_angle));
    }
    return dithered(display(radiance), in.clip.xy);
}
