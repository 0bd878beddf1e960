// Places the threads that update a rectangle of one mip level.

#import gpu/rectangle

struct MipLevel {
    index: u32,
}

@group(0) @binding(auto) var<storage> mip: MipLevel;

// The texel of a thread. The rectangle is that of level 0, and starts a texel earlier here because a level whose size
// was rounded down is slightly stretched.
fn mip_texel(thread: vec2u) -> vec2u {
    return max(rectangle_corner.texel >> vec2u(mip.index), vec2u(1u)) - 1u + thread;
}
