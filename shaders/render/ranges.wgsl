// How far each pixel of a view in perspective sees, once all that is solid has been drawn.

#import render/view

// The depth buffer, as `gpu/depth` or `gpu/sampled_depth` copies it.
@group(0) @binding(auto) var depths: texture_2d<f32>;

fn ray_through(pixel: vec2f) -> vec3f {
    let place = view.tile.xy + (2.0 * pixel / vec2f(textureDimensions(depths)) - 1.0) * vec2f(1.0, -1.0) * view.tile.zw;
    return normalize(view.forward + place.x * view.right + place.y * view.up);
}

// Along the view's axis. The sky is a million kilometres off.
fn ahead_at(pixel: vec2i) -> f32 {
    let near = view.to_clip[3].z;
    return near / max(textureLoad(depths, clamp(pixel, vec2i(0), vec2i(textureDimensions(depths)) - 1), 0).x, 1e-9 * near);
}

fn range_at(pixel: vec2i) -> f32 {
    return ahead_at(pixel) / dot(ray_through(vec2f(pixel) + 0.5), view.forward);
}
