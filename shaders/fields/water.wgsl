// Surface water on a staggered grid, with all that a step needs of a cell in one texel. The texture has a border of
// ghost cells, which hold the boundary conditions and the velocities through the map's west and north edges.

#import fields/grid

const GRAVITY = 9.81;
// The bed elevation that marks a wall. No surface rises above it, so its faces stay closed.
const WALL = 1e9;
// The wetting threshold in metres: shallower water does not move. It is small even beside a 5 mm laboratory tank.
const WET = 1e-6;

struct Water {
    // The bed elevation in metres: the ground's base plus its change, rounded.
    ground: f32,
    depth: f32,
    // The velocity through the east face and through the south face, in m/s toward the east and the south.
    velocity: vec2f,
}

@group(0) @binding(auto) var water: texture_2d<f32>;
@group(0) @binding(auto) var water_next: texture_storage_2d<rgba32float, write>;
// Suspended sediment, as the metres of ground that it would make. Its ghost cells stay empty.
@group(0) @binding(auto) var sediment: texture_2d<f32>;
@group(0) @binding(auto) var sediment_next: texture_storage_2d<r32float, write>;

fn water_at(cell: vec2i) -> Water {
    let texel = textureLoad(water, padded_texel(cell), 0);
    return Water(texel.x, texel.y, texel.zw);
}

fn sediment_at(cell: vec2i) -> f32 {
    return textureLoad(sediment, padded_texel(cell), 0).x;
}

// Writes a cell of the next water texture. The border of ghost cells shifts its texel by one.
fn store_water(cell: vec2i, value: Water) {
    textureStore(water_next, cell + 1, vec4f(value.ground, value.depth, value.velocity));
}

// Copies a ghost cell to the next water texture unchanged, for kernels that compute only the map's own cells.
fn copy_ghost_cell(cell: vec2i) {
    textureStore(water_next, cell + 1, textureLoad(water, cell + 1, 0));
}

// The unit in the last place of each depth: the gap between it and the next f32.
fn ulp(depth: vec4f) -> vec4f {
    let exponent = bitcast<vec4u>(max(depth, vec4f(1e-20))) & vec4u(0x7f800000u);
    return bitcast<vec4f>(exponent - vec4u(23u << 23u));
}

// Returns its argument in a way that fast math cannot see through. That keeps a small difference from being merged into
// a large sum, which would round it away.
fn reassociation_barrier(difference: f32) -> f32 {
    return max(difference, -1e30);
}

fn is_wall(here: Water) -> bool {
    return here.ground > 0.5 * WALL;
}

// The velocity at a cell's centre: the mean of its two faces on each axis, in m/s toward the east and the south.
fn velocity_at(cell: vec2i) -> vec2f {
    let west_and_north = vec2f(water_at(cell - EAST).velocity.x, water_at(cell - SOUTH).velocity.y);
    return 0.5 * (water_at(cell).velocity + west_and_north);
}

// The velocity of the water in a cell of this `depth`, from its west, east, north and south `faces` and the depths
// `beyond` them. Water that enters from a shallower cell counts by its discharge, so that a fast film on a bank does
// not pass for the speed of the pool under it. `depth_averaged_velocity` in `src/water/layers.rs` is the same.
fn depth_averaged_velocity(faces: vec4f, beyond: vec4f, depth: f32) -> vec2f {
    let is_inflow = faces * vec4f(1.0, -1.0, 1.0, -1.0) > vec4f(0.0);
    let weighted = faces * select(vec4f(1.0), min(beyond * (1.0 / max(depth, WET)), vec4f(1.0)), is_inflow);
    return select(0.0, 0.5, depth > WET) * (weighted.xz + weighted.yw);
}

// The depth of a neighbour of a cell. A ghost cell that brings an inflow is a dry wall between steps.
fn depth_beside(cell: vec2i, offset: vec2i) -> f32 {
    let there = water_at(cell + offset);
    return select(there.depth, water_at(cell).depth, is_wall(there));
}

// The velocity that users read at a cell, in m/s toward the east and the south.
fn reported_velocity_at(cell: vec2i) -> vec2f {
    let here = water_at(cell);
    let west_and_north = vec2f(water_at(cell - EAST).velocity.x, water_at(cell - SOUTH).velocity.y);
    let beyond = vec4f(
        depth_beside(cell, -EAST), depth_beside(cell, EAST),
        depth_beside(cell, -SOUTH), depth_beside(cell, SOUTH),
    );
    return depth_averaged_velocity(vec4f(west_and_north, here.velocity).xzyw, beyond, here.depth);
}
