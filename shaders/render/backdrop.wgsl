// The sky, on one triangle behind everything else.

#import noise/hash
#import render/daylight

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Varyings(vec4f(corner, 0.0, 1.0), view.forward + corner.x * view.right + corner.y * view.up);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    let disc = 1.0 - smoothstep(0.009, 0.011, distance(direction, daylight.sun));
    // Half a code of noise hides the bands in the gradient.
    let grain = (unit_float(hash_cell(vec2i(in.clip.xy), 0u)) - 0.5) / 255.0;
    return display(sky(direction) + 10.0 * disc * daylight.sunlight) + vec4f(vec3f(grain), 0.0);
}
