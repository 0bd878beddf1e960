// The flow over the faces that levees stand on, by the law of the broad-crested weir.

#import water/laws/shared

struct Weir {
    // The cell to the west or the north of the face, and the step to the other.
    cell: vec2i,
    direction: vec2i,
    // In metres.
    crest: f32,
    // The length of levee that the face stands for, over its own. An oblique levee has more faces than its length.
    length_ratio: f32,
    // The weir coefficient, over that of ideal critical flow.
    efficiency: f32,
    // The fraction of the face that a breach takes.
    breach_fraction: f32,
    // The seconds at which the breach starts to cut down, and for which it does so.
    breach_time: f32,
    breach_duration: f32,
    // The height in metres that it cuts down to.
    breach_level: f32,
    slot: u32,
}

@group(0) @binding(auto) var<storage> weirs: array<Weir>;

// The discharge in m²/s over a crest, given the heights above it of the water on its two sides, and the velocity head.
// The depth on the crest is the critical two thirds of the energy head, or the tailwater if that is higher.
fn weir_discharge(headwater: f32, tailwater: f32, velocity_head: f32) -> f32 {
    let energy = headwater + velocity_head;
    let on_crest = max(tailwater, 2.0 / 3.0 * energy);
    return select(0.0, on_crest * sqrt(2.0 * GRAVITY * max(energy - on_crest, 0.0)), headwater > WET);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&weirs) {
        return;
    }
    let weir = weirs[id.x];
    let behind = water_at(weir.cell);
    let ahead = water_at(weir.cell + weir.direction);
    let sill = max(behind.ground, ahead.ground);
    let cut = saturate((seconds_of(clock) - weir.breach_time) / max(weir.breach_duration, 1e-6));
    // The crest where it stands (x), and in the breach (y).
    let crests = max(vec2f(weir.crest, mix(weir.crest, weir.breach_level, cut)), vec2f(sill));

    // Only the surface slope accelerates the water, so a drowned weir cannot oscillate from step to step.
    let before = outward_velocity(weir.cell, weir.direction);
    let fall = reassociation_barrier(behind.ground - ahead.ground) + reassociation_barrier(behind.depth - ahead.depth);
    let accelerated = before + GRAVITY * clock.dt * fall / spacing(weir.direction);
    let is_forward = accelerated > 0.0;
    let grounds = select(vec2f(ahead.ground, behind.ground), vec2f(behind.ground, ahead.ground), is_forward);
    let depths = select(vec2f(ahead.depth, behind.depth), vec2f(behind.depth, ahead.depth), is_forward);
    let approach = before / weir.length_ratio;
    let velocity_head = approach * approach / (2.0 * GRAVITY);
    let over_crest = depths + (grounds - crests.x);
    let over_breach = depths + (grounds - crests.y);
    let discharge = weir.length_ratio * weir.efficiency * mix(
        weir_discharge(over_crest.x, over_crest.y, velocity_head),
        weir_discharge(over_breach.x, over_breach.y, velocity_head),
        weir.breach_fraction,
    );
    // The step multiplies a face's velocity by the whole upwind depth.
    let speed = min(abs(accelerated), discharge / max(depths.x, WET));
    impose_outward(weir.slot, weir.direction, sign(accelerated) * speed);
    if select(crests.x, crests.y, weir.breach_fraction > 0.999) <= sill {
        imposed[weir.slot] = FREE;
    }
}
