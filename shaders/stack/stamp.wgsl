// Draws a picture of heights as a shape.

#import stack/shape

struct PictureParams {
    // The texture may be a window of the picture. These are the picture's cell at its corner, and the picture's size.
    corner: vec2f,
    whole_size: vec2f,
    // The fraction of the radius over which it fades out.
    edge: f32,
}

@group(0) @binding(auto) var picture: texture_2d<f32>;
@group(0) @binding(auto) var<storage> part: PictureParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    let inward = saturate((1.0 - abs(local)) / max(part.edge, 1e-6));
    // Measuring both axes together rounds the corners, where a crease would show.
    let covered = smoothstep(0.0, 1.0, 1.0 - length(1.0 - inward));
    let height = bicubic(picture, from_corner((0.5 + 0.5 * local) * part.whole_size, part.corner));
    store_shape(cell, shape.height * height * covered, covered, covered);
}
