// The plants from above: what `render/flora/roof` makes of them.

#import render/beyond
#import render/maps

// The share of the sky's light that a closed canopy takes.
const CANOPY_GLOOM = 0.4;
// The share of the beam that leaves scatter into their own shadow.
const SCATTERED = vec3f(0.115, 0.105, 0.045);
// Of a usual tree, in metres.
const CANOPY_HEIGHT = 18.0;

// The root of the crowns' colour, times their cover, and that cover. Then the root of their height in 64 m, times it.
@group(0) @binding(auto) var canopy: texture_2d_array<f32>;

struct Wood {
    color: vec3f,
    // The cover of the trees that are drawn, and of those that the ground must stand in for.
    overhead: f32,
    painted: f32,
    // From 1 where they are drawn to 0 where they are not.
    drawn: f32,
}

fn canopy_layer(metres: vec2f, footprint: f32, layer: i32) -> vec4f {
    let level = log2(max(footprint * f32(textureDimensions(canopy).x) / map_extent().x, 1.0));
    return textureSampleLevel(canopy, linear, metres / map_extent(), layer, texture_level(level));
}

// The crowns' colour and their cover.
fn canopy_at(metres: vec2f, footprint: f32) -> vec4f {
    let texel = canopy_layer(metres, footprint, 0);
    let root = texel.rgb / max(texel.a, 0.02);
    return vec4f(root * root, texel.a);
}

// How high the trees stand, where they are thick enough to hide what is behind them.
fn wall_of_trees(metres: vec2f) -> f32 {
    let root = canopy_layer(metres, 6.0, 1).x;
    return 64.0 * root * min(1.6 * root, 0.55);
}

// An eye under trees opens to the gloom. Only shade is brightened, as a photographer would do it, so the sky keeps its colour.
fn eye_opening() -> f32 {
    return canopy_at(spot_at(view.eye.xz).metres, 25.0).a * saturate(1.2 - 2.0 * view.lift / CANOPY_HEIGHT);
}

// Multiplies the sky's light at a place with this much canopy overhead.
fn skylit(overhead: f32, opening: f32) -> f32 {
    return 1.0 + overhead * (2.0 * opening - CANOPY_GLOOM);
}

// Trees are drawn on the map alone, and only while they are wider than a pixel.
fn wood_at(spot: Spot, position: vec3f, footprint: f32) -> Wood {
    // Beyond the map a single crown would be a blot on the ground.
    let blur = max(0.7 * footprint, 45.0 * f32(spot.outside > 0.0));
    let crowns = canopy_at(spot.metres, blur);
    let range = distance(position, view.eye);
    // Open ground takes the usual height, so that shadows still fall on it.
    let root = (canopy_layer(spot.metres, blur, 1).x + 0.03) / (crowns.a + 0.06);
    let drawn = smoothstep(1.0, 2.6, 64.0 * root * root / (view.fine_angle * range)) * f32(spot.outside == 0.0);
    // From the side, trees hide more of the ground than they cover. They also shade each other.
    let hidden = 1.0 - pow(1.001 - crowns.a, 1.0 + 1.2 * (1.0 - abs(position.y - view.eye.y) / range));
    return Wood(0.7 * crowns.rgb, crowns.a * drawn, saturate(hidden) * (1.0 - drawn), drawn);
}
