// The camera. Positions are metres: x east of the map's west edge, y up, z south of its north edge.

struct View {
    // For positions measured from the eye.
    to_clip: mat4x4f,
    eye: vec3f,
    pixel_angle: f32,
    forward: vec3f,
    // The eye's height over the highest ground.
    lift: f32,
    right: vec3f,
    // The height of the underside of the block of land.
    floor: f32,
    up: vec3f,
    time: f32,
    // The brush: x, z and radius.
    ring: vec3f,
    shows_water: f32,
    strata_thickness: f32,
}

@group(0) @binding(auto) var<uniform> view: View;

fn project(position: vec3f) -> vec4f {
    return view.to_clip * vec4f(position - view.eye, 1.0);
}

// From 0 to 1, as water gets too deep for the shape of its bed to show.
fn hides_bed(depth: f32) -> f32 {
    return smoothstep(0.2, 1.5, depth);
}
