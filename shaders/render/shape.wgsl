// Turns the fields into maps that can be filtered.

#import fields/ground
#import fields/water
#import render/view

@group(0) @binding(auto) var water_mean: texture_2d<f32>;
@group(0) @binding(auto) var relief: texture_storage_2d<rg32float, write>;
// xy: the gradient of the ground, or of the water that hides it. zw: the water's velocity.
@group(0) @binding(auto) var slopes: texture_storage_2d<rgba16float, write>;
// x: the depth, which goes below zero on a shore so that filtering finds the waterline.
// y: sediment, as a share of the most that it could hold. z: how much of the cell a stream covers. w: how damp the ground is.
@group(0) @binding(auto) var wetness: texture_storage_2d<rgba16float, write>;

// Water shallower than this is a film on the ground, and not a body of water.
fn film_depth() -> f32 {
    return min(0.008 * grid.cell.x, 0.12);
}

// The film counts again once it is a small part of the depth, so that a sea stands at its true level.
fn body_depth(depth: vec4f) -> vec4f {
    return clamp(1.5 * (depth - film_depth()), vec4f(0.0), depth) * f32(HAS_WATER);
}

struct Around {
    ground: vec4f,
    depth: vec4f,
}

// Of the neighbours at minus and plus `first`, and then `second`.
fn around(cell: vec2i, first: vec2i, second: vec2i) -> Around {
    let a = water_at(nearest_on_map(cell - first));
    let b = water_at(nearest_on_map(cell + first));
    let c = water_at(nearest_on_map(cell - second));
    let d = water_at(nearest_on_map(cell + second));
    return Around(vec4f(a.ground, b.ground, c.ground, d.ground), vec4f(a.depth, b.depth, c.depth, d.depth));
}

// How far each neighbour's water lies over a height, or `dry` if it has none.
fn water_over(near: Around, height: f32, dry: f32) -> vec4f {
    let depths = body_depth(near.depth);
    return select(vec4f(dry), (near.ground - height) + depths, depths > vec4f(0.0));
}

fn greatest(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = water_at(cell);
    let near = around(cell, EAST, SOUTH);
    let height = height_at(cell);
    let depth = body_depth(vec4f(here.depth)).x;
    let velocity = velocity_at(cell);

    let steps = water_over(near, height + depth, 0.0);
    let shore = greatest(clamp(-steps, vec4f(0.0), 4.0 * body_depth(near.depth)));
    let gradient = mix(gradient_at(cell), 0.5 * (steps.yw - steps.xz) / grid.cell, hides_bed(depth));
    let beside = greatest(max(water_over(near, height, -WALL), water_over(around(cell, EAST + SOUTH, EAST - SOUTH), height, -WALL)));
    let level = height + select(select(0.0, min(beside, 0.0), beside > -WALL), depth, depth > 0.0);

    // A real channel is narrower than a cell: about 4·√Q metres wide (Leopold and Maddock 1953).
    // Water counts as one only where it has gathered, so that sheets on hillsides stay unpainted.
    let discharge = length(velocity) * here.depth * grid.cell.x;
    let gathered = here.depth / max(0.5 * min(near.depth.x + near.depth.y, near.depth.z + near.depth.w), WET);
    let channel = smoothstep(0.1, 0.3, here.depth / film_depth()) * mix(0.6, 1.25, smoothstep(1.0, 1.6, gathered));
    let stream = 4.0 * sqrt(discharge) / grid.cell.x * channel;
    let damp = max(smoothstep(0.0, 1.0, max(here.depth, textureLoad(water_mean, cell, 0).x) / film_depth()), 0.4 * f32(beside > -0.5));
    let load = sediment_at(cell) / (view.full_load * max(here.depth, film_depth()));

    textureStore(relief, cell, vec4f(height, level, 0.0, 0.0));
    textureStore(slopes, cell, vec4f(clamp(gradient, vec2f(-100.0), vec2f(100.0)), velocity));
    textureStore(wetness, cell, vec4f(select(-shore, depth, depth > 0.0), min(vec3f(load, stream, damp), vec3f(1.0)) * f32(HAS_WATER)));
}
