// Sets a stroke's levels for its next dab.

#import world/stroke

struct LevelQuery {
    // The texel of `ground_before` that gives the height.
    texel: vec2i,
    // The metres by which the level lies above that height.
    offset: f32,
    // The metres by which the level lies below the previous one, at least.
    fall: f32,
    // 1 for the stroke's first dab.
    is_first: u32,
}

@group(0) @binding(auto) var<storage> query: LevelQuery;
// A part of the ground as it was before the stroke. The height is the sum of x and y.
@group(0) @binding(auto) var ground_before: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read_write> stroke_levels: StrokeLevels;

@compute @workgroup_size(1)
fn main() {
    let ground = textureLoad(ground_before, query.texel, 0);
    let level = (ground.x + ground.y) + query.offset;
    if query.is_first != 0u {
        stroke_levels = StrokeLevels(level, level);
    } else {
        stroke_levels = StrokeLevels(min(level, stroke_levels.present - query.fall), stroke_levels.present);
    }
}
