// Where the picture shows water, how that water moves, and how much of it is whitewater.

#import render/maps
#import render/patterns

// The water at a point: depth in m, sediment load from 0 to 1, velocity in m/s, and the surface's gradient.
struct SurfaceFlow {
    depth: f32,
    load: f32,
    velocity: vec2f,
    gradient: vec2f,
}

// Samples the wetness map with four taps, which round off the grid's corners in a river, or with one at low detail. The
// taps use finer mip levels than other maps do, so that a thin river still shows from afar.
fn smooth_wetness(map_pos: vec2f, footprint: f32) -> Wetness {
    let reach = 0.3 * max(grid.cell, vec2f(footprint));
    let across = vec2f(reach.x, -reach.y);
    let fine = 0.6 * footprint;
    if !IS_DETAILED {
        return sample_wetness(map_pos, fine);
    }
    let diagonal = sample_map(wetness, map_pos + reach, fine) + sample_map(wetness, map_pos - reach, fine);
    let sum = diagonal + sample_map(wetness, map_pos + across, fine) + sample_map(wetness, map_pos - across, fine);
    return unpack_wetness(0.25 * sum);
}

// Samples the wetness map, with noise that makes a shoreline wander within its cell. `world_pos` may lie beyond the
// map, and `map_pos` is the point of the map that is shown there.
fn wetness_at(world_pos: vec2f, map_pos: vec2f, footprint: f32) -> Wetness {
    let wander = height_and_tone(pattern(GRAIN, world_pos, 11.0 * grid.cell.x, footprint));
    return smooth_wetness(map_pos + select(vec2f(0.0), 0.3 * grid.cell * wander, IS_DETAILED), footprint);
}

// Returns the fraction of the pixel that water covers, from a sample of the wetness map. `footprint` is the pixel's
// width in metres. `wet.stream` is the fraction of the cell that a channel narrower than the grid covers.
fn water_coverage(wet: Wetness, footprint: f32) -> f32 {
    let far = saturate(footprint / grid.cell.x);
    // Standing water fades in over a small depth, which is up to three times as great from afar, to soften the shore.
    let body = smoothstep(0.0, min(0.008 * grid.cell.x, 0.25) * (1.0 + 2.0 * far), wet.depth);
    // From afar a stream fades in softly, and from near it has sharp banks, at a contour of `wet.stream` that is chosen
    // for looks.
    let softness = mix(0.015, 0.13, saturate(6.0 * far));
    return max(body, smoothstep(0.27 - softness, 0.27 + softness, wet.stream));
}

// Builds the flow from samples of the wetness and slope maps. A stream narrower than a cell is deeper than the cell's
// mean, so it gains a nominal depth: 5% of the cell's width, and at most 0.8 m.
fn flow_of(wet: Wetness, slope: Slope) -> SurfaceFlow {
    return SurfaceFlow(
        max(wet.depth, 0.0) + smoothstep(0.2, 0.6, wet.stream) * min(0.05 * grid.cell.x, 0.8),
        wet.load,
        slope.velocity,
        slope.gradient,
    );
}

// Returns the Froude number, |u| / √(g·h), with the depth held to at least 5 cm.
fn froude_number(flow: SurfaceFlow) -> f32 {
    return length(flow.velocity) * inverseSqrt(9.81 * max(flow.depth, 0.05));
}

// The surface slopes over which a wave in deep water starts to break.
const BREAKING_ONSET_SLOPE = 0.04;
const BREAKING_FULL_SLOPE = 0.3;
// The Froude numbers over which rapids turn white.
const FOAM_ONSET_FROUDE = 0.7;
const FOAM_FULL_FROUDE = 2.6;
// The surface slopes over which falling water turns white.
const FOAM_ONSET_SLOPE = 0.05;
const FOAM_FULL_SLOPE = 0.5;
// The speeds in m/s over which any whitewater fades in.
const FOAM_ONSET_SPEED = 0.8;
const FOAM_FULL_SPEED = 3.5;

// Returns the strength of whitewater, from 0 to about 1. Supercritical flow, steep surfaces and breaking fronts make
// it.
fn whitewater_of(flow: SurfaceFlow) -> f32 {
    let steepness = length(flow.gradient);
    // Waves break only in deep water: this fades in between depths of 1 m and 2.3 m. The weights of the three sources
    // are chosen for looks.
    let breaking =
        0.45 * deep_water_factor(flow.depth - 0.8) * smoothstep(BREAKING_ONSET_SLOPE, BREAKING_FULL_SLOPE, steepness);
    return (
        0.4 * smoothstep(FOAM_ONSET_FROUDE, FOAM_FULL_FROUDE, froude_number(flow))
            + 0.3 * smoothstep(FOAM_ONSET_SLOPE, FOAM_FULL_SLOPE, steepness) + breaking
    ) * smoothstep(FOAM_ONSET_SPEED, FOAM_FULL_SPEED, length(flow.velocity));
}

// Returns the albedo of foam, which a sediment `load` from 0 to 1 turns brown.
fn foam_color(load: f32) -> vec3f {
    return mix(vec3f(0.8), vec3f(0.5, 0.45, 0.36), load);
}
