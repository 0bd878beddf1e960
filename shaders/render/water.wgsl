// Water shading. The radiance of the surface is
//
//     L = (1 − F)·[T·L_bed + (1 − T)·C·E] + F·L_reflected + specular,    T = exp(−d·(a + k·s))
//
// where F is the Fresnel reflectance, d the light's path in metres down to the bed and back, a the absorption, s the
// sediment load with its extinction k, C the colour of deep water and E the irradiance. Foam is blended over that.
// Normals come from flow-mapped ripples and from wind waves, and do not displace the mesh. Reflections here march
// the heightfield, so they show terrain, tree lines and sky. `render/ground/water` adds the plants on the screen.

#import render/flow
#import render/heightfield
#import render/lighting
#import render/patterns
#import render/vegetation/canopy
#import render/waves

// The absorption of clear water, per metre of the light's path.
const ABSORPTION = vec3f(0.5, 0.13, 0.1);
// The diffuse reflectances of deep, shallow and muddy water.
const DEEP_COLOR = vec3f(0.003, 0.018, 0.045);
const SHALLOW_COLOR = vec3f(0.012, 0.058, 0.062);
const SILT_COLOR = vec3f(0.125, 0.092, 0.045);
// On a map narrower than this, in metres, water absorbs more, like dyed water in a flume, or it could not be seen.
const SMALLEST_CLEAR_MAP = 120.0;
// The refractive index of air over that of water.
const AIR_TO_WATER_IOR = 1.0 / 1.333;
const REFLECTION_STEPS = 32;
// Refraction displaces the bed as if the water were at most this deep, in metres.
const MAX_REFRACTION_DEPTH = 12.0;

// The sky-view lookup table, with the clouds if there are any.
@group(0) @binding(auto) var reflected_sky_lut: texture_2d<f32>;

// The water's surface detail at a point.
struct Ripples {
    normal: vec3f,
    // The spread of the slopes that are too small for a pixel to resolve.
    roughness: f32,
    foam: f32,
}

const NO_SEDIMENT = 0.0;

// Returns the diffuse reflectance of opaque water, for a depth in metres and a sediment load from 0 to 1. The colours
// and the curves between them are chosen for looks.
fn water_color(depth: f32, load: f32) -> vec3f {
    return mix(
        mix(DEEP_COLOR, SHALLOW_COLOR, exp(-0.12 * depth)),
        SILT_COLOR,
        1.2 * load / (load + 0.3) * smoothstep(0.0, 0.25, load),
    );
}

// Samples the wave pattern as a flow map: two advected copies cross-fade, so that neither is stretched far. `size` is
// the pattern's tile and `footprint` the pixel's width, both in metres.
fn flow_mapped_waves(map_pos: vec2f, velocity: vec2f, size: f32, footprint: f32) -> Pattern {
    // Each copy restarts after this many seconds, at the moment when its weight is 0. Larger waves last longer.
    let seconds = 0.45 * sqrt(size);
    let phase = fract(view.time / seconds + vec2f(0.0, 0.5)) - 0.5;
    let weights = 1.0 - 2.0 * abs(phase);
    let first = pattern(WAVES, map_pos - velocity * seconds * phase.x, size, footprint);
    // The second copy is transposed, so that the two do not look alike.
    var second = pattern(WAVES, map_pos.yx - velocity.yx * seconds * phase.y, size, footprint);
    second.slope = second.slope.yx;
    let sum = add_patterns(scaled_pattern(first, weights.x), scaled_pattern(second, weights.y));
    // Dividing by the weights' length keeps the contrast of the two unrelated copies steady through the fade.
    return scaled_pattern(sum, 1.0 / length(weights));
}

// Returns the slopes of waves that run with the wind, turned by the angle whose tangent is `veer`. `size` is the
// pattern's tile in metres. Their speed grows as its square root, as it does with wavelength in deep water.
fn wind_waves(map_pos: vec2f, veer: f32, size: f32, footprint: f32) -> vec2f {
    let direction = normalize(view.wind_direction + veer * vec2f(-view.wind_direction.y, view.wind_direction.x));
    return pattern_along(WAVES, map_pos - direction * 0.4 * sqrt(size) * view.time, direction, size, footprint).slope;
}

// The slope of ripples on the fastest current, and the speed in m/s at which they have half of it.
const MAX_RIPPLE_SLOPE = 0.28;
const RIPPLE_HALF_SPEED = 2.0;
// The slope of wind waves in a wind of 1 m/s. It grows as the square root of the wind's speed.
const WIND_WAVE_SLOPE = 0.035;
// The GGX roughness of calm water.
const MIN_WATER_ROUGHNESS = 0.025;

