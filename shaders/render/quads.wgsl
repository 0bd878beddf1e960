// From -1 to 1: the corner of its quad that a vertex is.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(select(-1.0, 1.0, ((index + 1u) & 2u) != 0u), select(-1.0, 1.0, (index & 2u) != 0u));
}
