// The lay of the land at the start, which `surface/lay.rs` works out.

#import fields/grid
#import gpu/samplers

struct Lay {
    // In m².
    drainage: f32,
    // Beven and Kirkby's index: about 5 on a hillside, and over 10 on a valley floor.
    wetness: f32,
    // The height of the valleys nearby, as a share of the way from the lowest ground to the highest.
    valley_floor: f32,
}

@group(0) @binding(auto) var lay: texture_2d<f32>;

fn lay_at(metres: vec2f) -> Lay {
    let texel = textureSampleLevel(lay, linear, metres / map_extent(), 0.0);
    return Lay(exp(texel.x), texel.y, texel.z);
}
