// Turns the fields into maps that can be filtered.

#import fields/ground
#import fields/water
#import render/view

@group(0) @binding(auto) var relief: texture_storage_2d<r32float, write>;
// xy: the gradient of the ground, or of the water that hides it. zw: the water's velocity.
@group(0) @binding(auto) var slopes: texture_storage_2d<rgba16float, write>;
// x: the depth, which goes below zero on a shore so that filtering finds the waterline.
// y: sediment for each metre of water. z: how much of the cell a stream covers. w: how damp the ground is.
@group(0) @binding(auto) var wetness: texture_storage_2d<rgba16float, write>;

// Water shallower than this is a film on the ground, and not a body of water.
fn film_depth() -> f32 {
    return min(0.008 * grid.cell.x, 0.12);
}

fn body_depth(depth: vec4f) -> vec4f {
    return max(depth - film_depth(), vec4f(0.0)) * view.shows_water;
}

// Of the west, east, north and south neighbours.
struct Around {
    ground: vec4f,
    depth: vec4f,
}

fn around(cell: vec2i) -> Around {
    let west = water_at(nearest_on_map(cell - EAST));
    let east = water_at(nearest_on_map(cell + EAST));
    let north = water_at(nearest_on_map(cell - SOUTH));
    let south = water_at(nearest_on_map(cell + SOUTH));
    return Around(vec4f(west.ground, east.ground, north.ground, south.ground), vec4f(west.depth, east.depth, north.depth, south.depth));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = water_at(cell);
    let near = around(cell);
    let height = height_at(cell);
    let depth = body_depth(vec4f(here.depth)).x;
    let near_depths = body_depth(near.depth);
    let velocity = velocity_at(cell);

    // How far each neighbour's water lies over this cell's surface.
    let steps = select(vec4f(0.0), (near.ground - height) + (near_depths - depth), near_depths > vec4f(0.0));
    let banks = clamp(-steps, vec4f(0.0), 3.0 * near_depths);
    let shore = max(max(banks.x, banks.y), max(banks.z, banks.w));
    let gradient = mix(gradient_at(cell), 0.5 * (steps.yw - steps.xz) / grid.cell, hides_bed(depth));

    // A real channel is narrower than a cell: about 4·√Q metres wide (Leopold and Maddock 1953).
    // Water counts as one only where it has gathered, so that sheets on hillsides stay unpainted.
    let discharge = length(velocity) * here.depth * grid.cell.x;
    let gathered = here.depth / max(0.5 * min(near.depth.x + near.depth.y, near.depth.z + near.depth.w), WET);
    let channel = smoothstep(0.1, 0.3, here.depth / film_depth()) * mix(0.6, 1.25, smoothstep(1.0, 1.6, gathered));
    let stream = 4.0 * sqrt(discharge) / grid.cell.x * channel;
    let damp = smoothstep(0.0, 0.4, here.depth / film_depth());
    let load = sediment_at(cell) / max(here.depth, film_depth());

    textureStore(relief, cell, vec4f(height + depth));
    textureStore(slopes, cell, vec4f(clamp(gradient, vec2f(-100.0), vec2f(100.0)), velocity));
    textureStore(wetness, cell, vec4f(select(-shore, depth, depth > 0.0), min(vec3f(load, stream, damp), vec3f(1.0)) * view.shows_water));
}
