// Applies a geological step's change to the ground, and counts it in the mass balance.

#import fields/column
#import fields/mass_balance

// False if the change only moves ground about the map. Then only what a wall swallows is counted.
override IS_COUNTED: bool;

// x: the rise of the ground. y: the change of its soil. Both are in metres.
@group(0) @binding(auto) var scratch: texture_2d<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = ground_at(cell);
    let wanted = textureLoad(scratch, cell, 0).xy;
    let change = select(wanted, vec2f(0.0), is_wall(water_at(cell)));
    store_raised(cell, here, change.x, max(here.soil + change.y, 0.0));
    let added = select(change.x - wanted.x, change.x, IS_COUNTED);
    record_flux(select(GROUND_REMOVED, GROUND_ADDED, added > 0.0), abs(added), cell, NO_STEP);
}
