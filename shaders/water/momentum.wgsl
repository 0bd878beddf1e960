// The momentum equation at one face of the staggered grid (Stelling and Duinmeijer 2003). "Behind" is the cell to the
// west or north of the face, and "ahead" is the one to the east or south. A face's sill is the higher of their beds.

#import fields/water
#import water/imposed

// A limit in m/s. A frictionless film on a slope would otherwise accelerate for ever.
const MAX_SPEED = 250.0;
// Critical flow with an energy head E passes q² = (8/27)·g·E³, which is the broad-crested weir law q = 1.705·E^1.5.
const CRITICAL_FLOW = 8.0 / 27.0 * GRAVITY;
// A rise of the bed ends in a crest if the next rise is less than this fraction of it. A beach has no crest, so that
// run-up is not damped.
const CREST_RISE = 0.5;

// The four parallel faces around a face: behind it, ahead of it, and on its two sides.
struct Neighbours {
    // In m/s.
    velocities: vec4f,
    // The depths behind and ahead of each, before this step's fluxes.
    depths_behind: vec4f,
    depths_ahead: vec4f,
    // In metres.
    sills: vec4f,
    // The depth of water that flows toward the middle face from each in this step.
    inflows: vec4f,
}

struct Face {
    // The velocity through the face, in m/s.
    velocity: f32,
    // The mean velocity along the face, in m/s.
    cross_velocity: f32,
    neighbours: Neighbours,
    // The bed elevations of the two cells behind (xy) and the two ahead (zw), in metres.
    grounds: vec4f,
    // The higher of the beds on the two sides of the cell behind, and the same ahead.
    side_grounds: vec2f,
    // The depths behind and ahead after this step's fluxes, in metres.
    depths: vec2f,
    // The greater of the discharges that enter the cell behind from its two sides, and the same ahead, in m²/s.
    side_inflows: vec2f,
    // The distance between the two cells' centres, in metres.
    length: f32,
    manning_squared: f32,
}

// depth^(-4/3) to 1 part in 10,000, at a third of the cost of `pow` on a GPU that is emulated in software. A third of
// the float's bits is a first guess at the inverse cube root, which two Newton steps refine.
fn pow_minus_four_thirds(depth: f32) -> f32 {
    var root = bitcast<f32>(0x54a23000 - i32(f32(bitcast<i32>(depth)) * (1.0 / 3.0)));
    let third = depth * (1.0 / 3.0);
    root *= 4.0 / 3.0 - (third * root) * (root * root);
    root *= 4.0 / 3.0 - (third * root) * (root * root);
    return (root * root) * (root * root);
}

// Solves u·(1 + drag·√(u² + across²)) = frictionless for u ≥ 0. Explicit friction would make thin films overshoot and
// stall in turn. The first guess is exact when either velocity is zero, and the 0.62 keeps it within 10% otherwise. One
// Newton step brings that under 1%.
fn implicit_friction(frictionless: f32, across: f32, drag: f32) -> f32 {
    let braking = vec2f(sqrt(0.25 + drag * frictionless) - 0.5, drag * abs(across));
    let guess = frictionless / (1.0 + max(max(braking.x, braking.y), 0.62 * (braking.x + braking.y)));
    let speed = sqrt(guess * guess + across * across + 1e-20);
    return guess - (guess * (1.0 + drag * speed) - frictionless) / (1.0 + drag * (speed + guess * guess / speed));
}

// How fully each neighbour's velocity counts in the advection, from 0 to 1. A river that is oblique to the grid has
// banks like stairs, and their closed or shallow faces would brake it as if they were still water. So a neighbour
// counts as far as it is open to this face's water column, or carries as much flow. On a level bed that is fully, so
// shocks keep their momentum. `clearance` is the height of the water's surface over the face's sill.
fn slip_weights(face: Face, clearance: f32) -> vec4f {
    let around = face.neighbours;
    let sill = max(face.grounds.y, face.grounds.z);
    var open = 1.0 - (around.sills - sill) * (1.0 / max(clearance, WET));
    if HAS_IMPOSED_FACES {
        // A levee is a bank too.
        open = select(open, vec4f(0.0), are_imposed(around.velocities));
    }
    let upwind_depths = select(around.depths_ahead, around.depths_behind, around.velocities > vec4f(0.0));
    let discharge = face.velocity * select(around.depths_behind.y, around.depths_ahead.x, face.velocity > 0.0);
    let relative_flow = abs(around.velocities * upwind_depths) * (1.0 / max(abs(discharge), 1e-12));
    let weights = min(max(open, relative_flow), vec4f(1.0));
    return weights * weights;
}

