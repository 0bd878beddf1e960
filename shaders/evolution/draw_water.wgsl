// Replaces the surface water with the sea, the lakes, and rivers at the normal depth of their routed discharge. It also
// writes the geology that the surface rules and the layers read.

#import evolution/model
#import fields/mass_balance
#import fields/water

struct Runoff {
    // The rain that runs off, in m/s. It is negative in a world with no surface water.
    rate: f32,
    // The erosion rate, in metres a year, at which the relative wear is a half.
    usual_erosion: f32,
}

@group(0) @binding(auto) var<uniform> runoff: Runoff;
@group(0) @binding(auto) var receivers: texture_2d<f32>;
@group(0) @binding(auto) var raised: texture_2d<i32>;
@group(0) @binding(auto) var filled: texture_2d<i32>;
@group(0) @binding(auto) var areas: texture_2d<f32>;
@group(0) @binding(auto) var rock_column: texture_2d<f32>;
@group(0) @binding(auto) var geology_out: texture_storage_2d<rgba32float, write>;
@group(0) @binding(auto) var water_mean: texture_storage_2d<r32float, write>;
@group(0) @binding(auto) var water_max: texture_storage_2d<r32float, write>;

const MANNING = 0.04;
// A step leaves hollows in the sediment that it lays down. Those less deep than this hold no lake.
const MIN_LAKE_DEPTH = 3.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy) - 1;
    if any(cell > grid.size) {
        return;
    }
    let texel = textureLoad(water, id.xy, 0);
    if !on_map(cell) || texel.x > 0.5 * WALL {
        textureStore(water_next, id.xy, vec4f(texel.xy, 0.0, 0.0));
        return;
    }
    let here = ground_at(cell);
    let height = here.base + here.change;
    let level = textureLoad(filled, cell, 0).x;
    let lake = height_over(level, textureLoad(raised, cell, 0).x);
    var depth = max(select(0.0, lake, lake > MIN_LAKE_DEPTH), evolution.sea_level - height);
    var velocity = vec2f(0.0);
    let area = textureLoad(areas, cell, 0).x;
    let offset = offset_toward(min(u32(textureLoad(receivers, cell, 0).x), PIT));
    if depth <= 0.0 && any(offset != vec2i(0)) {
        let way = vec2f(offset) * grid.cell;
        let slope = max(height_over(level, textureLoad(filled, neighbour(cell, offset), 0).x) / length(way), 2e-3);
        let unit_discharge = max(runoff.rate * area / grid.cell.x, 1e-12);
        depth = pow(MANNING * unit_discharge / sqrt(slope), 0.6);
        velocity = unit_discharge / depth * normalize(way);
    }
    let wet = f32(runoff.rate >= 0.0) * vec3f(max(depth, 0.0), velocity);
    store_water(cell, Water(height, wet.x, wet.yz));
    record_flux(select(WATER_REMOVED, WATER_ADDED, wet.x > texel.y), abs(wet.x - texel.y), cell, NO_STEP);
    textureStore(water_mean, cell, wet.xxxx);
    textureStore(water_max, cell, wet.xxxx);

    let column = textureLoad(rock_column, cell, 0);
    let alluvium = max(here.soil - REGOLITH, 0.0);
    let relative_wear = saturate(0.5 * column.z / runoff.usual_erosion);
    textureStore(geology_out, cell, vec4f(area, max(column.y + alluvium, 0.0), alluvium, relative_wear));
}
