// Fills the channels and the oxbow lakes with water, and dries the bars that the river has left.

#import fields/mass_balance
#import fields/water
#import meanders/model

@group(0) @binding(auto) var water_mean: texture_storage_2d<r32float, write>;

// The water stands this many of the channel's depths under its banks.
const FREEBOARD = 0.2;
// A speed in m/s that marks the channel's water as moving, so that steady flow replaces it before the water next steps.
const MARKER_SPEED = 0.05;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy) - 1;
    if any(cell > grid.size) {
        return;
    }
    let before = water_at(cell);
    let here = floodplain_at(nearest_on_map(cell));
    if !on_map(cell) || is_wall(before) || here.age == 0.0 || before.ground < meander.sea_level {
        copy_ghost_cell(cell);
        return;
    }
    let depth = max(here.level - FREEBOARD * meander.depth - before.ground, 0.0);
    let speed = MARKER_SPEED * f32(here.rest == 0.0 && depth > 0.0);
    store_water(cell, Water(before.ground, depth, vec2f(speed, 0.0)));
    let added = depth - before.depth;
    record_flux(select(WATER_REMOVED, WATER_ADDED, added > 0.0), abs(added), cell, NO_STEP);
    textureStore(water_mean, cell, vec4f(depth));
}