// Returns the normal, roughness and foam of the water at a point, for a pixel that covers `footprint` metres. The
// weights of the layers of waves are chosen for looks.
fn ripples_at(map_pos: vec2f, flow: SurfaceFlow, footprint: f32) -> Ripples {
    let speed = length(flow.velocity);
    // Each layer of waves has its own tile size, from 6 m to 370 m. The sizes are unrelated, so their repeats do not
    // align.
    var current = scaled_pattern(flow_mapped_waves(map_pos, flow.velocity, 47.0, footprint), 0.8);
    // Gusts come in patches that drift with the wind.
    let gusts =
        pattern(GRAIN, map_pos - view.wind_direction * view.wind_speed * view.time, 13000.0, max(footprint, 50.0));
    let breeze = WIND_WAVE_SLOPE * sqrt(view.wind_speed) * saturate(0.75 + 1.1 * gusts.height);
    // Long wind waves need a wide stretch of open water (fetch), for which the depth stands in.
    let fetch = smoothstep(1.0, 25.0, flow.depth);
    var swell = (0.3 + fetch) * wind_waves(map_pos + 50.0 * height_and_tone(gusts), 0.3, 53.0, footprint);
    // At low detail the sea's own waves stand for the long ones.
    if IS_DETAILED || !HAS_WAVES {
        swell += 0.8 * fetch * wind_waves(map_pos + 160.0 * height_and_tone(gusts).yx, -0.2, 370.0, footprint);
    }
    if IS_DETAILED {
        let fine = scaled_pattern(flow_mapped_waves(map_pos, flow.velocity, 6.0, footprint), 0.7);
        let broad = scaled_pattern(flow_mapped_waves(map_pos, flow.velocity, 310.0, footprint), saturate(footprint));
        current = add_patterns(current, add_patterns(fine, broad));
        swell += 0.8 * wind_waves(map_pos, -0.4, 7.0, footprint);
    }

    // Shallow water follows its bed when it is fast, and lies level when it is slow. Long waves are gentle, so their
    // slopes are exaggerated.
    let slope =
        flow.gradient * mix(0.6 * smoothstep(0.3, 1.5, froude_number(flow)), 1.6, deep_water_factor(flow.depth - 0.8));
    let ripple_slope = MAX_RIPPLE_SLOPE * speed / (speed + RIPPLE_HALF_SPEED);
    let tilt = slope + ripple_slope * current.slope + 1.6 * breeze * swell;
    // The wider the pixel, the more of the waves' slope is filtered out of the normal, so it becomes roughness instead.
    let unresolved_slope = (0.5 * ripple_slope + breeze * (0.4 + fetch)) * saturate(0.45 + 0.1 * log2(footprint));

    let whitewater = whitewater_of(flow);
    // Foam shows where the wave pattern is brightest, and spreads from there as the whitewater gets stronger.
    let lace = 0.5 + 0.8 * current.tone + 0.35 * current.height;
    let softness = mix(0.12, 0.6, saturate(sqrt(0.5 * footprint)));
    return Ripples(
        normal_from_gradient(tilt),
        MIN_WATER_ROUGHNESS + unresolved_slope,
        saturate(3.0 * whitewater) * smoothstep(-softness, softness, lace + 0.75 * whitewater - 1.1),
    );
}

// Returns the offset from the surface to the point of the bed that is seen through it, `depth` metres down. A ray that
// runs almost level is cut short.
fn refracted_path(view_dir: vec3f, normal: vec3f, depth: f32) -> vec3f {
    let refracted = refract(view_dir, normal, AIR_TO_WATER_IOR);
    return refracted * depth / max(-refracted.y, 0.3);
}

