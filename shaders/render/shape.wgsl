// Turns the fields into maps that can be filtered.

#import fields/ground
#import fields/water
#import render/view

@group(0) @binding(auto) var relief: texture_storage_2d<r32float, write>;
// xy: the ground's gradient. zw: the water's velocity.
@group(0) @binding(auto) var slopes: texture_storage_2d<rgba16float, write>;
// x: the depth, which goes below zero on a shore so that filtering finds the waterline.
// y: sediment for each metre of water. z: how much of the cell a stream covers. w: how damp the ground is.
@group(0) @binding(auto) var wetness: texture_storage_2d<rgba16float, write>;

// Water shallower than this is a film on the ground, and not a body of water.
fn film_depth() -> f32 {
    return min(0.004 * grid.cell.x, 0.12);
}

fn body_depth(here: Water) -> f32 {
    return max(here.depth - film_depth(), 0.0) * view.shows_water;
}

// How far a neighbour's water lies below this cell's ground, up to a few times its own depth.
fn bank(height: f32, cell: vec2i) -> f32 {
    let there = water_at(nearest_on_map(cell));
    let depth = body_depth(there);
    return clamp(height - there.ground - depth, 0.0, 3.0 * depth);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = water_at(cell);
    let height = height_at(cell);
    let depth = body_depth(here);
    let shore = max(max(bank(height, cell - EAST), bank(height, cell + EAST)), max(bank(height, cell - SOUTH), bank(height, cell + SOUTH)));
    let velocity = velocity_at(cell);

    // A real channel is narrower than a cell: about 4·√Q metres wide (Leopold and Maddock 1953).
    let discharge = length(velocity) * here.depth * grid.cell.x;
    let stream = 4.0 * sqrt(discharge) / grid.cell.x * smoothstep(0.1, 0.3, here.depth / film_depth());
    let damp = smoothstep(0.0, 0.4, here.depth / film_depth());
    let load = sediment_at(cell) / max(here.depth, film_depth());

    textureStore(relief, cell, vec4f(height + depth));
    textureStore(slopes, cell, vec4f(clamp(gradient_at(cell), vec2f(-100.0), vec2f(100.0)), velocity));
    textureStore(wetness, cell, vec4f(select(-shore, depth, depth > 0.0), min(vec3f(load, stream, damp), vec3f(1.0)) * view.shows_water));
}
