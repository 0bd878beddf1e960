// The light that the clouds send along a ray.

#import render/lighting
#import render/vapour/volume

const FARTHEST_CLOUD = 42000.0;
const MOST_STEPS = 400;
// Thinner vapour is never cloud, and the billows eat this much more of it.
const THINNEST = 0.04;
const EROSION = 0.62;

@group(0) @binding(auto) var billows: texture_3d<f32>;

// Henyey and Greenstein's, where 1 is even.
fn phase(cosine: f32, forward: f32) -> f32 {
    let spread = 1.0 + forward * forward - 2.0 * forward * cosine;
    return (1.0 - forward * forward) / (spread * sqrt(spread));
}

// From above, a cut block keeps only its own clouds. The rest would bury it.
fn over_block(position: vec3f) -> f32 {
    let beyond = length(max(abs(position.xz - 0.5 * map_extent()) - 0.5 * map_extent(), vec2f(0.0)));
    return 1.0 - cloudscape.trim * smoothstep(0.0, 0.6 * cloudscape.tile, beyond);
}

// From 0 to 1. Fine billows fade before they are smaller than a step.
fn density_at(position: vec3f, stride: f32) -> f32 {
    let downwind = dot(position.xz, cloudscape.along) * (1.0 - 1.0 / cloudscape.stretch) * cloudscape.along;
    let place = (position - vec3f(downwind.x, 0.0, downwind.y)) / cloudscape.tile - cloudscape.rolled;
    let broad = textureSampleLevel(billows, tiling, place, 0.0);
    let fine = mix(textureSampleLevel(billows, tiling, 4.0 * place.zxy + 0.3 * broad.xyz, 0.0).a, 0.45, smoothstep(0.05, 0.25, stride / cloudscape.tile));
    let level = cloud_level(position.y);
    let bent = position + (broad.xyz - 0.5) * vec3f(0.22, 0.1, 0.22) * cloudscape.tile;
    let moist = cloud_sample(vapour, bent) * over_block(position) * smoothstep(0.0, 0.09, level) * (1.0 - smoothstep(0.88, 1.0, level));
    // Tops are crisp, and bases are ragged.
    let eaten = moist - THINNEST - EROSION * (0.62 * broad.a + 0.38 * fine);
    return smoothstep(0.0, mix(0.3, 0.07, saturate(4.0 * level)) * cloudscape.stretch, eaten);
}

// More light gets through where an overcast is thinner.
fn mottled_at(position: vec3f) -> f32 {
    let broad = textureSampleLevel(billows, tiling, 0.25 * position / cloudscape.tile - cloudscape.rolled, 0.0);
    return exp(daylight.gloom * (2.2 * broad.x + 1.3 * broad.a - 1.45));
}

// With the share of the view that they hide.
fn clouds_along(eye: vec3f, toward: vec3f, range: f32, jitter: f32) -> vec4f {
    let rise = select(-1.0, 1.0, toward.y > 0.0) * max(abs(toward.y), 1e-5);
    let planes = (cloudscape.base + vec2f(0.0, cloudscape.thickness) - eye.y) / rise;
    let start = max(min(planes.x, planes.y), 0.0);
    let farthest = FARTHEST_CLOUD * max(cloudscape.width / 16000.0, 1.0) + 3.0 * abs(cloudscape.base - eye.y);
    let end = min(min(max(planes.x, planes.y), range), farthest);
    let cell = min(cloudscape.width / f32(textureDimensions(vapour).x), 0.25 * cloudscape.thickness / abs(rise));
    let cosine = dot(toward, daylight.light);
    // Light that has been scattered more often goes deeper, and has more nearly forgotten its way (Wrenninge 2013).
    let phases = vec3f(0.2 * min(phase(cosine, 0.8), 25.0), 0.3 * phase(cosine, 0.25), 0.36 * phase(cosine, -0.12));
    let beams = mat2x3f(beam_at(cloudscape.base), beam_at(cloudscape.base + cloudscape.thickness));
    let from_ground = 0.07 * beams[0] * max(daylight.light.y, 0.0) + 0.4 * skylight.above;

    var light = vec3f(0.0);
    var through = 1.0;
    var mean_range = 0.0;
    var run = start + jitter * cloudscape.haste * max(0.6 * cell, 0.008 * start);
    for (var step = 0; step < MOST_STEPS && run < end && through > 0.01; step++) {
        let position = eye + run * toward;
        let is_near = cloud_sample(vapour, position) * over_block(position) > 0.02;
        let stride = cloudscape.haste * select(max(0.6 * cell, 0.012 * run), clamp(0.004 * run, 0.08 * cell, 0.3 * cell) + 0.003 * run, is_near);
        if is_near {
            let density = density_at(position, stride);
            if density > 0.0 {
                let level = cloud_level(position.y);
                let reach = 0.035 * cloudscape.tile;
                let near = density_at(position + reach * daylight.light, stride) + density_at(position + 3.0 * reach * daylight.light, stride);
                let depth = cloud_depth_at(position + 3.0 * reach * daylight.light) + cloudscape.extinction * reach * (0.3 * density + 2.4 * near);
                let above = cloud_sample(vapour, position + vec3f(0.0, 0.12 * cloudscape.thickness, 0.0));
                let ambient = mix(from_ground, 1.1 * skylight.above, saturate(0.25 + level)) * (1.0 - 0.5 * above) * mottled_at(position);
                let radiance = ambient + mix(beams[0], beams[1], level) * dot(phases, exp(-depth * vec3f(1.0, 0.45, 0.16)));
                let stopped = through * (1.0 - exp(-cloudscape.extinction * density * min(stride, end - run))) * (1.0 - smoothstep(0.6 * farthest, farthest, run));
                light += stopped * radiance;
                mean_range += stopped * run;
                through -= stopped;
            }
        }
        run += stride;
    }
    let hidden = max(1.0 - through, 1e-6);
    let air = aerial_at(toward, mean_range / hidden * view.air_scale);
    let extinction = medium_at(daylight.altitude + 0.5).extinction;
    return vec4f(light / hidden * exp(-air.a * extinction / extinction.g) + air.rgb, saturate(hidden / 0.99));
}
