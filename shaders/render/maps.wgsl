// The filterable maps that shading samples. `render/derive_maps` and `render/overview` describe their channels.

#import fields/grid
#import gpu/samplers
#import render/view

@group(0) @binding(auto) var slopes: texture_2d<f32>;
@group(0) @binding(auto) var wetness: texture_2d<f32>;
@group(0) @binding(auto) var overview: texture_2d<f32>;
// What `render/emission_map` writes is the first layer, and what `render/cover_map` writes is the last.
@group(0) @binding(auto) var cover_maps: texture_2d_array<f32>;

// The footprint at which a map is sampled at its finest mip level.
const FULL_DETAIL = 0.0;

// The mip level for a pixel that covers `footprint` metres. The 0.8 biases it toward a sharper level.
fn map_level(footprint: f32) -> f32 {
    return texture_level(log2(max(0.8 * footprint / grid.cell.x, 1.0)));
}

fn sample_map(map: texture_2d<f32>, map_pos: vec2f, footprint: f32) -> vec4f {
    return textureSampleLevel(map, linear, map_pos / map_extent(), map_level(footprint));
}

fn sample_cover(layer: i32, map_pos: vec2f, footprint: f32) -> vec4f {
    return textureSampleLevel(cover_maps, linear, map_pos / map_extent(), layer, map_level(footprint));
}

// A sample of the wetness map.
struct Wetness {
    // The water's depth in metres. It goes negative on a shore.
    depth: f32,
    // The sediment load, from 0 to 1.
    load: f32,
    // The fraction of the cell that a stream covers.
    stream: f32,
    // From 0 on dry ground to 1 on soaked ground.
    dampness: f32,
}

fn unpack_wetness(texel: vec4f) -> Wetness {
    return Wetness(texel.x, texel.y, texel.z, texel.w);
}

fn sample_wetness(map_pos: vec2f, footprint: f32) -> Wetness {
    return unpack_wetness(sample_map(wetness, map_pos, footprint));
}

// A sample of the slope map. Both vectors point east and south.
struct Slope {
    // The gradient of the ground, or of the water that hides it.
    gradient: vec2f,
    // The water's velocity, in m/s.
    velocity: vec2f,
}

fn sample_slope(map_pos: vec2f, footprint: f32) -> Slope {
    let texel = sample_map(slopes, map_pos, footprint);
    return Slope(texel.xy, texel.zw);
}

// Returns the unit normal of a heightfield with this gradient.
fn normal_from_gradient(gradient: vec2f) -> vec3f {
    return normalize(vec3f(-gradient.x, 1.0, -gradient.y));
}

// Returns the width in metres that a pixel covers on a surface. It is the geometric mean of the footprint's two axes,
// and at least a fifth of the longer, so that grazing views neither blur nor alias much.
fn footprint_of(position: vec3f) -> f32 {
    let sides = vec2f(length(dpdx(position)), length(dpdy(position)));
    return max(max(sqrt(sides.x * sides.y), 0.2 * max(sides.x, sides.y)), 1e-7);
}
