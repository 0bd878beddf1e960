// The shape of a pixel's footprint on the ground, for anisotropic filtering. The ground is shaded in screen space,
// where derivatives would cross silhouettes, so the footprint is worked out from the view and the slope.

// The footprint's short and long axes in world space, in metres. They are zero unless a shader sets them.
var<private> pixel_axes: mat2x3f;

// Sets the axes for a pixel that is `width` metres wide where it meets ground with this normal.
fn set_pixel_axes(view_dir: vec3f, normal: vec3f, width: f32) {
    // The nudge keeps the direction defined where the ground faces the eye.
    let across = normalize(cross(view_dir + vec3f(1e-4, 0.0, 3e-4), normal));
    pixel_axes = mat2x3f(width * across, width * cross(normal, across) / max(abs(dot(view_dir, normal)), 0.04));
}

// Returns the axes if they have been set, and otherwise those of a level square of this width.
fn pixel_axes_or(footprint: f32) -> mat2x3f {
    let unset = footprint * f32(all(pixel_axes[0] == vec3f(0.0)));
    return pixel_axes + mat2x3f(unset, 0.0, 0.0, 0.0, 0.0, unset);
}
