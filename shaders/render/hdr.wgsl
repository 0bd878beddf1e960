// What the frame's HDR target holds: linear, pre-exposed radiance (rgb), and what kind of thing is there (a).
// Transparent layers multiply the alpha by their transmittance.

// Ground or its water. The target is cleared to this, and contours and overlays are drawn in proportion to it.
const GROUND_ALPHA = 1.0;
// Anything else that is lit.
const OBJECT_ALPHA = 0.0;
// A colour that is shown as it is, with no tone mapping.
const DISPLAY_ALPHA = -1.0;

// A 16-bit float ends at 65,504, and this leaves room for what is blended over it.
const MAX_RADIANCE = 2e4;

// The texel of an opaque thing that is lit as it is drawn.
fn object_texel(radiance: vec3f) -> vec4f {
    return vec4f(min(radiance, vec3f(MAX_RADIANCE)), OBJECT_ALPHA);
}
