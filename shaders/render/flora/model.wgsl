// A specimen that plants are drawn as. Its mesh lies within one unit of its foot on each axis.

struct Model {
    // The mean colour of its crown.
    color: vec3f,
    // The quad at which its mesh starts.
    first: u32,
    // Its widest radius, and its height.
    outline: vec2f,
    // The rank of its last card.
    leafy: f32,
    // The share of its circle that it covers, from above.
    opacity: f32,
    // Those that hold all of its quads up to each sixteenth of rank.
    chunks: array<u32, 16>,
}

@group(0) @binding(auto) var<storage> models: array<Model>;
