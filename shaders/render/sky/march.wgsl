// The light that the air sends along a line of sight.

#import render/sky/air

struct Sight {
    glow: vec3f,
    through: vec3f,
}

fn scattered_toward(direction: vec3f, point: vec3f, medium: Medium, light: vec3f) -> vec3f {
    let cosine = dot(direction, light);
    let rayleigh = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let squared = MIE_FORWARD * MIE_FORWARD;
    // Cornette and Shanks' phase function.
    let mie = 2.0 * rayleigh * (1.0 - squared) / (2.0 + squared) * pow(1.0 + squared - 2.0 * MIE_FORWARD * cosine, -1.5);
    let height = height_of(point);
    let rise = dot(normalize(point), light);
    let diffuse = textureSampleLevel(scattering, linear, table_place(height, rise), 0.0).rgb / SCATTERING_GAIN;
    return PI * (let_through(height, rise) * (rayleigh * medium.rayleigh + mie * medium.mie) + diffuse * (medium.rayleigh + medium.mie));
}

// Adds the stretch between two distances, for an eye at `height`.
fn march(sight: Sight, height: f32, direction: vec3f, near: f32, far: f32) -> Sight {
    let point = vec3f(0.0, PLANET + height, 0.0) + 0.5 * (near + far) * direction;
    let medium = medium_at(height_of(point));
    let source = daylight.sun_power * scattered_toward(direction, point, medium, daylight.sun)
        + daylight.moon_power * MOON_TINT * scattered_toward(direction, point, medium, daylight.moon);
    let passed = exp(-medium.extinction * (far - near));
    return Sight(sight.glow + sight.through * (1.0 - passed) * source / medium.extinction, sight.through * passed);
}
