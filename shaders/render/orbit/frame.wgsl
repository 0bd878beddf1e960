// The view of a planet. Lengths are radii from its centre, and the place that is looked at has x east, y up and z south.

#import render/view

struct Orbit {
    // From this frame to the planet's own.
    to_planet: mat4x4f,
    // How many times steeper the ground is shaded.
    exaggeration: f32,
    // The density of the air, against the Earth's.
    air: f32,
    // How many times deeper the air is drawn.
    swell: f32,
    // In radii.
    cloud_height: f32,
}

@group(0) @binding(auto) var<storage> orbit: Orbit;

fn on_planet(point: vec3f) -> vec3f {
    return (orbit.to_planet * vec4f(normalize(point), 0.0)).xyz;
}

// `pixel` is within what is drawn, which is `size` pixels.
fn sight_through(pixel: vec2f, size: vec2f) -> vec3f {
    let place = view.tile.xy + (2.0 * pixel / size - 1.0) * vec2f(1.0, -1.0) * view.tile.zw;
    return normalize(view.forward + place.x * view.right + place.y * view.up);
}

struct Crossing {
    // Where a line of sight enters a sphere and leaves it. If it misses, both are where it comes nearest.
    near: f32,
    far: f32,
    // How far inside the sphere's outline it passes, in pixels.
    inset: f32,
}

fn crossing(toward: vec3f, radius: f32) -> Crossing {
    let nearest = max(-dot(view.eye, toward), 1e-6);
    let miss = length(view.eye + nearest * toward);
    let half = sqrt(max((radius - miss) * (radius + miss), 0.0));
    return Crossing(max(nearest - half, 0.0), nearest + half, (radius - miss) / (nearest * view.pixel_angle));
}

// The radians that a finished pixel spans on a sphere, between its shorter side and its longer.
fn footprint_at(toward: vec3f, range: f32) -> f32 {
    return view.fine_angle * range * inverseSqrt(max(abs(dot(normalize(view.eye + range * toward), toward)), 0.02));
}
