// Applies a dab, which is one stamp of a brush stroke, to the water. It also gives the water the bed that
// `world/brush_ground` has just made.

#import fields/ground
#import fields/mass_balance
#import fields/water
#import world/dab

// Water deeper than this, in metres, counts as standing.
const STANDING_DEPTH = 0.5;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = dab.first_cell + vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    var flow = water_at(cell);
    // `dab.water` is a depth in metres, and `dab.wave` raises a hump as a fraction of the depth that is there. That
    // depth counts only up to 0.3 radii, so a small brush on a deep lake raises no spike.
    let wanted = falloff_at(cell).weight * (dab.water + dab.wave * min(flow.depth, 0.3 * dab.radius));
    // Levelling leaves the water's surface where it is, or it would lift the sea onto the new ground.
    let is_displaced = dab.levelling > 0.0 && falloff_at(cell).weight > 0.0;
    let displaced = select(0.0, height_at(cell) - flow.ground, is_displaced);
    // Only a lake or a sea follows the ground down.
    let kept = select(max(displaced, 0.0), displaced, flow.depth > STANDING_DEPTH);
    let poured = select(max(wanted - kept, -flow.depth), 0.0, is_wall(flow));
    flow.ground = select(height_at(cell), flow.ground, is_wall(flow));
    flow.depth += poured;
    store_water(cell, flow);
    record_flux(WATER_ADDED, poured, cell, NO_STEP);
    record_flux(WATER_REMOVED, -poured, cell, NO_STEP);
}
