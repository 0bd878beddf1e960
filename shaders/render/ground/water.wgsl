// The water's own pass. It refracts the lit bed, and reflects what stands on the screen, or else the land and the sky.

#import noise/interleaved_gradient
#import render/clouds/volume
#import render/ground/pixel
#import render/hdr
#import render/seasons
#import render/whitewater

// As `render/ground/light` writes it.
@group(0) @binding(auto) var ground_radiance: texture_2d<f32>;
// The HDR target, with all that is opaque in it but the ground.
@group(0) @binding(auto) var radiance: texture_2d<f32>;

const SCREEN_REFLECTION_STEPS = 24;
// A reflected ray is followed on the screen until it is this many metres over the water, and so over most trees.
const SCREEN_REFLECTION_HEIGHT = 70.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return masked_triangle(index, WET_GROUND);
}

// Returns the radiance of the object that a reflected ray hits on the screen (rgb), and how far to trust it (a). The
// ray is marched in even steps across the screen, along which the reciprocal of its depth is linear.
fn reflected_object(position: vec3f, ray: vec3f, noise: f32) -> vec4f {
    let size = vec2f(textureDimensions(depths));
    let start = project(position);
    // A ray that comes toward the eye is cut off halfway there.
    let reach = min(SCREEN_REFLECTION_HEIGHT / ray.y, 0.5 * start.w / max(-dot(ray, view.forward), 1e-6));
    let end = project(position + reach * ray);
    let first = vec3f(clip_to_pixel(start), 1.0 / start.w);
    var span = vec3f(clip_to_pixel(end), 1.0 / end.w) - first;
    // The ray ends at the screen's top or bottom.
    span *= min(select(first.y, size.y - first.y, span.y > 0.0) / max(abs(span.y), 1e-3), 1.0);

    var last_depth = start.w;
    var hit = vec2f(-1.0);
    for (var step = 0; step < SCREEN_REFLECTION_STEPS && hit.y < 0.0; step++) {
        let point = first + span * (f32(step) + noise) / f32(SCREEN_REFLECTION_STEPS);
        let depth = 1.0 / point.z;
        let behind = depth - view_depth_at(vec2i(point.xy));
        // The surface must lie within this step, or no further before it than a plant of this height is thick.
        let height = ray.y * reach * saturate((depth - start.w) / (end.w - start.w + 1e-6));
        if behind > 0.0 && behind < min(abs(depth - last_depth) + 0.3 * height + 0.01 * depth, depth - start.w) {
            hit = point.xy;
        }
        last_depth = depth;
    }
    let texel = textureLoad(radiance, clamp(vec2i(hit), vec2i(0), vec2i(size) - 1), 0);
    let inset = min(hit, size - hit);
    return vec4f(texel.rgb, f32(texel.a == OBJECT_ALPHA) * saturate(2.0 * min(inset.x, inset.y) / screen_reach()));
}

// Returns the radiance of the bed as ripples displace it, or undisplaced if that pixel is not under water.
fn refracted_bed(pixel: vec2i, ground: GroundPixel, displacement: vec3f) -> vec3f {
    let shift = clip_to_pixel(project(ground.position + displacement)) - clip_to_pixel(project(ground.position));
    let limited = clamp(shift, vec2f(-screen_reach()), vec2f(screen_reach()));
    let other = clamp(pixel + vec2i(round(limited)), vec2i(0), vec2i(textureDimensions(depths)) - 1);
    let is_wet = water_coverage(unpack_wetness(textureLoad(pixel_wetness, other, 0)), ground.footprint) > 0.5;
    return textureLoad(ground_radiance, select(pixel, other, is_wet), 0).rgb;
}

