// The water: all that a step needs of a cell, in one texel. The texture has a ring around the
// map, which holds the edges' conditions and the speeds of the west and north border faces.

#import fields/grid

const GRAVITY = 9.81;
// The ground height of a wall. No surface clears it, so its faces stay shut.
const WALL = 1e9;
// Shallower water stays where it is. A micron is small even beside a 5 mm laboratory tank.
const WET = 1e-6;

struct Water {
    // The ground's base plus its change, rounded.
    ground: f32,
    depth: f32,
    // Through the east face and the south face, in m/s toward the east and the south.
    speed: vec2f,
}

@group(0) @binding(auto) var water: texture_2d<f32>;
@group(0) @binding(auto) var water_next: texture_storage_2d<rgba32float, write>;
// The ground that suspended sediment would make, in metres. Its ring stays empty.
@group(0) @binding(auto) var sediment: texture_2d<f32>;
@group(0) @binding(auto) var sediment_next: texture_storage_2d<r32float, write>;

fn water_at(cell: vec2i) -> Water {
    let texel = textureLoad(water, ringed(cell), 0);
    return Water(texel.x, texel.y, texel.zw);
}

fn sediment_at(cell: vec2i) -> f32 {
    return textureLoad(sediment, ringed(cell), 0).x;
}

fn store_water(cell: vec2i, value: Water) {
    textureStore(water_next, cell + 1, vec4f(value.ground, value.depth, value.speed));
}

// For kernels that change only the map: carries a texel of the ring over as it is.
fn keep_ring(cell: vec2i) {
    textureStore(water_next, cell + 1, textureLoad(water, cell + 1, 0));
}

// The spacing of f32 at a depth.
fn spacing(depth: vec4f) -> vec4f {
    let exponent = bitcast<vec4u>(max(depth, vec4f(1e-20))) & vec4u(0x7f800000u);
    return bitcast<vec4f>(exponent - vec4u(23u << 23u));
}

// A difference that fast math cannot merge into a sum, which would round it away on a mountain.
fn apart(difference: f32) -> f32 {
    return max(difference, -1e30);
}

fn is_wall(here: Water) -> bool {
    return here.ground > 0.5 * WALL;
}

// The velocity at a cell's centre.
fn velocity_at(cell: vec2i) -> vec2f {
    return 0.5 * (water_at(cell).speed + vec2f(water_at(cell - EAST).speed.x, water_at(cell - SOUTH).speed.y));
}
