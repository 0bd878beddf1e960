// The path of something that the water carries.

#import render/maps

const DRIFT_STEPS = 8;

fn current_at(metres: vec2f) -> vec2f {
    return sample_map(slopes, metres, 0.0).zw;
}

// Where it is after these seconds, by the midpoint rule, if the flow stays as it is now.
// It keeps `veer` radians to one side of the current, which stands for the eddies that the grid is too coarse for.
fn drifted(start: vec2f, seconds: f32, veer: f32) -> vec2f {
    let stride = seconds / f32(DRIFT_STEPS) * mat2x2f(cos(veer), sin(veer), -sin(veer), cos(veer));
    var metres = start;
    for (var step = 0; step < DRIFT_STEPS; step++) {
        metres += stride * current_at(metres + 0.5 * (stride * current_at(metres)));
    }
    return metres;
}
