// Sun, sky and haze, and the way from light to a pixel.

#import render/view

struct Daylight {
    sun: vec3f,
    exposure: f32,
    sunlight: vec3f,
    haze: f32,
    zenith: vec3f,
    horizon: vec3f,
}

@group(0) @binding(auto) var<uniform> daylight: Daylight;

// Below the horizon it darkens, as a backdrop for the block of land.
fn sky(direction: vec3f) -> vec3f {
    let above = mix(daylight.zenith, daylight.horizon, exp(-5.0 * max(direction.y, 0.0)));
    let below = mix(0.1 * daylight.horizon + 0.07 * daylight.zenith, daylight.horizon, exp(4.0 * min(direction.y, 0.0)));
    let toward_sun = dot(direction, daylight.sun);
    let glow = 0.1 * exp(6.0 * (toward_sun - 1.0)) + 0.4 * exp(150.0 * (toward_sun - 1.0));
    return select(below, above, direction.y > 0.0) + glow * daylight.sunlight;
}

// The light that falls on a surface. `open` is the share of the sun, then of the sky, that it sees.
fn illumination(normal: vec3f, open: vec2f) -> vec3f {
    // A little more skylight from one side keeps the shape of what lies in shadow.
    let sideways = dot(normal.xz, vec2f(daylight.sun.z, -daylight.sun.x));
    let from_sky = mix(daylight.horizon, daylight.zenith, 0.35) * (0.5 + 0.4 * normal.y + 0.3 * sideways);
    let from_ground = daylight.sunlight * max(daylight.sun.y, 0.0) * vec3f(0.12, 0.13, 0.07) * (1.3 - normal.y);
    return daylight.sunlight * max(dot(normal, daylight.sun), 0.0) * open.x + (from_sky + from_ground) * open.y;
}

fn display(radiance: vec3f) -> vec4f {
    let exposed = max(radiance * daylight.exposure * 1.3, vec3f(1e-6));
    // A soft shoulder for highlights, and a slight toe for contrast.
    let mapped = (1.0 - exp(-exposed)) * (exposed + 0.01) / (exposed + 0.025);
    return vec4f(pow(mapped, vec3f(1.0 / 2.2)), 1.0);
}

// A surface's light as it reaches the eye through the air.
fn display_at(position: vec3f, radiance: vec3f) -> vec4f {
    let clear = exp(-daylight.haze * distance(position, view.eye) * vec3f(0.6, 0.8, 1.15));
    return display(mix(0.7 * daylight.horizon, radiance, clear));
}
