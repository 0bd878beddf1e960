// Derives the renderer's heightfield and its filterable 16-bit maps from the simulation's fields.

#import fields/ground
#import fields/landforms
#import fields/water
#import gpu/rectangle
#import render/view

// The running average of the water's depth, in metres.
@group(0) @binding(auto) var water_mean: texture_2d<f32>;
// x: the ground's height. y: the water level, which is extended under the banks. Both are in metres.
@group(0) @binding(auto) var heightfield: texture_storage_2d<rg32float, write>;
// xy: the gradient of the ground, or of the water that hides it. zw: the water's velocity, in m/s.
@group(0) @binding(auto) var slopes: texture_storage_2d<rgba16float, write>;
// x: the water's depth in metres, which goes negative on a shore so that filtering finds the waterline.
// y: the sediment load, as a fraction of the greatest possible.
// z: the fraction of the cell that a stream covers.
// w: the dampness of the ground, from 0 to 1.
@group(0) @binding(auto) var wetness: texture_storage_2d<rgba16float, write>;

// Returns the depth in metres under which water is drawn as a film on the ground, and not as a body of water.
fn film_depth() -> f32 {
    return min(0.008 * grid.cell.x, 0.12);
}

// Returns the depths that are drawn. They are 0 up to the film's depth, and catch up with the true depth at three times
// that, so that a sea stands at its true level.
fn body_depth(depth: vec4f) -> vec4f {
    return clamp(1.5 * (depth - film_depth()), vec4f(0.0), depth) * f32(HAS_WATER);
}

// The thickness of the ice that is drawn at a cell, or at the nearest one.
fn drawn_ice_at(cell: vec2i) -> f32 {
    return select(0.0, ice_at(nearest_on_map(cell)).thickness, HAS_ICE);
}

// A cell's water, on ground that includes any ice. Ice hides the water that it displaces, and none is
// drawn on molten lava.
fn visible_water_at(cell: vec2i) -> Water {
    let here = water_at(nearest_on_map(cell));
    let ice = drawn_ice_at(cell);
    let is_boiled = HAS_LAVA && here.depth < 1.0 && lava_at(nearest_on_map(cell)).molten > 0.0;
    return Water(here.ground + ice, max(here.depth - ice, 0.0) * f32(!is_boiled), here.velocity);
}

// The ground heights and water depths of four neighbouring cells.
struct Neighbours {
    ground: vec4f,
    depth: vec4f,
}

// Loads the neighbours at minus and plus `first`, and then at minus and plus `second`.
fn load_neighbours(cell: vec2i, first: vec2i, second: vec2i) -> Neighbours {
    let a = visible_water_at(cell - first);
    let b = visible_water_at(cell + first);
    let c = visible_water_at(cell - second);
    let d = visible_water_at(cell + second);
    return Neighbours(vec4f(a.ground, b.ground, c.ground, d.ground), vec4f(a.depth, b.depth, c.depth, d.depth));
}

// Returns how far each neighbour's water level lies above `height`, or `dry` for a neighbour without water.
fn water_over(near: Neighbours, height: f32, dry: f32) -> vec4f {
    let depths = body_depth(near.depth);
    return select(vec4f(dry), (near.ground - height) + depths, depths > vec4f(0.0));
}

fn max_component(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

// The coefficient a of the hydraulic geometry w = a·√Q, for w in metres and Q in m³/s.
const CHANNEL_WIDTH_COEFFICIENT = 4.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if !on_map(cell) {
        return;
    }
    let here = visible_water_at(cell);
    let near = load_neighbours(cell, EAST, SOUTH);
    let height = height_at(cell) + drawn_ice_at(cell);
    let depth = body_depth(vec4f(here.depth)).x;
    let velocity = velocity_at(cell);

    // On a shore, the stored depth is minus the height of the ground above the neighbouring water. That height is
    // capped at four times the water's depth, or a high bank would pull the filtered waterline to the wet cell's
    // centre.
    let steps = water_over(near, height + depth, 0.0);
    let shore = max_component(clamp(-steps, vec4f(0.0), 4.0 * body_depth(near.depth)));
    let ice_rise = vec2f(
        drawn_ice_at(cell + EAST) - drawn_ice_at(cell - EAST),
        drawn_ice_at(cell + SOUTH) - drawn_ice_at(cell - SOUTH),
    );
    let dry_gradient = gradient_at(cell) + 0.5 * ice_rise / grid.cell;
    let gradient = mix(dry_gradient, 0.5 * (steps.yw - steps.xz) / grid.cell, deep_water_factor(depth));
    // A dry cell takes the highest water level around it, but no higher than its own ground, so that a lake stays level
    // up to its bank. `-WALL` is a very low level that stands for a dry neighbour.
    let neighbour_level = max_component(
        max(
            water_over(near, height, -WALL),
            water_over(load_neighbours(cell, EAST + SOUTH, EAST - SOUTH), height, -WALL),
        ),
    );
    let level = height + select(select(0.0, min(neighbour_level, 0.0), neighbour_level > -WALL), depth, depth > 0.0);

    // A real channel is narrower than a cell: about 4·√Q metres wide (Leopold and Maddock 1953), for a discharge Q.
    let discharge = length(velocity) * here.depth * grid.cell.x;
    // `convergence` is the depth over the mean depth of two opposite neighbours. `channel` scales the width: by 0 for a
    // trace of water, by 0.6 for sheet flow, so that hillsides are seldom painted, and by 1.25 for converged flow.
    let convergence = here.depth / max(0.5 * min(near.depth.x + near.depth.y, near.depth.z + near.depth.w), WET);
    let channel = smoothstep(0.1, 0.3, here.depth / film_depth()) * mix(0.6, 1.25, smoothstep(1.0, 1.6, convergence));
    let stream = CHANNEL_WIDTH_COEFFICIENT * sqrt(discharge) / grid.cell.x * channel;
    // Ground is soaked under a full film, now or on average, and damp on a bank less than 0.5 m over the water.
    let damp = max(
        smoothstep(0.0, 1.0, max(here.depth, textureLoad(water_mean, cell, 0).x) / film_depth()),
        0.4 * f32(neighbour_level > -0.5),
    ) * f32(drawn_ice_at(cell) == 0.0);
    let load = sediment_at(cell) / (view.max_concentration * max(here.depth, film_depth()));

    textureStore(heightfield, cell, vec4f(height, level, 0.0, 0.0));
    textureStore(slopes, cell, vec4f(clamp(gradient, vec2f(-100.0), vec2f(100.0)), velocity));
    textureStore(
        wetness,
        cell,
        vec4f(select(-shore, depth, depth > 0.0), min(vec3f(load, stream, damp), vec3f(1.0)) * f32(HAS_WATER)),
    );
}
