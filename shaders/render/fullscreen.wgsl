// The vertex stage of a fullscreen triangle, which gives each pixel its view direction.

#import render/screen_triangle
#import render/view

struct FullscreenVertex {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> FullscreenVertex {
    let corner = screen_triangle_corner(index);
    let ndc = view.tile_centre + corner * view.tile_half_size;
    return FullscreenVertex(vec4f(corner, 0.0, 1.0), view.forward + ndc.x * view.right + ndc.y * view.up);
}
