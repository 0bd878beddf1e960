// Reconstructs distances and positions from the depth buffer, after the opaque passes.

#import render/view

// The reversed-Z depth buffer.
@group(0) @binding(auto) var depths: texture_depth_2d;

// The depth along the view axis that the sky is given, in metres.
const SKY_DEPTH = 1e9;
// No screen-space effect looks further than this many output pixels. `TILE_MARGIN` in `render/still.rs` covers it.
const MAX_SCREEN_REACH = 40.0;

// Returns the sideways part of the view ray through a position in the tile, one metre from the eye.
fn lateral_offset(pixel: vec2f) -> vec3f {
    let ndc = view.tile_centre + (2.0 * pixel / vec2f(textureDimensions(depths)) - 1.0) * vec2f(1.0, -1.0)
        * view.tile_half_size;
    return ndc.x * view.right + ndc.y * view.up;
}

// Returns the unit view ray through a pixel.
fn pixel_ray(pixel: vec2f) -> vec3f {
    return normalize(view.forward + lateral_offset(pixel));
}

// Returns a pixel's depth along the view axis of a perspective view, in metres. With an infinite reversed-Z projection
// that is the near plane's distance over the stored depth.
fn view_depth_at(pixel: vec2i) -> f32 {
    let near = view.to_clip[3].z;
    let stored = textureLoad(depths, clamp(pixel, vec2i(0), vec2i(textureDimensions(depths)) - 1), 0);
    return near / max(stored, near / SKY_DEPTH);
}

// Returns the distance along a pixel's ray to the opaque surface, in metres.
fn ray_distance_at(pixel: vec2i) -> f32 {
    return view_depth_at(pixel) / dot(pixel_ray(vec2f(pixel) + 0.5), view.forward);
}

// Returns the offset from the eye to the opaque surface at a pixel of a perspective view.
fn eye_offset_at(pixel: vec2i) -> vec3f {
    return view_depth_at(pixel) * (view.forward + lateral_offset(vec2f(pixel) + 0.5));
}

// Returns the position in the tile, in pixels, of a point in clip space.
fn clip_to_pixel(clip: vec4f) -> vec2f {
    return (0.5 + vec2f(0.5, -0.5) * clip.xy / clip.w) * vec2f(textureDimensions(depths));
}

// Returns `MAX_SCREEN_REACH` in drawn pixels.
fn screen_reach() -> f32 {
    return MAX_SCREEN_REACH * view.output_pixel_angle / view.pixel_angle;
}
