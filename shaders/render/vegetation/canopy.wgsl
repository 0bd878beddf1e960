// Samples the canopy map: the plants seen from above, as `render/vegetation/resolve_canopy` writes them.

#import render/maps
#import render/surround

// The fraction of skylight that a closed canopy blocks.
const CANOPY_OCCLUSION = 0.4;
// The fraction of direct light that leaves scatter into their own shadow.
const LEAF_SCATTER = vec3f(0.115, 0.105, 0.045);
// The height of a typical tree, in metres.
const CANOPY_HEIGHT = 18.0;

// Layer 0 holds √colour × cover (rgb) and cover (a). Layer 1 holds √(height / 64 m) × cover.
@group(0) @binding(auto) var canopy: texture_2d_array<f32>;

// The canopy over a point of the ground.
struct CanopySample {
    color: vec3f,
    // `overhead` is the cover of trees drawn as geometry, and `far_cover` that of trees painted onto the ground.
    overhead: f32,
    far_cover: f32,
    // Fades from 1 where trees are drawn as geometry to 0 where they are too small for it.
    drawn: f32,
}

// Samples one layer of the canopy map, blurred over `footprint` metres.
fn canopy_layer(map_pos: vec2f, footprint: f32, layer: i32) -> vec4f {
    let level = log2(max(footprint * f32(textureDimensions(canopy).x) / map_extent().x, 1.0));
    return textureSampleLevel(canopy, linear, map_pos / map_extent(), layer, texture_level(level));
}

// The crowns over a point, seen from above.
struct Crowns {
    color: vec3f,
    // The fraction of the ground that they cover.
    cover: f32,
}

fn canopy_at(map_pos: vec2f, footprint: f32) -> Crowns {
    let texel = canopy_layer(map_pos, footprint, 0);
    let sqrt_color = texel.rgb / max(texel.a, 0.02);
    return Crowns(sqrt_color * sqrt_color, texel.a);
}

// Returns a rough height in metres for the wall of trees that blocks a reflection ray. It is biased on purpose, so that
// sparse trees block little. The canopy is blurred over 6 m.
fn tree_line_height(map_pos: vec2f) -> f32 {
    let sqrt_height = canopy_layer(map_pos, 6.0, 1).x;
    // The sample is √(height / 64 m) × cover, so 64 m times its square is height × cover². The 1.6 restores the true
    // height at a cover of about 0.8. The cap of 0.55 limits that gain in results over 12 m: a closed canopy 18 m tall
    // gives 19 m, and one 40 m tall gives 28 m.
    return 64.0 * sqrt_height * min(1.6 * sqrt_height, 0.55);
}

// Returns the eye's adaptation to the shade under trees, from 0 to 1. Only shaded surfaces are brightened by it, so the
// sky keeps its colour.
fn canopy_adaptation() -> f32 {
    // The cover is averaged over 25 m around the eye. The adaptation fades as the eye rises out of the trees:
    // `view.lod_height` is at least half the eye's height over the ground.
    return canopy_at(view.eye.xz, 25.0).cover * f32(distance_outside(view.eye.xz) == 0.0)
        * saturate(1.2 - 2.0 * view.lod_height / CANOPY_HEIGHT);
}

// Returns the factor on skylight under a canopy cover of `overhead`, given the eye's `adaptation`. Under a closed
// canopy it runs from 0.6, seen from outside, to 2.6 for a fully adapted eye.
fn canopy_sky_factor(overhead: f32, adaptation: f32) -> f32 {
    return 1.0 + overhead * (2.0 * adaptation - CANOPY_OCCLUSION);
}

// Tree heights in pixels between which painted canopy gives way to geometry.
const TREES_APPEAR_PIXELS = 1.0;
const TREES_DRAWN_PIXELS = 2.6;

// Splits the canopy into trees drawn as geometry and trees painted onto the ground. Trees are drawn only on the map,
// and only while taller than a pixel. `footprint` is the pixel's width in metres.
fn canopy_sample_at(mapped: MapPoint, position: vec3f, footprint: f32) -> CanopySample {
    // Beyond the map the canopy is blurred, or a single crown would be a blot on the ground.
    let blur = max(0.7 * footprint, 45.0 * f32(mapped.outside > 0.0));
    let crowns = canopy_at(mapped.map_pos, blur);
    let range = distance(position, view.eye);
    // Dividing by the cover recovers √(height / 64 m). The small terms make that 0.5, or 16 m, on open ground, so that
    // shadows still fall on it.
    let sqrt_height = (canopy_layer(mapped.map_pos, blur, 1).x + 0.03) / (crowns.cover + 0.06);
    let drawn = smoothstep(
        TREES_APPEAR_PIXELS,
        TREES_DRAWN_PIXELS,
        64.0 * sqrt_height * sqrt_height / (view.output_pixel_angle * range),
    ) * f32(mapped.outside == 0.0);
    // Seen from the side, trees hide more ground than they cover from above: a level ray crosses 2.2 canopies. They
    // also shade each other, which the 0.7 on their colour stands for.
    let hidden = 1.0 - pow(1.001 - crowns.cover, 1.0 + 1.2 * (1.0 - abs(position.y - view.eye.y) / range));
    return CanopySample(0.7 * crowns.color, crowns.cover * drawn, saturate(hidden) * (1.0 - drawn), drawn);
}
