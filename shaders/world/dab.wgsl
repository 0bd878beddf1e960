// One moment of a brush stroke, and its reach.

#import fields/grid

struct Dab {
    // Metres east and south of the north-west corner, and the way back from there to the last dab.
    centre: vec2f,
    trail: vec2f,
    radius: f32,
    // The share of the radius that has full weight.
    core: f32,
    // Metres at full weight: of ground, of water, and of noise.
    ground: f32,
    water: f32,
    roughness: f32,
    // Shares of the way to the mean of the ground around, and to `level`.
    smoothing: f32,
    levelling: f32,
    // A hump of water, as a share of the depth under it.
    wave: f32,
    // At the centre, and at the last dab.
    level: vec2f,
    // Above zero it builds a dam up to `level`. Below zero it digs a channel this deep, with its bed at `level`.
    earthwork: f32,
    seed: u32,
}

// Were it a uniform, Mesa 22 would compile the brush again for every dab, and keep each copy.
@group(0) @binding(auto) var<storage> dab: Dab;

struct Reach {
    // From the stroke's line, in radii.
    away: f32,
    weight: f32,
    level: f32,
}

fn reach_at(cell: vec2i) -> Reach {
    let offset = (vec2f(cell) + 0.5) * grid.cell - dab.centre;
    let back = saturate(dot(offset, dab.trail) / max(dot(dab.trail, dab.trail), 1e-12));
    let away = distance(offset, back * dab.trail) / dab.radius;
    return Reach(away, 1.0 - smoothstep(min(dab.core, 0.99), 1.0, away), mix(dab.level.x, dab.level.y, back));
}