// The greatest speed through a face onto a crest, which is that of critical flow, or `MAX_SPEED` if there is no crest.
// The flux takes the whole upwind depth, so a levee one cell wide would otherwise pass many times the weir flow.
fn crest_speed(face: Face, is_forward: bool, upwind_depth: f32) -> f32 {
    // The beds of the upwind cell, the downwind cell and the one after that.
    let beds = select(face.grounds.zyx, face.grounds.yzw, is_forward);
    let rise = reassociation_barrier(beds.y - beds.x);
    // Where a levee meets higher ground, water can also enter its end cell along the crest.
    let is_ridge = select(face.side_grounds.x, face.side_grounds.y, is_forward) < beds.y;
    let is_crest = (rise > 0.0) & ((beds.z - beds.y < CREST_RISE * rise) | is_ridge);

    let per_depth = 1.0 / upwind_depth;
    let side_inflow = select(face.side_inflows.x, face.side_inflows.y, is_forward);
    let upwind_velocity = select(face.neighbours.velocities.y, face.neighbours.velocities.x, is_forward);
    let approach = vec2f(upwind_velocity, min(side_inflow * per_depth, MAX_SPEED));
    let head = max(reassociation_barrier(upwind_depth - rise) + dot(approach, approach) / (2.0 * GRAVITY), 0.0);
    let critical_squared = CRITICAL_FLOW * head * head * head;
    // A cell of an oblique levee fills through two faces, and it is their vector sum that is critical.
    let discharge = sqrt(max(critical_squared - side_inflow * side_inflow, 0.5 * critical_squared));
    return select(MAX_SPEED, min(discharge * per_depth, MAX_SPEED), is_crest);
}

// A face's velocity after a step of `dt` seconds: upwind advection, the surface slope, Manning friction, and then the
// limit of critical flow. It is 0 if the upwind cell is dry, or if neither cell's surface is above the sill.
fn next_velocity(face: Face, dt: f32) -> f32 {
    // Beds and depths are subtracted separately, because their sum would lose a thin film on a mountain.
    let rise = reassociation_barrier(face.grounds.z - face.grounds.y);
    let surface_rise = rise + reassociation_barrier(face.depths.y - face.depths.x);
    let clearance = max(face.depths.x - max(rise, 0.0), face.depths.y - max(-rise, 0.0));

    // Water that flows in brings its momentum with it.
    let inflows = max(face.neighbours.inflows, vec4f(0.0));
    let face_depth = max(max(0.5 * (face.depths.x + face.depths.y), dot(inflows, vec4f(1.0))), WET);
    let differences = slip_weights(face, clearance) * (face.neighbours.velocities - face.velocity);
    let advected = face.velocity + dot(inflows, differences) / face_depth;
    let frictionless = advected - GRAVITY * dt * surface_rise / face.length;

    let is_forward = frictionless > 0.0;
    let upwind_depth = max(select(face.depths.y, face.depths.x, is_forward), WET);
    let drag = dt * GRAVITY * face.manning_squared * pow_minus_four_thirds(upwind_depth);
    // After a long step on a dry map, the first water must still not travel more than one cell.
    let limit = min(crest_speed(face, is_forward, upwind_depth), face.length / max(dt, 1e-9));
    let velocity = sign(frictionless) * min(implicit_friction(abs(frictionless), face.cross_velocity, drag), limit);
    return select(0.0, velocity, min(clearance, upwind_depth) > WET);
}
