// The state of the systems that can be off. Each texture is then one texel of zeros.

// Metres of water.
@group(0) @binding(auto) var snowpack: texture_2d<f32>;
@group(0) @binding(auto) var snowpack_next: texture_storage_2d<r32float, write>;
// Metres of water, and the running average of the share of the soil's room that they fill.
@group(0) @binding(auto) var soil_water: texture_2d<f32>;
@group(0) @binding(auto) var soil_water_next: texture_storage_2d<rg32float, write>;
// The fire's seconds since it came, or 0 if it never did; and its scar, from 1 when fresh to 0 when healed.
@group(0) @binding(auto) var blaze: texture_2d<f32>;
@group(0) @binding(auto) var blaze_next: texture_storage_2d<rg32float, write>;
// From 0 to 1: the hold of roots, the fuel, the share of that which is trees, and the surface rules' moisture.
@group(0) @binding(auto) var plant_cover: texture_2d<f32>;

// Snow and soil water are whole numbers of this, so that up to `DEEPEST_STORE` no sum of them rounds.
const DROP = 1.0 / 1048576.0;
const DEEPEST_STORE = 12.0;
// A scar is this fresh or more for as long as its plants are dead.
const CHARRED = 0.6;

fn is_kept(map: texture_2d<f32>) -> bool {
    return textureDimensions(map).x > 1u;
}

fn texel_or_only(map: texture_2d<f32>, cell: vec2i) -> vec4f {
    return textureLoad(map, min(cell, vec2i(textureDimensions(map)) - 1), 0);
}
