// Splits the ground into sand and bedrock, and finds how freely each cell's sand moves in this step.

#import dunes/model
#import fields/ground
#import fields/landforms
#import noise/value

@group(0) @binding(auto) var given_mobility: texture_2d<f32>;
@group(0) @binding(auto) var mobility: texture_storage_2d<r32float, write>;

// The strength of the gusts that start dunes on a flat bed, and their size in cells.
const GUSTINESS = 0.12;
const GUST_CELLS = 5.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = ground_at(cell);
    let thickness = sand_at(cell);
    textureStore(layers_next, cell, vec4f(thickness, (here.base - thickness) + here.change, 0.0, 0.0));

    let plants = f32(dune.has_plants) * plant_cover_at(cell).fuel;
    let is_open = here.base > dune.sea_level && ice_at(cell).thickness == 0.0;
    let gust = 1.0 + GUSTINESS * value_noise(vec2f(cell) / GUST_CELLS + 9.0 * dither(dune.seed), dune.seed).x;
    let free = load_clamped(given_mobility, cell).x * (1.0 - smoothstep(0.0, 0.5, plants)) * f32(is_open);
    textureStore(mobility, cell, vec4f(free * gust));
}
