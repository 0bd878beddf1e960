// The way from a surface to a pixel: through fog and air, or through the sea.

#import render/display
#import render/lighting
#import surface/lay

struct Veil {
    glow: vec3f,
    through: vec3f,
}

fn behind(near: Veil, glow: vec3f, through: f32) -> Veil {
    return Veil(near.glow + near.through * glow * (1.0 - through), near.through * through);
}

// A height over the valley floors nearby, in depths of the fog.
fn over_valley(position: vec3f) -> f32 {
    let floor = mix(view.heights.x, view.heights.y, lay_at(spot_at(position.xz).metres).valley_floor);
    return max(position.y - floor, 0.0) / view.fog.y;
}

// The share of light that fog lets through. Its density falls exponentially, and the floor is taken to be straight.
fn through_fog(position: vec3f) -> f32 {
    let ends = vec2f(over_valley(view.eye), over_valley(position));
    let climb = max(abs(ends.y - ends.x), 1e-2);
    return exp(-view.fog.x * distance(position, view.eye) * exp(-min(ends.x, ends.y)) * (1.0 - exp(-climb)) / climb);
}

fn fog_color(toward: vec3f, direct: vec3f) -> vec3f {
    return 0.7 * skylight.above + direct * (0.12 + 0.4 * max(daylight.light.y, 0.0) + 0.5 * exp(5.0 * (dot(toward, daylight.light) - 1.0)));
}

// The light on level water.
fn daylit() -> vec3f {
    return beam_at(view.sea) * max(daylight.light.y, 0.0) + skylight.above;
}

// Fog lies low, so it is taken to be behind all of the air.
fn veil_at(position: vec3f, beam: vec3f) -> Veil {
    let range = max(distance(position, view.eye), 1e-9);
    let toward = (position - view.eye) / range;
    let outside = spot_at(position.xz).outside;
    if IS_SUBMERGED {
        let through = exp(-MURK / view.clarity * range);
        return Veil(murk_color(toward, daylit()) * (1.0 - through), through);
    }
    let shadows = shadows_at(position.xz, outside);
    // The tables know of no shadows. The air before land that is deep in one has no glare, like the air to its side.
    var air = aerial_at(toward, range * view.air_scale);
    let aside = aerial_at(vec3f(-toward.z, toward.y, toward.x), range * view.air_scale).rgb;
    air = vec4f(mix(air.rgb, min(air.rgb, aside), 0.9 * saturate(shadows.y * grid.cell.x / (0.04 * range))), air.a);
    let extinction = medium_at(daylight.altitude + 0.5).extinction;
    var veil = Veil(air.rgb, exp(-air.a * extinction / extinction.g));

    let lit = mix(saturate(0.1 + 2.0 * daylight.light.y), 1.0, lit_above(shadows, 2.0 * view.fog.y));
    veil = behind(veil, fog_color(toward, beam * lit), through_fog(position));
    if HAS_HORIZON {
        let kept = 1.0 - smoothstep(0.2 * HORIZON, HORIZON, outside);
        return Veil(mix(sky(toward), veil.glow, kept), veil.through * kept);
    }
    return veil;
}

fn display_through(veil: Veil, radiance: vec3f) -> vec3f {
    return display(radiance * veil.through + veil.glow);
}
