// The clouds have one ray for each square of pixels, and one more square on every side.

#import render/ranges

struct Marching {
    // The pixels on a side of a square.
    scale: i32,
}

@group(0) @binding(auto) var<uniform> marching: Marching;

fn marched_pixel(ray: vec2i) -> vec2i {
    return (ray - 1) * marching.scale + marching.scale / 2;
}
