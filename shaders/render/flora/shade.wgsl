// The shadows of plants, from the maps that `render/flora/cascades.rs` lays out.

#import gpu/samplers
#import noise/stipple
#import render/view

struct Cascades {
    // Right, up and toward the light.
    axes: mat3x3f,
    // On those axes, and then half the map's width. One that is not in use has almost none.
    centres: array<vec4f, 3>,
    // Half of each one's depth.
    depths: vec4f,
}

@group(0) @binding(auto) var<uniform> cascades: Cascades;
@group(0) @binding(auto) var cascade_depths: texture_depth_2d_array;

// The same in every tile of a large picture.
fn stipple(pixel: vec2f) -> f32 {
    return stipple_at(pixel + view.corner);
}

// From 0 in the middle of a cascade to 1 at its rim.
fn outward(place: vec3f, cascade: i32) -> f32 {
    let offset = abs(place - cascades.centres[cascade].xyz) / vec3f(cascades.centres[cascade].ww, 0.7 * cascades.depths[cascade]);
    return max(max(offset.x, offset.y), offset.z);
}

// The share of the beam that plants let through. Those within `clearance` metres do not count, and past the maps it is `beyond`.
fn lit_through_plants(position: vec3f, clearance: f32, beyond: f32, pixel: vec2f) -> f32 {
    let place = position * cascades.axes;
    let rims = vec3f(outward(place, 0), outward(place, 1), outward(place, 2));
    let noise = stipple(pixel);
    let rim = 0.99 - 0.15 * noise;
    let cascade = select(select(2, 1, rims.y < rim), 0, rims.x < rim);
    let centre = select(select(cascades.centres[2], cascades.centres[1], cascade == 1), cascades.centres[0], cascade == 0);
    let texel = 1.0 / f32(textureDimensions(cascade_depths).x);
    let uv = 0.5 + vec2f(0.5, -0.5) * (place.xy - centre.xy) / centre.w;
    let depth = 0.5 + 0.5 * (place.z - centre.z + clearance + 3.0 * texel * centre.w) / cascades.depths[cascade];

    var lit: f32;
    if IS_DETAILED {
        let arm = 0.9 * texel * vec2f(cos(1.57 * noise), sin(1.57 * noise));
        let other = vec2f(-arm.y, arm.x);
        lit = 0.25 * (tap(uv + arm, cascade, depth) + tap(uv - arm, cascade, depth) + tap(uv + other, cascade, depth) + tap(uv - other, cascade, depth));
    } else {
        lit = tap(uv, cascade, depth);
    }
    return mix(lit, beyond, smoothstep(0.55, 0.84, min(min(rims.x, rims.y), rims.z)));
}

fn tap(uv: vec2f, cascade: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(cascade_depths, nearer, uv, cascade, depth);
}
