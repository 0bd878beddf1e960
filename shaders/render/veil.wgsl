// The way from a surface to a pixel: through fog and air, and then the tone curve.

#import noise/hash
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

// Fog lies low, so it is taken to be behind all of the air.
fn veil_at(position: vec3f, beam: vec3f) -> Veil {
    let range = max(distance(position, view.eye), 1e-9);
    let toward = (position - view.eye) / range;
    let outside = spot_at(position.xz).outside;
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

// sRGB from light. Each channel takes one S-curve, and bright colours spill a little into the others, as on film.
fn display(radiance: vec3f) -> vec3f {
    let exposed = max(radiance * daylight.gain, vec3f(1e-9));
    let luminance = dot(exposed, vec3f(0.21, 0.72, 0.07));
    // Colour fades by night, as it does for the eye, but for what is bright or fiery.
    let seen = mix(exposed, luminance * MOON_TINT, 0.45 * daylight.night * (1.0 - smoothstep(0.3, 0.8, luminance)) * saturate(3.0 - exposed.r / luminance));
    let spilled = mix(seen, vec3f(luminance), 0.1 * luminance / (1.0 + luminance));
    let contrasted = spilled * pow(spilled + 0.03, vec3f(0.3));
    let mapped = contrasted / sqrt(contrasted * contrasted + 0.9 * contrasted + 0.34);
    return select(1.055 * pow(mapped, vec3f(1.0 / 2.4)) - 0.055, 12.92 * mapped, mapped < vec3f(0.0031308));
}

fn display_through(veil: Veil, radiance: vec3f) -> vec3f {
    return display(radiance * veil.through + veil.glow);
}

// Half a code of noise hides the bands in a gradient.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(color + (unit_float(hash_cell(vec2i(pixel + view.corner), 0u)) - 0.5) / 255.0, 1.0);
}
