// The sun, the moon and the exposure. Light is in units where a white surface that faces the sun
// in space sends back 1, times the exposure, so that night still fits in 16-bit floats.

struct Daylight {
    // From this frame to one that turns with the stars.
    to_stars: mat4x4f,
    sun: vec3f,
    sun_power: f32,
    moon: vec3f,
    moon_power: f32,
    // Toward whichever of the two casts shadows, and its power.
    light: vec3f,
    // Aerosols, against the clearest air.
    turbidity: f32,
    light_power: vec3f,
    // Of the land, in kilometres.
    altitude: f32,
    // From 0 by day to 1 when the stars are out.
    night: f32,
    // The scene's own share of the exposure.
    gain: f32,
    // From 0 to 1, under a sky that is wholly overcast.
    gloom: f32,
}

@group(0) @binding(auto) var<uniform> daylight: Daylight;

// Moonlight is really a little redder than sunlight, but looks blue to eyes that have adapted to it.
const MOON_TINT = vec3f(0.62, 0.8, 1.25);

fn greyed(light: vec3f) -> vec3f {
    return mix(light, dot(light, vec3f(0.21, 0.72, 0.07)) * vec3f(0.93, 1.0, 1.1), daylight.gloom);
}
