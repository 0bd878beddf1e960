// The physics of one pipe, which is the face between two cells (Stelling and Duinmeijer 2003).
// "Behind" is the west or north cell and "ahead" the east or south one. Amounts of water are
// the depth that they would add to a cell.

#import fields/water

// Frictionless films on a slope would otherwise gain speed for ever.
const TOP_SPEED = 250.0;

// The water that crosses four faces in a step; `travel` is their speeds in cells a step.
// It is cut to a multiple of the deeper cell's spacing, so that both cells count it exactly
// and a trickle into a lake is not rounded away.
fn crossing(travel: vec4f, supply_behind: vec4f, supply_ahead: vec4f, deeper: vec4f) -> vec4f {
    let grain = spacing(deeper);
    return trunc(travel * select(supply_ahead, supply_behind, travel > vec4f(0.0)) / grain) * grain;
}

struct Pipe {
    speed: f32,
    // The mean speed at right angles to the pipe.
    cross_speed: f32,
    // The speeds of the four parallel pipes around it, and the water that each sends it.
    neighbour_speeds: vec4f,
    inflows: vec4f,
    // Behind and ahead.
    grounds: vec2f,
    depths: vec2f,
    length: f32,
    manning_squared: f32,
}

// depth^(-4/3) to 1 part in 10,000, at a third of the cost of `pow` on the software adapter.
// A third of the float's bits is a first guess at the inverse cube root, which Newton refines.
fn friction_by_depth(depth: f32) -> f32 {
    var root = bitcast<f32>(0x54a23000 - i32(f32(bitcast<i32>(depth)) * (1.0 / 3.0)));
    let third = depth * (1.0 / 3.0);
    root *= 4.0 / 3.0 - (third * root) * (root * root);
    root *= 4.0 / 3.0 - (third * root) * (root * root);
    return (root * root) * (root * root);
}

// Solves u·(1 + drag·√(u² + across²)) = free for u ≥ 0. Drag at the old speed would make thin
// films overshoot and stall by turns. The first guess is exact when either speed is all
// there is, and within a tenth between. One Newton step takes it under 1%.
fn slowed(free: f32, across: f32, drag: f32) -> f32 {
    let braking = vec2f(sqrt(0.25 + drag * free) - 0.5, drag * abs(across));
    let guess = free / (1.0 + max(max(braking.x, braking.y), 0.62 * (braking.x + braking.y)));
    let pace = sqrt(guess * guess + across * across + 1e-20);
    return guess - (guess * (1.0 + drag * pace) - free) / (1.0 + drag * (pace + guess * guess / pace));
}

fn next_speed(pipe: Pipe, dt: f32) -> f32 {
    // Water that flows in brings its momentum along.
    let inflows = max(pipe.inflows, vec4f(0.0));
    let mixed_depth = max(max(0.5 * (pipe.depths.x + pipe.depths.y), dot(inflows, vec4f(1.0))), WET);
    let mixed = pipe.speed + dot(inflows, pipe.neighbour_speeds - pipe.speed) / mixed_depth;

    // Grounds and depths are subtracted apart, as their sum would lose a film on a mountain.
    let rise = apart(pipe.grounds.y - pipe.grounds.x);
    let free = mixed - GRAVITY * dt * (rise + apart(pipe.depths.y - pipe.depths.x)) / pipe.length;

    let upwind_depth = select(pipe.depths.y, pipe.depths.x, free > 0.0);
    let clearance = max(pipe.depths.x - max(rise, 0.0), pipe.depths.y - max(-rise, 0.0));
    let drag = dt * GRAVITY * pipe.manning_squared * friction_by_depth(max(upwind_depth, WET));
    // A long step on a dry map must not fling its first water more than a cell.
    let limit = min(TOP_SPEED, pipe.length / max(dt, 1e-9));
    let speed = sign(free) * min(slowed(abs(free), pipe.cross_speed, drag), limit);
    return select(0.0, speed, min(clearance, upwind_depth) > WET);
}
