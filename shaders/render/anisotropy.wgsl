// Anisotropic filtering: several taps along the long axis of a pixel's footprint on the ground. The ground is shaded in
// screen space, where derivatives would cross silhouettes, so the footprint is worked out from the view and the slope.
// The taps are explicit, as Mesa 22 takes minutes over a picture with an anisotropic sampler.

const MAX_TAPS = 5.0;

struct Taps {
    // The offset in world space from one tap to the next.
    stride: vec3f,
    // The width in metres that each is filtered over.
    width: f32,
    count: f32,
}

// There are none unless a shader sets them.
var<private> pixel_taps: Taps;

// Sets the taps for a pixel that is `width` metres wide where it meets ground with this normal.
fn set_pixel_taps(view_dir: vec3f, normal: vec3f, width: f32) {
    let cosine = dot(view_dir, normal);
    let stretch = 1.0 / max(abs(cosine), 0.03);
    // Each tap stands for up to twice its width, and anti-aliasing fills the gaps.
    let count = min(ceil(0.5 * stretch), MAX_TAPS);
    let stride = (view_dir - cosine * normal) * width * stretch / count;
    pixel_taps = Taps(stride, width * max(0.5 * stretch / count, 1.0), count);
}

// Returns the taps if they have been set, and otherwise one of this width.
fn taps_or(footprint: f32) -> Taps {
    let width = select(footprint, pixel_taps.width, pixel_taps.count > 0.0);
    return Taps(pixel_taps.stride, width, max(pixel_taps.count, 1.0));
}

// Returns the offset of a tap from the pixel's centre.
fn tap_offset(taps: Taps, tap: f32) -> vec3f {
    return (tap - 0.5 * (taps.count - 1.0)) * taps.stride;
}
