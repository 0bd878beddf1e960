// The sediment that lies over the ground as it was before any was laid.

#import carve/disc

@group(0) @binding(auto) var unburied: texture_2d<f32>;

// The height, and how fully it is sediment.
fn cover_at(cell: vec2i) -> vec2f {
    let height = ground_at(cell);
    return vec2f(height, saturate(height - textureLoad(unburied, nearest(cell), 0).x));
}

fn store_covered(cell: vec2i, height: f32) {
    store_ground(cell, max(height, textureLoad(unburied, cell, 0).x));
}
