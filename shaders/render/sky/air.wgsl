// The Earth's atmosphere, after Hillaire 2020. Lengths are kilometres, from the planet's centre.

#import gpu/samplers
#import render/sky/daylight

const PI = 3.14159265;
const PLANET = 6360.0;
const AIR_DEPTH = 100.0;
const RAYLEIGH = vec3f(5.802e-3, 13.558e-3, 33.1e-3);
// More than the paper's, and most of all in red: its 680 nm misses ozone's band, which sRGB's red lies in, and twilight turns magenta.
const OZONE = vec3f(1.55e-3, 2.5e-3, 0.11e-3);
const MIE = 3.996e-3;
const MIE_ALBEDO = 0.9;
const MIE_FORWARD = 0.8;
// Twilight's scattered light is stored this many times over, or 16-bit floats would lose it.
const SCATTERING_GAIN = 1e4;

// Both are tables over height and the light's elevation. `render/sky/transmittance` and `render/sky/scattering` fill them.
@group(0) @binding(auto) var transmittance: texture_2d<f32>;
@group(0) @binding(auto) var scattering: texture_2d<f32>;

// For each kilometre.
struct Medium {
    rayleigh: vec3f,
    mie: f32,
    extinction: vec3f,
}

fn medium_at(height: f32) -> Medium {
    let rayleigh = RAYLEIGH * exp(-height / 8.0);
    let mie = MIE * daylight.turbidity * exp(-height / 1.2);
    return Medium(rayleigh, mie, rayleigh + mie / MIE_ALBEDO + OZONE * max(1.0 - abs(height - 25.0) / 15.0, 0.0));
}

fn height_of(point: vec3f) -> f32 {
    return max(length(point) - PLANET, 0.0);
}

// Both tables are finest near the ground and the horizon. `rise` is the sine of an elevation.
fn table_place(height: f32, rise: f32) -> vec2f {
    return vec2f(0.5 + 0.5 * sign(rise) * sqrt(abs(rise)), sqrt(height / AIR_DEPTH));
}

// The height and the rise of a texel.
fn table_entry(texel: vec2u, size: vec2u) -> vec2f {
    let place = (vec2f(texel) + 0.5) / vec2f(size);
    return vec2f(AIR_DEPTH * place.y * place.y, (2.0 * place.x - 1.0) * abs(2.0 * place.x - 1.0));
}

fn horizon_rise(height: f32) -> f32 {
    return -sqrt(height * (2.0 * PLANET + height)) / (PLANET + height);
}

fn distance_to_space(height: f32, rise: f32) -> f32 {
    let along = (PLANET + height) * rise;
    return sqrt(along * along + (AIR_DEPTH - height) * (2.0 * PLANET + AIR_DEPTH + height)) - along;
}

// The share of a light that gets through the air, and past the planet.
fn let_through(height: f32, rise: f32) -> vec3f {
    let clear = smoothstep(-0.01, 0.005, rise - horizon_rise(height));
    return clear * textureSampleLevel(transmittance, linear, table_place(height, rise), 0.0).rgb;
}

// `turn` is a share of a circle, and `rise` is the sine of the elevation.
fn direction_at(turn: f32, rise: f32) -> vec3f {
    return vec3f(0.0, rise, 0.0) + sqrt(1.0 - rise * rise) * vec3f(cos(2.0 * PI * turn), 0.0, sin(2.0 * PI * turn));
}
