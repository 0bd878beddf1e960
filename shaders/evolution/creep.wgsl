// Moves ground between neighbours: all of it by soil creep, and alluvium faster, as the rivers that shift across it do.

#import evolution/model
#import fields/column
#import fields/mass_balance

// The diffusivities times the pass's share of the step, in m².
struct Diffusion {
    creep: f32,
    spreading: f32,
}

@group(0) @binding(auto) var<uniform> diffusion: Diffusion;
@group(0) @binding(auto) var receivers: texture_2d<f32>;

// How freely ground moves to and from a cell.
fn mobility(cell: vec2i, here: Ground) -> f32 {
    return (1.0 - here.hardness) * f32(forcing_at(cell).erodibility > 0.0);
}

// x: the metres that a cell gains from one neighbour. y: the same if that neighbour is an outlet, and otherwise 0.
fn inflow(cell: vec2i, here: Ground, offset: vec2i, spacing: f32) -> vec2f {
    let other = neighbour(cell, offset);
    let there = ground_at(other);
    let rise = reassociation_barrier(there.base - here.base) + (there.change - here.change);
    let loose = 0.25 * max(vec2f(here.soil, there.soil) - REGOLITH, vec2f(0.0));
    let spread = clamp(rise * diffusion.spreading / (spacing * spacing), -loose.x, loose.y);
    let crept = rise * diffusion.creep / (spacing * spacing);
    let gain = (crept + spread) * min(mobility(cell, here), mobility(other, there));
    return vec2f(gain, gain * f32(textureLoad(receivers, other, 0).x == f32(OUTLET)));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = ground_at(cell);
    var gain = inflow(cell, here, EAST, grid.cell.x) + inflow(cell, here, -EAST, grid.cell.x)
        + inflow(cell, here, SOUTH, grid.cell.y) + inflow(cell, here, -SOUTH, grid.cell.y);
    gain *= f32(textureLoad(receivers, cell, 0).x != f32(OUTLET));
    record_flux(select(GROUND_REMOVED, GROUND_ADDED, gain.y > 0.0), abs(gain.y), cell, evolution.number);
    store_raised(cell, here, gain.x, max(here.soil + gain.x, min(here.soil, REGOLITH)));
}
