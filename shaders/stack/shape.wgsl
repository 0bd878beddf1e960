// What the shapes share: their own coordinates, in which the radius is 1, and how they meet the ground.

#import stack/entry

struct ShapeParams {
    centre: vec2f,
    // Half its width and half its length, in metres.
    half_size: vec2f,
    // The direction on the map of its own x axis.
    east: vec2f,
    height: f32,
    // One of the constants below.
    blend: u32,
    base: f32,
    // 0 if the base is the ground at the centre.
    has_base: u32,
}

@group(0) @binding(auto) var<storage> shape: ShapeParams;

const BLEND_ADD = 0u;
const BLEND_MAX = 2u;
const BLEND_MIN = 3u;

fn local_place(cell: vec2i) -> vec2f {
    let offset = place_of(cell) - shape.centre;
    return vec2f(dot(offset, shape.east), dot(offset, vec2f(-shape.east.y, shape.east.x))) / shape.half_size;
}

// Returns fractal noise whose largest features are `size` radii across.
fn shape_noise(local: vec2f, size: f32, stream: u32) -> f32 {
    return fractal(local / size, size * shape.half_size.x, stream);
}

// The distance from the centre in radii, which noise changes by up to about `ragged` of itself.
fn ragged_radius(local: vec2f, ragged: f32) -> f32 {
    return length(local) * (1.0 + ragged * clamp(shape_noise(local, 0.7, 0u), -1.0, 1.0));
}

// Stores a `relief` in metres. `levelling` is how fully the base replaces the ground, unless the shape is added.
fn store_shape(cell: vec2i, relief: f32, levelling: f32, covered: f32) {
    let ground = texel(below, cell).x;
    let base = select(below_near(shape.centre), shape.base, shape.has_base != 0u);
    var height = ground + relief + f32(shape.blend != BLEND_ADD) * levelling * (base - ground);
    height = select(height, max(height, ground), shape.blend == BLEND_MAX);
    height = select(height, min(height, ground), shape.blend == BLEND_MIN);
    textureStore(heights, cell, vec4f(height));
    textureStore(footprint, cell, vec4f(covered));
}
