// Lowers each outlet on the map's edge with the land inside it, if it is the higher. It would else stand as a wall.

#import evolution/model
#import fields/mass_balance
#import fields/water

@group(0) @binding(auto) var receivers: texture_2d<f32>;
// x: the metres eroded.
@group(0) @binding(auto) var exchanges: texture_2d<f32>;
@group(0) @binding(auto) var deposits: texture_storage_2d<r32float, write>;

// x is the place along an edge, and y is the edge: west, east, north or south. The first two have the corners.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let along = i32(id.x);
    let across = (grid.size - 1) * i32(id.y & 1u);
    let cell = select(vec2i(along + 1, across.y), vec2i(across.x, along), id.y < 2u);
    if !on_map(cell + vec2i(i32(id.y >= 2u), 0)) || textureLoad(receivers, cell, 0).x != f32(OUTLET) {
        return;
    }
    let margin = vec2i(evolution.wraps == vec2u(0u)) * vec2i(grid.size > vec2i(2));
    let inner = clamp(cell, margin, grid.size - 1 - margin);
    let can_erode = forcing_at(cell).erodibility > 0.0 && !is_wall(water_at(cell));
    let most = f32(can_erode) * (1.0 - ground_at(cell).hardness) * textureLoad(exchanges, inner, 0).x;
    // Under the sea, nothing depends on its height, so it follows a sinking floor too.
    let is_submerged = can_erode && height_at(cell) < evolution.sea_level;
    let eroded = clamp(height_at(cell) - height_at(inner), 0.0, select(most, MAX_ELEVATION, is_submerged));
    textureStore(deposits, cell, vec4f(-eroded));
    record_flux(GROUND_REMOVED, eroded, cell, evolution.number);
}
