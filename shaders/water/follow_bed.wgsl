// Puts the water on ground that geological steps have changed. The sea and lakes keep their level and come to rest, and
// rivers keep their depth.

#import fields/ground
#import fields/mass_balance
#import fields/water

struct Sea {
    // In metres. It is far below any ground if there is no sea.
    @size(16) level: f32,
}

@group(0) @binding(auto) var<uniform> sea: Sea;
@group(0) @binding(auto) var water_mean: texture_storage_2d<r32float, write>;

// Water that is deeper than this many metres, and slower than this many m/s, is a lake. So is any that is at rest.
const LAKE_DEPTH = 1.0;
const LAKE_SPEED = 0.02;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy) - 1;
    if any(cell > grid.size) {
        return;
    }
    let before = water_at(cell);
    if !on_map(cell) || is_wall(before) {
        copy_ghost_cell(cell);
        return;
    }
    var after = Water(height_at(cell), before.depth, before.velocity);
    if after.ground < sea.level {
        after = Water(after.ground, sea.level - after.ground, vec2f(0.0));
    } else if before.depth > 0.0 && length(before.velocity) <= LAKE_SPEED * f32(before.depth > LAKE_DEPTH) {
        after = Water(after.ground, max(before.depth + (before.ground - after.ground), 0.0), vec2f(0.0));
    }
    store_water(cell, after);
    let added = after.depth - before.depth;
    record_flux(select(WATER_REMOVED, WATER_ADDED, added > 0.0), abs(added), cell, NO_STEP);
    textureStore(water_mean, cell, vec4f(after.depth));
}
