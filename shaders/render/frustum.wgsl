// Frustum culling, for the eye's view or the light's.

#import render/view

// Tests a bounding sphere against the sides of the view frustum. A shadow pass also tests its centre against the depth
// range.
fn is_in_frustum(centre: vec3f, radius: f32) -> bool {
    let rows = transpose(view.to_clip);
    let planes = mat4x4f(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]);
    let lengths = vec4f(length(planes[0].xyz), length(planes[1].xyz), length(planes[2].xyz), length(planes[3].xyz));
    let inside = vec4f(centre - view.eye, 1.0) * planes;
    return all(inside > -radius * lengths) && (!IS_SHADOW_PASS || abs(project(centre).z - 0.5) < 0.5);
}
