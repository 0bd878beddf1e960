// Where the picture has water, how that moves, and how much of it is white.

#import render/maps
#import render/patterns

struct Flow {
    depth: f32,
    load: f32,
    velocity: vec2f,
    gradient: vec2f,
}

// Four taps round off the corners that the grid would put in a river. They keep to finer levels than
// the other maps do, so that a thin one still shows from afar.
fn smooth_wetness(metres: vec2f, footprint: f32) -> vec4f {
    let reach = 0.3 * max(grid.cell, vec2f(footprint));
    let across = vec2f(reach.x, -reach.y);
    let fine = 0.6 * footprint;
    if !IS_DETAILED {
        return sample_map(wetness, metres, fine);
    }
    let diagonal = sample_map(wetness, metres + reach, fine) + sample_map(wetness, metres - reach, fine);
    return 0.25 * (diagonal + sample_map(wetness, metres + across, fine) + sample_map(wetness, metres - across, fine));
}

// Noise makes a shore wander within its cell. `place` may lie beyond the map, and `metres` is what it shows of the map.
fn wetness_at(place: vec2f, metres: vec2f, footprint: f32) -> vec4f {
    let wander = pattern(GRAIN, place, 11.0 * grid.cell.x, footprint).xw;
    return smooth_wetness(metres + select(vec2f(0.0), 0.3 * grid.cell * wander, IS_DETAILED), footprint);
}

// How much of the pixel is water.
fn water_share(wet: vec4f, footprint: f32) -> f32 {
    let far = saturate(footprint / grid.cell.x);
    let body = smoothstep(0.0, min(0.008 * grid.cell.x, 0.25) * (1.0 + 2.0 * far), wet.x);
    // From afar a stream fades in softly, and from near it has banks.
    let softness = mix(0.015, 0.13, saturate(6.0 * far));
    return max(body, smoothstep(0.27 - softness, 0.27 + softness, wet.z));
}

// A stream is drawn as deep as its own narrow channel would be.
fn flow_of(wet: vec4f, slope: vec4f) -> Flow {
    return Flow(max(wet.x, 0.0) + smoothstep(0.2, 0.6, wet.z) * min(0.05 * grid.cell.x, 0.8), wet.y, slope.zw, slope.xy);
}

fn froude_of(flow: Flow) -> f32 {
    return length(flow.velocity) * inverseSqrt(9.81 * max(flow.depth, 0.05));
}

// From 0 to about 1. Rapids, breaking fronts and the edge of a swell churn.
fn churn_of(flow: Flow) -> f32 {
    let steep = length(flow.gradient);
    let breaking = 0.45 * hides_bed(flow.depth - 0.8) * smoothstep(0.04, 0.3, steep);
    return (0.4 * smoothstep(0.7, 2.6, froude_of(flow)) + 0.3 * smoothstep(0.05, 0.5, steep) + breaking) * smoothstep(0.8, 3.5, length(flow.velocity));
}

fn foam_color(load: f32) -> vec3f {
    return mix(vec3f(0.7), vec3f(0.5, 0.45, 0.36), load);
}
