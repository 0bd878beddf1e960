// Writes a change of the ground over geological time.

#import fields/ground
#import fields/water

// Raises a cell by `rise` metres, and sets its soil. The height is kept as its nearest f32 and the
// remainder, so that the smallest step does not round away.
fn store_raised(cell: vec2i, before: Ground, rise: f32, soil: f32) {
    let change = reassociation_barrier(before.change + rise);
    let base = reassociation_barrier(before.base + change);
    let remainder = change - reassociation_barrier(base - before.base);
    textureStore(ground_next, cell, vec4f(base, remainder, soil, before.hardness));
}
