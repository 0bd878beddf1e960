// The sun's disc, the moon and the stars. `pixel` is the angle of one pixel.

#import noise/value
#import render/sky/air

// Off while the sky is too bright for them.
override HAS_STARS: bool = true;

// In radians. Both are drawn larger than life, as they seem.
const SUN_RADIUS = 0.008;
const MOON_RADIUS = 0.013;
// Stars lie in a lattice of this many cells to a radius.
const STAR_CELLS = 110.0;

fn sun_disc(direction: vec3f, pixel: f32) -> f32 {
    let off = distance(direction, daylight.sun);
    let glare = 0.6 * exp(-off / 0.01);
    return daylight.sun_power * (60.0 * saturate((SUN_RADIUS - off) / pixel + 0.5) + glare);
}

// Its light, and how much of the pixel it covers.
fn moon_disc(direction: vec3f, pixel: f32) -> vec2f {
    let offset = (direction - daylight.moon) / MOON_RADIUS;
    let covered = saturate((1.0 - length(offset)) * MOON_RADIUS / pixel + 0.5);
    let normal = offset - daylight.moon * sqrt(saturate(1.0 - dot(offset, offset)));
    let face = (daylight.to_stars * vec4f(offset, 0.0)).xyz;
    let seas = value_noise(2.2 * (face.xy + face.zz), 1u).x + 0.5 * value_noise(6.0 * (face.xy - face.zz), 2u).x;
    let lit = smoothstep(-0.02, 0.25, dot(normal, daylight.sun)) * (1.0 - 0.5 * smoothstep(-0.1, 0.5, seas));
    return vec2f(covered * mix(0.3, 1.6, daylight.night) * (lit + 0.008), covered);
}

fn stars(direction: vec3f, pixel: f32) -> vec3f {
    let fixed = (daylight.to_stars * vec4f(direction, 0.0)).xyz;
    let cell = floor(fixed * STAR_CELLS);
    let bits = hash_cell(vec2i(cell.xy), u32(cell.z + STAR_CELLS));
    let chance = unpack4x8unorm(bits);
    let star = cell + 0.3 + 0.4 * chance.xyz;
    // One that lies far off the sphere would be cut by its cell's walls.
    let is_whole = abs(length(star) - STAR_CELLS) < 0.2;
    let width = clamp(0.6 * pixel, 3.5e-4, 1.5e-3);
    let off = distance(fixed, normalize(star)) / width;
    let galaxy = exp(-30.0 * dot(fixed, vec3f(0.87, 0.46, 0.2)) * dot(fixed, vec3f(0.87, 0.46, 0.2)));
    // Faint stars far outnumber bright ones.
    let brightness = 0.03 * (1.0 + galaxy) / (unit_float(hash(bits)) + 0.003) * 1.2e-7 / (width * width);
    let color = mix(vec3f(1.0, 0.8, 0.6), vec3f(0.7, 0.85, 1.2), chance.w);
    let dust = 1.0 + 0.5 * value_noise(7.0 * fixed.xy + 5.0 * fixed.zz, 3u).x + 0.35 * value_noise(19.0 * fixed.zy + 13.0 * fixed.xx, 4u).x;
    return f32(is_whole) * brightness * exp(-off * off) * color + 0.009 * galaxy * dust;
}

fn heavenly_bodies(direction: vec3f, pixel: f32) -> vec3f {
    let moon = moon_disc(direction, pixel);
    let light = sun_disc(direction, pixel) + moon.x + select(vec3f(0.0), daylight.night * daylight.night * stars(direction, pixel) * (1.0 - moon.y), HAS_STARS);
    return light * let_through(daylight.altitude, max(direction.y, 0.0)) * saturate(direction.y / pixel + 0.5);
}
