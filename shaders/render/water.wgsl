// The look of water: its ripples, what its depth absorbs, what its sediment scatters, and what it reflects.

#import render/flora/canopy
#import render/flow
#import render/lighting
#import render/patterns
#import render/relief

// For each metre that light travels.
const ABSORPTION = vec3f(0.5, 0.13, 0.1);
const DEEP_COLOR = vec3f(0.003, 0.018, 0.045);
const SHALLOW_COLOR = vec3f(0.012, 0.058, 0.062);
const SILT_COLOR = vec3f(0.125, 0.092, 0.045);
// In metres. On a smaller map water is dyed, as in a laboratory tank, or it could not be seen.
const SMALLEST_CLEAR_MAP = 120.0;
const REFRACTION = 1.0 / 1.333;
const REFLECTION_STEPS = 32;

// `dome`, with the clouds if there are any.
@group(0) @binding(auto) var mirrored_sky: texture_2d<f32>;

struct Ripples {
    normal: vec3f,
    // The spread of the slopes that are too small for a pixel.
    roughness: f32,
    foam: f32,
}

// What water of this depth and load of sediment sends back when nothing shows through.
fn water_color(depth: f32, load: f32) -> vec3f {
    return mix(mix(DEEP_COLOR, SHALLOW_COLOR, exp(-0.12 * depth)), SILT_COLOR, 1.2 * load / (load + 0.3) * smoothstep(0.0, 0.25, load));
}

// A pattern that travels with the flow. Two copies fade in turn, so that neither is stretched far.
fn carried(metres: vec2f, velocity: vec2f, size: f32, footprint: f32) -> vec4f {
    let seconds = 0.45 * sqrt(size);
    let phase = fract(view.time / seconds + vec2f(0.0, 0.5)) - 0.5;
    let shares = 1.0 - 2.0 * abs(phase);
    let first = pattern(WAVES, metres - velocity * seconds * phase.x, size, footprint);
    let second = pattern(WAVES, metres.yx - velocity.yx * seconds * phase.y, size, footprint).xzyw;
    return (shares.x * first + shares.y * second) / length(shares);
}

// Waves that run with the wind, each at the speed of its length on deep water.
fn blown(metres: vec2f, veer: f32, size: f32, footprint: f32) -> vec2f {
    let way = normalize(view.wind.xy + veer * vec2f(-view.wind.y, view.wind.x));
    return pattern_along(WAVES, metres - way * 0.4 * sqrt(size) * view.time, way, size, footprint).yz;
}

fn ripples_at(metres: vec2f, flow: Flow, footprint: f32) -> Ripples {
    let speed = length(flow.velocity);
    var current = 0.8 * carried(metres, flow.velocity, 47.0, footprint);
    // Only deep water is wide enough for the wind to raise long waves, and gusts come in patches.
    let gusts = pattern(GRAIN, metres - view.wind.xy * view.wind.z * view.time, 13000.0, max(footprint, 50.0));
    let breeze = 0.035 * sqrt(view.wind.z) * saturate(0.75 + 1.1 * gusts.x);
    let open = smoothstep(1.0, 25.0, flow.depth);
    var swell = (0.3 + open) * blown(metres + 50.0 * gusts.xw, 0.3, 53.0, footprint) + 0.8 * open * blown(metres + 160.0 * gusts.wx, -0.2, 370.0, footprint);
    if IS_DETAILED {
        current += 0.7 * carried(metres, flow.velocity, 6.0, footprint) + saturate(footprint) * carried(metres, flow.velocity, 310.0, footprint);
        swell += 0.8 * blown(metres, -0.4, 7.0, footprint);
    }

    // Shallow water follows its bed when it is fast, and lies level when it is slow.
    // Long waves are gentle, so their slopes are drawn steeper.
    let slope = flow.gradient * mix(0.6 * smoothstep(0.3, 1.5, froude_of(flow)), 1.6, hides_bed(flow.depth - 0.8));
    let stirred = 0.28 * speed / (speed + 2.0);
    let tilt = slope + stirred * current.yz + 1.6 * breeze * swell;
    let unseen = (0.5 * stirred + breeze * (0.4 + open)) * saturate(0.45 + 0.1 * log2(footprint));

    let churn = churn_of(flow);
    let lace = 0.5 + 0.8 * current.w + 0.35 * current.x;
    let softness = mix(0.3, 0.6, saturate(0.5 * footprint));
    return Ripples(upward(tilt), 0.025 + unseen, saturate(3.0 * churn) * smoothstep(-softness, softness, lace + 0.75 * churn - 1.1));
}