// Returns the radiance along a reflected ray: the terrain that it hits, or else the sky. Steps lengthen until the ray
// is above the highest ground, or has gone the length of the map's diagonal. `beam` is the irradiance of the sun or the
// moon, and `footprint` is the pixel's width in metres.
fn trace_reflection(position: vec3f, ray: vec3f, beam: vec3f, footprint: f32) -> vec3f {
    let above = sample_sky_view(reflected_sky_lut, ray);
    if !IS_DETAILED {
        return above;
    }
    let reach = clamp((view.max_height - position.y) / ray.y, footprint, length(map_extent()));
    // The distance along the ray and its height over the surface, at this step and at the one before. The ray is lifted
    // by 2% of a cell, so that it does not hit the water that it leaves.
    var travelled = 0.0;
    var last_travelled = 0.0;
    var clearance = 0.02 * grid.cell.x;
    var last_clearance = clearance;
    var is_hit = false;
    for (var step = 1; step <= REFLECTION_STEPS && !is_hit; step++) {
        let fraction = f32(step) / f32(REFLECTION_STEPS);
        last_travelled = travelled;
        last_clearance = clearance;
        travelled = reach * fraction * fraction * (0.2 + 0.8 * fraction) + 0.2 * f32(step) * footprint;
        let point = position + travelled * ray;
        let mapped = map_point_at(point.xz);
        clearance = point.y + 0.02 * grid.cell.x - bilinear_height(mapped.map_pos)
            - select(0.0, tree_line_height(mapped.map_pos), HAS_PLANTS);
        is_hit = clearance < 0.0 && (HAS_HORIZON || mapped.outside == 0.0);
    }
    // The hit is where the clearance crosses zero between the last two steps.
    let range = mix(last_travelled, travelled, saturate(last_clearance / max(last_clearance - clearance, 1e-6)));
    let hit = position.xz + range * ray.xz;
    let mapped = map_point_at(hit);
    let sqrt_albedo = textureSampleLevel(overview, linear, mapped.map_pos / map_extent(), 0.0).rgb;
    let normal = normal_from_gradient(sample_slope(mapped.map_pos, 0.01 * range).gradient * mapped.flip);
    let lighting = lighting_at(mapped, beam, terrain_shadow_at(hit, mapped.outside).visibility);
    var land = sqrt_albedo * sqrt_albedo * irradiance(normal, lighting);
    if HAS_PLANTS {
        let beyond = map_point_at(position.xz + travelled * ray.xz).map_pos;
        // The reflected canopy is blurred over 6 m. It is lit as a slope that faces the ray, and darkened for its own
        // shade.
        let forest = 0.4 * canopy_at(beyond, 6.0).color * irradiance(normalize(vec3f(-ray.x, 1.0, -ray.z)), lighting);
        land = mix(land, forest, smoothstep(0.5, 3.0, tree_line_height(beyond)));
    }
    let air = sample_aerial_lut(ray, range * view.air_km_per_metre);
    return select(above, land * exp(-air.a) + air.rgb, is_hit);
}

// Returns the direction of the reflected ray, which always points above the horizon.
fn reflection_direction(view_dir: vec3f, ripples: Ripples) -> vec3f {
    let ray = reflect(view_dir, ripples.normal);
    // Rough water shows mostly the facets that tilt toward the eye, and those reflect higher things.
    return normalize(
        vec3f(ray.x, length(vec3f(ray.y, 1.2 * ripples.normal.xz)) + max(ripples.roughness - 0.03, 0.0) + 1e-3, ray.z),
    );
}

// Scales a depth by the water's clarity and the map's size, to the depth that would look the same at a clarity of 1 on
// a map wider than `SMALLEST_CLEAR_MAP`.
fn apparent_depth(depth: f32) -> f32 {
    return depth * max(SMALLEST_CLEAR_MAP / max(map_extent().x, map_extent().y), 1.0) / view.water_clarity;
}

// The extinction per metre of water at its full sediment load.
const SEDIMENT_EXTINCTION = 8.0;
// The opacity of the densest foam.
const FOAM_OPACITY = 0.9;

// Returns the radiance of the water's surface. `bed` is the radiance of the bed, and `reflection` is the radiance along
// the reflected ray.
fn shade_water(
    view_dir: vec3f,
    flow: SurfaceFlow,
    ripples: Ripples,
    bed: vec3f,
    reflection: vec3f,
    lighting: Lighting,
) -> vec3f {
    let lit = irradiance(normalize(ripples.normal + vec3f(0.0, 1.0, 0.0)), lighting);
    let depth = apparent_depth(flow.depth);
    // Light comes down through about 1.2 depths of water, and goes back up along the refracted view ray.
    let path = 1.2 * depth + length(refracted_path(view_dir, ripples.normal, depth));
    let body =
        mix(water_color(depth, flow.load) * lit, bed, exp(-path * (ABSORPTION + SEDIMENT_EXTINCTION * flow.load)));

    // Roughness is added to the cosine, because rough water reflects less at grazing angles.
    let reflectance = F_Schlick(abs(dot(view_dir, ripples.normal)) + ripples.roughness);
    let specular =
        specular_GGX(ripples.normal, view_dir, ripples.roughness)
            * F_Schlick(0.5 * length(daylight.to_light - view_dir));
    // An extra 3% of reflection keeps water visible from above, and the highlight is compressed to at most 2.5 times
    // the direct light. Both are chosen for looks.
    let surface = mix(body, reflection, reflectance + 0.03) + specular / (1.0 + 0.4 * specular) * lighting.direct;
    return mix(surface, foam_color(flow.load) * lit, FOAM_OPACITY * ripples.foam);
}
