// The look of water: what its depth absorbs, what its sediment scatters, and what it reflects.

#import noise/value
#import render/daylight

// For each metre of depth, down and back.
const ABSORPTION = vec3f(1.1, 0.38, 0.26);
const DEEP_COLOR = vec3f(0.006, 0.05, 0.085);
const SHALLOW_COLOR = vec3f(0.025, 0.13, 0.17);
const SILT_COLOR = vec3f(0.13, 0.17, 0.145);

// What water of this depth and load of sediment sends back when nothing shows through.
fn water_color(depth: f32, load: f32) -> vec3f {
    return mix(mix(DEEP_COLOR, SHALLOW_COLOR, exp(-0.16 * depth)), SILT_COLOR, 0.8 * load / (load + 0.25));
}

// Noise that drifts with the flow. Two copies fade in turn, so that neither is stretched far.
fn ripples(metres: vec2f, velocity: vec2f, footprint: f32) -> vec3f {
    let finest = log2(max(footprint * 1.5, 0.15));
    let level = floor(finest);
    let drift = (velocity / (1.0 + 0.3 * length(velocity)) + 0.1) * exp2(level);
    let phase = fract(0.5 * view.time + vec2f(0.0, 0.5));
    let blend = abs(2.0 * phase.x - 1.0);
    let first = metres - drift * phase.x;
    let second = metres - drift * phase.y + 17.0;
    let fine = mix(octave(first, level), octave(second, level), blend);
    let broad = mix(octave(first, level + 1.0), octave(second, level + 1.0), blend);
    return mix(fine, broad, finest - level);
}

struct Flow {
    depth: f32,
    load: f32,
    velocity: vec2f,
    gradient: vec2f,
}

// `bed` is the light from the ground below, and `open` the share of sun and sky.
fn shade_water(position: vec3f, flow: Flow, bed: vec3f, open: vec2f, footprint: f32) -> vec3f {
    let speed = length(flow.velocity);
    let ripple = ripples(position.xz, flow.velocity, footprint);
    let froude = speed * inverseSqrt(9.81 * max(flow.depth, 0.05));
    // Shallow water follows its bed when it is fast, and lies level when it is slow.
    // Long waves are gentle, so their slopes are drawn steeper.
    let deep = hides_bed(flow.depth - 0.8);
    let slope = flow.gradient * mix(0.5 * smoothstep(0.3, 1.5, froude), 2.0, deep);
    let tilt = slope + ripple.yz * (0.012 + 0.05 * saturate(speed / 3.0));
    let normal = normalize(vec3f(-tilt.x, 1.0, -tilt.y));
    let lit = illumination(normal, open);

    let through = exp(-flow.depth * (ABSORPTION + 6.0 * flow.load));
    let body = mix(water_color(flow.depth, flow.load) * lit, bed, through);

    let toward = normalize(position - view.eye);
    var mirrored = reflect(toward, normal);
    mirrored.y = abs(mirrored.y) + 1e-3;
    let fresnel = 0.07 + 0.8 * pow(max(1.0 - abs(dot(toward, normal)), 1e-4), 5.0);
    let glint = 1.5 * exp(400.0 * (dot(mirrored, daylight.sun) - 1.0)) * open.x * daylight.sunlight;
    let surface = mix(body, sky(mirrored) * (0.5 + 0.5 * open.y), fresnel) + glint;

    // Rapids and breaking fronts foam.
    let breaking = deep * smoothstep(0.04, 0.35, length(flow.gradient));
    let churn = (0.45 * smoothstep(0.7, 3.0, froude) + 0.5 * breaking) * smoothstep(0.8, 3.5, speed);
    return mix(surface, 0.7 * lit, 0.85 * smoothstep(0.1, 1.2, churn * (1.0 + 0.45 * ripple.x)));
}