// From the surface to the point of the bed that is seen through it.
fn to_bed(toward: vec3f, normal: vec3f, depth: f32) -> vec3f {
    let bent = refract(toward, normal, REFRACTION);
    return bent * depth / max(-bent.y, 0.3);
}

// The land that a ray meets, or else the sky. Its steps lengthen, until it is over the highest ground.
fn reflected(position: vec3f, ray: vec3f, beam: vec3f, footprint: f32) -> vec3f {
    let above = on_dome(mirrored_sky, ray);
    if !IS_DETAILED {
        return above;
    }
    let reach = clamp((view.heights.y - position.y) / ray.y, footprint, length(map_extent()));
    var run = vec2f(0.0);
    var clearance = vec2f(0.02 * grid.cell.x);
    var is_hit = false;
    for (var step = 1; step <= REFLECTION_STEPS && !is_hit; step++) {
        let share = f32(step) / f32(REFLECTION_STEPS);
        run = vec2f(run.y, reach * share * share * (0.2 + 0.8 * share) + 0.2 * f32(step) * footprint);
        let point = position + run.y * ray;
        let spot = spot_at(point.xz);
        clearance = vec2f(clearance.y, point.y + 0.02 * grid.cell.x - rough_height(spot.metres) - select(0.0, wall_of_trees(spot.metres), HAS_PLANTS));
        is_hit = clearance.y < 0.0 && (HAS_HORIZON || spot.outside == 0.0);
    }
    let range = mix(run.x, run.y, saturate(clearance.x / max(clearance.x - clearance.y, 1e-6)));
    let met = position.xz + range * ray.xz;
    let spot = spot_at(met);
    let root = textureSampleLevel(overview, linear, spot.metres / map_extent(), 0.0).rgb;
    let normal = upward(sample_map(slopes, spot.metres, 0.01 * range).xy * spot.flip);
    let lighting = lighting_at(spot, beam, shadows_at(met, spot.outside).x);
    var land = root * root * illumination(normal, lighting);
    if HAS_PLANTS {
        let beyond = spot_at(position.xz + run.y * ray.xz).metres;
        let wood = 0.4 * canopy_at(beyond, 6.0).rgb * illumination(normalize(vec3f(-ray.x, 1.0, -ray.z)), lighting);
        land = mix(land, wood, smoothstep(0.5, 3.0, wall_of_trees(beyond)));
    }
    let air = aerial_at(ray, range * view.air_scale);
    return select(above, land * exp(-air.a) + air.rgb, is_hit);
}

fn mirrored(toward: vec3f, ripples: Ripples) -> vec3f {
    let ray = reflect(toward, ripples.normal);
    // Rough water shows the faces that lean toward the eye, and they mirror higher things.
    return normalize(vec3f(ray.x, length(vec3f(ray.y, 1.2 * ripples.normal.xz)) + max(ripples.roughness - 0.03, 0.0) + 1e-3, ray.z));
}

// The depth of a mountain lake's water that would look the same.
fn dyed(depth: f32) -> f32 {
    return depth * max(SMALLEST_CLEAR_MAP / max(map_extent().x, map_extent().y), 1.0) / view.clarity;
}

// `bed` is the light that leaves the bed, and `scenery` is what lies along the mirrored ray.
fn shade_water(toward: vec3f, flow: Flow, ripples: Ripples, bed: vec3f, scenery: vec3f, lighting: Lighting) -> vec3f {
    let lit = illumination(normalize(ripples.normal + vec3f(0.0, 1.0, 0.0)), lighting);
    let depth = dyed(flow.depth);
    let path = 1.2 * depth + length(to_bed(toward, ripples.normal, depth));
    let body = mix(water_color(depth, flow.load) * lit, bed, exp(-path * (ABSORPTION + 8.0 * flow.load)));

    let share = fresnel(abs(dot(toward, ripples.normal)) + ripples.roughness);
    let sparkle = glint(ripples.normal, toward, ripples.roughness) * fresnel(0.5 * length(daylight.light - toward));
    let surface = mix(body, scenery, share + 0.03) + sparkle / (1.0 + 0.4 * sparkle) * lighting.direct;
    return mix(surface, foam_color(flow.load) * lit, 0.9 * ripples.foam);
}
