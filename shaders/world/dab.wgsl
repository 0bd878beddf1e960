// One dab of a brush stroke, which is a single stamp of the brush, and its falloff.

#import fields/grid

struct Dab {
    // In metres east and south of the north-west corner.
    centre: vec2f,
    // The metres from `centre` to the previous dab's. The dab covers the whole segment between the two.
    to_previous: vec2f,
    // In metres.
    radius: f32,
    // The fraction of the radius within which the dab has its full weight.
    hardness: f32,
    // The metres by which the ground rises at full weight.
    ground: f32,
    // The metres of water that are added at full weight.
    water: f32,
    // The amplitude of the noise that is added to the ground, in metres.
    roughness: f32,
    // The fraction of the way that the ground moves toward the mean of the ground around it.
    smoothing: f32,
    // The fraction of the way that the ground, or a painted field, moves toward `level`.
    levelling: f32,
    // The height of a hump of water, as a fraction of the depth under it, or of 0.3 radii if that is less.
    wave: f32,
    // The target height or value. On the ground, a stroke's own levels are added to it.
    level: f32,
    // Above zero the dab builds a dam up to `level`. Below zero it digs a channel with its bed at `level`, and this is
    // minus its depth in metres.
    earthwork: f32,
    // Chooses the noise.
    seed: u32,
    // The cell of the kernel's first thread. A kernel covers only the tiles that the dab can reach.
    first_cell: vec2i,
}

// This is a storage buffer because Mesa 22 would compile the brush again for each value of a uniform, and leak it.
@group(0) @binding(auto) var<storage> dab: Dab;

// A dab's effect at one cell.
struct Falloff {
    // The distance from the dab's segment, in radii.
    away: f32,
    // From 1 on the segment to 0 at the radius.
    weight: f32,
    // The nearest point of the segment, from 0 at the centre to 1 at the previous dab.
    back: f32,
}

fn falloff_at(cell: vec2i) -> Falloff {
    let offset = (vec2f(cell) + 0.5) * grid.cell - dab.centre;
    let back = saturate(dot(offset, dab.to_previous) / max(dot(dab.to_previous, dab.to_previous), 1e-12));
    let away = distance(offset, back * dab.to_previous) / dab.radius;
    return Falloff(away, 1.0 - smoothstep(min(dab.hardness, 0.99), 1.0, away), back);
}
