// One triangle that covers the picture, with the direction of view at each pixel.

#import render/view

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    let place = view.tile.xy + corner * view.tile.zw;
    return Screen(vec4f(corner, 0.0, 1.0), view.forward + place.x * view.right + place.y * view.up);
}
