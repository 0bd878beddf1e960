// The weather's constants, and its temperature.

#import fields/rain
#import fields/time

struct Season {
    rainfall: Rainfall,
    // The day of the year, with its hour as the fraction, at a moment of the water's clock.
    day: f32,
    since: u32,
    time_lapse: f32,
    wet_share: f32,
    // °C: the year's mean at height 0, its fall for each metre, and half the swings of a year and of a day.
    mean: f32,
    lapse_rate: f32,
    yearly: f32,
    daily: f32,
    // Radians.
    latitude: f32,
    // m/s: for each degree, in full sun, and for each metre of running water.
    warm_melt: f32,
    sun_melt: f32,
    water_melt: f32,
    // A tangent.
    snow_slope: f32,
    // Metres, and then m/s.
    capacity: f32,
    soaking: f32,
    drying: f32,
    seepage: f32,
    spreading: f32,
    // Seconds.
    memory: f32,
    seed: u32,
}

@group(0) @binding(auto) var<uniform> season: Season;
@group(0) @binding(auto) var<uniform> clock: Clock;

const DAY = 86400.0;
const TURN = 6.2831853;

// In the middle of this spell.
fn today() -> f32 {
    return season.day + (f32(clock.seconds - season.since) + f32(clock.nanoseconds) / 1e9 - 0.5 * clock.spell) * season.time_lapse / DAY;
}

// A spell that spans much of a day meets its mean, and not its hour.
fn hour_weight() -> f32 {
    return 1.0 - smoothstep(0.1, 0.5, clock.spell * season.time_lapse / DAY);
}

// Warmest at 15:00, and on 24 July in the north. `WeatherSettings::daily_mean` is its twin.
fn temperature_at(height: f32) -> f32 {
    let day = today();
    return season.mean - season.lapse_rate * height + season.yearly * cos(TURN * (day - 205.0) / 365.25) + hour_weight() * season.daily * cos(TURN * (fract(day) - 0.625));
}

fn sun_on(normal: vec3f, hour_angle: f32) -> f32 {
    let declination = -0.409 * cos(TURN * (today() + 10.0) / 365.25);
    let overhead = cos(declination) * cos(hour_angle);
    let up = sin(season.latitude) * sin(declination) + cos(season.latitude) * overhead;
    let sun = vec3f(-cos(declination) * sin(hour_angle), up, sin(season.latitude) * overhead - cos(season.latitude) * sin(declination));
    return max(dot(normal, sun), 0.0) * smoothstep(0.0, 0.3, up);
}

// The share of full sun that a slope gets.
fn sunshine(gradient: vec2f) -> f32 {
    let normal = normalize(vec3f(-gradient.x, 1.0, -gradient.y));
    let all_day = (sun_on(normal, -1.05) + sun_on(normal, 0.0) + sun_on(normal, 1.05)) / 6.0;
    return mix(all_day, sun_on(normal, TURN * (fract(today()) - 0.5)), hour_weight());
}