// Stills the ripples where the water is under ice, and whitens that with drifted snow as the frost hardens.
fn frozen(ripples: Ripples, ground: GroundPixel, flow: SurfaceFlow) -> Ripples {
    let broad = pattern(GRAIN, ground.position.xz, 1700.0, ground.footprint);
    let near = pattern(GRAIN, ground.position.xz, 130.0, ground.footprint);
    let ice = ice_cover(ground.position.y, flow.depth, length(flow.velocity), broad.height + 0.3 * near.height);
    let frost = -daily_temperature(ground.position.y, FREEZING_LAG);
    // The wind always sweeps some of the ice bare.
    let snow = mix(0.25, 1.0, smoothstep(1.0, 5.5, min(frost, 4.5) + 3.5 * broad.tone + 2.5 * near.tone));
    return Ripples(
        normalize(mix(ripples.normal, normal_from_gradient(0.012 * near.slope), ice)),
        mix(ripples.roughness, 0.08, ice),
        mix(ripples.foam, snow, ice),
    );
}

// Returns the water's radiance times its coverage of the pixel (rgb), and the share of the pixel that is left (a).
@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    let ground = ground_pixel_at(pixel);
    let footprint = ground.footprint;
    let mapped = map_point_at(ground.position.xz);
    let view_dir = normalize(ground.position - view.eye);
    let wet = unpack_wetness(textureLoad(pixel_wetness, pixel, 0));
    let coverage = water_coverage(wet, footprint);
    // Land beyond the map may be mirrored, and then so are the vectors that are sampled there. They also die down, or
    // each patch of the horizon would show a piece of the map's breaking wave.
    let turn = mapped.flip * (1.0 - saturate(8.0 * mapped.outside));
    let slope = sample_slope(mapped.map_pos, footprint);
    let flow = flow_of(wet, Slope(slope.gradient * turn, slope.velocity * turn));
    var ripples = ripples_at(ground.position.xz, flow, footprint);
    if HAS_WAVES {
        ripples = with_waves(ripples, ground.position.xz, mapped, flow.depth, footprint);
    }
    if IS_DETAILED {
        ripples = with_falls(ripples, ground.position, flow, footprint);
    }
    // The sea does not freeze around an island, or if it has waves.
    if HAS_SEASONS && !((HAS_SEA || HAS_WAVES) && ground.position.y < view.sea_level + 1.0 + waves.height) {
        ripples = frozen(ripples, ground, flow);
    }

    let beam = direct_light_at(ground.position.y) * cloud_transmittance(ground.position);
    let ray = reflection_direction(view_dir, ripples);
    // From the trough of a wave, or where blending lowers the horizon, the ray would hit the map's surface at once.
    var start_height = ground.position.y;
    if HAS_WAVES || HAS_HORIZON {
        start_height = max(start_height, bilinear_height(mapped.map_pos));
    }
    var reflection = trace_reflection(vec3f(ground.position.x, start_height, ground.position.z), ray, beam, footprint);
    if IS_DETAILED && (HAS_PLANTS || HAS_DEBRIS) && !IS_MAP {
        let object = reflected_object(ground.position, ray, interleaved_gradient_noise(clip.xy + view.dither_offset));
        reflection = mix(reflection, object.rgb, object.a);
    }

    var lighting = lighting_at(mapped, beam, 1.0);
    lighting.direct *= textureLoad(ground_radiance, pixel, 0).a;
    if HAS_PLANTS {
        let overhead = canopy_sample_at(mapped, ground.position, footprint).overhead;
        lighting.sky_visibility *= canopy_sky_factor(overhead, canopy_adaptation());
    }
    let depth = coverage * min(flow.depth, MAX_REFRACTION_DEPTH);
    let displacement =
        refracted_path(view_dir, ripples.normal, depth) - refracted_path(view_dir, vec3f(0.0, 1.0, 0.0), depth);
    let water = shade_water(view_dir, flow, ripples, refracted_bed(pixel, ground, displacement), reflection, lighting);
    return vec4f(coverage * min(water, vec3f(MAX_RADIANCE)), 1.0 - coverage);
}
