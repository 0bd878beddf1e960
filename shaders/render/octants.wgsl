// Patterns that run down a face. A direction that changed from pixel to pixel would scramble them, so they are sampled
// for the two nearest of eight compass directions, and blended.

struct Octants {
    // A point's distance across a face that looks toward each of those two directions, in metres.
    across: vec2f,
    // From 0 at the first direction to 1 at the second.
    between: f32,
}

fn octants_at(map_pos: vec2f, direction: vec2f) -> Octants {
    let octant = atan2(direction.y, direction.x + 1e-6) / 0.7853982;
    let angles = 0.7853982 * (floor(octant) + vec2f(0.0, 1.0));
    return Octants(map_pos.y * cos(angles) - map_pos.x * sin(angles), fract(octant));
}
