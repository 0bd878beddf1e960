// Returns a corner, in clip space, of one triangle that covers the screen.
fn screen_triangle_corner(index: u32) -> vec2f {
    return vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
}
