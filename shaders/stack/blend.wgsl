// Ends an entry: blends its proposal into the ground below it, as far as its mask and the earlier protections allow.

#import stack/entry

// Each member but the first is 1 or 0.
struct Blending {
    strength: f32,
    protects: u32,
    is_river: u32,
    is_erosion: u32,
}

@group(0) @binding(auto) var<storage> blending: Blending;
@group(0) @binding(auto) var mask: texture_2d<f32>;
// The distance to protected ground (x) and to a river's channel (y).
@group(0) @binding(auto) var clearances: texture_2d<f32>;
// It is one texel unless the entry adds to them.
@group(0) @binding(auto) var clearances_next: texture_storage_2d<rg32float, write>;

// A change may grow by this much for each metre from ground that must stay. It is as steep as a road's cut and fill,
// so that a later pad can level those.
const ALLOWED_SLOPE = 1.0;
// A weight of a half counts as this far from protected ground, in metres.
const HALF_WEIGHT_DISTANCE = 40.0;

fn distance_for(weight: f32) -> f32 {
    return min(HALF_WEIGHT_DISTANCE * (1.0 - weight) / max(weight, 1e-9), FAR);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let ground = texel(below, cell).x;
    let weight = texel(mask, cell).x;
    let earlier = texel(clearances, cell).xy;
    let allowed = vec2f(earthwork_rise(earlier.x, ALLOWED_SLOPE), earthwork_rise(earlier.y, ALLOWED_SLOPE));
    let near_river = min(allowed.x, allowed.y);
    let change = blending.strength * weight * (textureLoad(heights, cell).x - ground);
    let deepest = select(allowed.x, near_river, blending.is_erosion != 0u);
    textureStore(heights, cell, vec4f(ground + clamp(change, -deepest, near_river)));

    let covered = saturate(textureLoad(footprint, cell).x);
    textureStore(footprint, cell, vec4f(covered * weight));
    if all(vec2u(cell) < textureDimensions(clearances_next)) {
        let drawn = textureLoad(clearance, cell).x;
        let own = max(select(drawn, distance_for(covered), drawn < 0.0), distance_for(weight));
        let added = select(vec2f(FAR), vec2f(own), vec2u(blending.protects, blending.is_river) != vec2u(0u));
        textureStore(clearances_next, cell, vec4f(min(earlier, added), 0.0, 0.0));
    }
}
