// What the snow and soil kernels share: their parameters, the air temperature and the sun.

#import fields/rain
#import fields/time

struct LandSurfaceUniform {
    rainfall: Rainfall,
    // The day of the year at the simulated time `since`, with the hour as its fraction.
    day: f32,
    // A simulated time in whole seconds.
    since: u32,
    // How many times faster the weather runs than the simulation's clock.
    time_lapse: f32,
    // The fraction of the weather's extra time, beyond the simulated seconds, in which it rains as it does now.
    wet_fraction: f32,
    // The year's mean temperature at height 0, in °C.
    mean_temperature: f32,
    // The fall in temperature with height, in °C/m.
    lapse_rate: f32,
    // Half the seasonal range of temperature in °C, which is negative in the southern hemisphere.
    yearly_amplitude: f32,
    // Half the daily range of temperature, in °C.
    daily_amplitude: f32,
    // In radians.
    latitude: f32,
    // The melt for each degree over freezing, in m/s.
    temperature_melt: f32,
    // The melt in full sun, in m/s.
    radiation_melt: f32,
    // The melt under a metre of water, in m/s.
    water_melt: f32,
    // The gradient above which snow slides.
    snow_slope: f32,
    // The water that saturates the soil, in metres.
    capacity: f32,
    // The infiltration into dry soil beyond the conductivity, in m/s.
    infiltration: f32,
    // The infiltration into saturated soil, in m/s.
    conductivity: f32,
    // What a full cover of plants draws from moist soil on a warm day, in m/s.
    transpiration: f32,
    // The evaporation from saturated soil on a warm day, in m/s.
    drying: f32,
    // The drainage from saturated soil to the rivers, in m/s.
    seepage: f32,
    // The speed of soil water down a slope of 45°, in m/s.
    spreading: f32,
    // The time constant of the soil's mean saturation, in the weather's seconds.
    memory: f32,
    seed: u32,
}

@group(0) @binding(auto) var<uniform> land: LandSurfaceUniform;
@group(0) @binding(auto) var<uniform> clock: ClockUniform;

const DAY = 86400.0;
const TAU = 6.2831853;
// The Earth's axial tilt, in radians.
const OBLIQUITY = 0.409;

// The day of the year, with the hour as its fraction. It is taken in the middle of this coupling interval, which is the
// time since snow and soil were last updated.
fn today() -> f32 {
    let seconds = f32(clock.seconds - land.since) + f32(clock.nanoseconds) / 1e9 - 0.5 * clock.coupling_interval;
    return land.day + seconds * land.time_lapse / DAY;
}

// How much of the daily cycle this coupling interval resolves: 1 if it is short, and 0 if it spans half a day or more
// and so must use the day's mean.
fn diurnal_weight() -> f32 {
    return 1.0 - smoothstep(0.1, 0.5, clock.coupling_interval * land.time_lapse / DAY);
}

// The air temperature at a height, in °C. It peaks at 15:00, and on 24 July in the north.
fn temperature_at(height: f32) -> f32 {
    let day = today();
    let seasonal = land.yearly_amplitude * cos(TAU * (day - 205.0) / 365.25);
    let diurnal = diurnal_weight() * land.daily_amplitude * cos(TAU * (fract(day) - 0.625));
    return land.mean_temperature - land.lapse_rate * height + seasonal + diurnal;
}

// The sun during a coupling interval. Each vector points toward it, with x east, y up and z south, and is as long as
// the fraction of full sun that it stands for.
struct SunPath {
    now: vec3f,
    // Four hours of the afternoon. Their mirror images are those of the morning.
    afternoon: mat4x3f,
}

// The vector toward the sun at a declination and an hour angle in radians. It shortens near the horizon.
fn sun_at(declination: f32, hour_angle: f32) -> vec3f {
    let overhead = cos(declination) * cos(hour_angle);
    let up = sin(land.latitude) * sin(declination) + cos(land.latitude) * overhead;
    let south = sin(land.latitude) * overhead - cos(land.latitude) * sin(declination);
    return vec3f(-cos(declination) * sin(hour_angle), up, south) * smoothstep(0.0, 0.3, up);
}

// The day's mean is by the midpoint rule, over eight equal parts of the time from sunrise to sunset.
fn sun_path() -> SunPath {
    // The December solstice is ten days before the year starts.
    let declination = -OBLIQUITY * cos(TAU * (today() + 10.0) / 365.25);
    // The hour angle of sunset is 0 in the polar night, and half a turn under the midnight sun.
    let sunset_cosine = -sin(land.latitude) * tan(declination) / max(cos(land.latitude), 1e-6);
    let part = 0.25 * acos(clamp(sunset_cosine, -1.0, 1.0));
    let afternoon = mat4x3f(
        sun_at(declination, 0.5 * part),
        sun_at(declination, 1.5 * part),
        sun_at(declination, 2.5 * part),
        sun_at(declination, 3.5 * part),
    );
    return SunPath(sun_at(declination, TAU * (fract(today()) - 0.5)), afternoon * (part / TAU));
}

// The mean fraction of full sun on ground with this gradient during the coupling interval, with no cloud.
fn mean_insolation(sun: SunPath, gradient: vec2f) -> f32 {
    let normal = normalize(vec3f(-gradient.x, 1.0, -gradient.y));
    let afternoon = max(normal * sun.afternoon, vec4f(0.0));
    let morning = max(vec3f(-normal.x, normal.yz) * sun.afternoon, vec4f(0.0));
    return mix(dot(morning + afternoon, vec4f(1.0)), max(dot(normal, sun.now), 0.0), diurnal_weight());
}
