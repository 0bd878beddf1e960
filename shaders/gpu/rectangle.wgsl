// The part of a texture that a kernel updates.

struct RectangleCorner {
    // The texel of the kernel's first thread.
    texel: vec2u,
}

@group(0) @binding(auto) var<storage> rectangle_corner: RectangleCorner;
