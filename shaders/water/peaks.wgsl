// Keeps each cell's greatest depth, speed and hazard at every water step, and the time at which a flood arrived.

#import water/continuity
#import water/forcing

const TRACKS_MAX = true;
// Stands for an arrival at time 0, since 0 stands for none.
const EARLIEST_ARRIVAL = 1e-20;

// `Peaks` in `src/fields/common.rs`.
@group(0) @binding(auto) var peaks: texture_2d<f32>;
@group(0) @binding(auto) var peaks_next: texture_storage_2d<rgba32float, write>;

// Takes in a cell's new depth, and its speed before this step, as the new one needs its neighbours' results. Returns
// whether a peak has changed, which the next step must then copy into the other texture of the pair.
fn record_peaks(cell: vec2i, stencil: Stencil, depth: f32) -> bool {
    let here = stencil.here;
    let faces = vec4f(stencil.west.east_velocity.y, here.east_velocity.y, here.south_velocity.xy);
    let beyond = vec4f(stencil.west.depth.y, stencil.east.depth.y, here.depth.xz);
    let speed = length(depth_averaged_velocity(faces, beyond, here.depth.y));
    let deepest = max(depth, here.depth.y);
    // The depth is taken to rise linearly within the step.
    let fraction_since = saturate((deepest - forcing.arrival_depth) / max(depth - here.depth.y, 1e-20));
    let arrival = max(seconds_of(clock) - fraction_since * clock.dt, EARLIEST_ARRIVAL);

    let before = textureLoad(peaks, cell, 0);
    let arrives = (before.w == 0.0) & (deepest > forcing.arrival_depth);
    let after = max(before, vec4f(deepest, speed, speed * here.depth.y, select(0.0, arrival, arrives)));
    textureStore(peaks_next, cell, after);
    return any(after != before);
}
