// Faces whose velocity a law of their own sets before each step, in place of the momentum equation: those of levees and
// of most boundaries. The lowest bit of the velocity marks one. A step keeps that velocity, and clears the mark.

// Whether the map has any such face.
override HAS_IMPOSED_FACES: bool = false;

// A closed face has this velocity in m/s, which moves no water. A marked zero would be a denormal, and could be
// flushed.
const CLOSED_VELOCITY = 1e-30;

fn are_imposed(velocities: vec4f) -> vec4<bool> {
    return (bitcast<vec4u>(velocities) & vec4u(1u)) != vec4u(0u);
}

fn marked_as_imposed(velocity: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(select(velocity, CLOSED_VELOCITY, abs(velocity) < CLOSED_VELOCITY)) | 1u);
}

// The velocities of a cell's two faces after a step: those `before` it where they were imposed, and otherwise `free`.
fn unless_imposed(free: vec2f, before: vec2f) -> vec2f {
    let kept = select(free, before, are_imposed(before.xyxy).xy);
    return bitcast<vec2f>(bitcast<vec2u>(kept) & vec2u(~1u));
}
