//! Where the sun is, and the colours of its light. This is a fit by eye, not a model of the air.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use crate::gpu::mirror;
use crate::scene::SkySettings;

const AXIAL_TILT_DEGREES: f64 = 23.44;
/// What one thickness of the air takes from red, green and blue sunlight.
const OPTICAL_DEPTH: Vec3 = Vec3::new(0.06, 0.11, 0.21);

mirror! {
    pub(super) struct Daylight {
        sun: [f32; 3],
        exposure: f32,
        sunlight: [f32; 3],
        // For each metre.
        haze: f32,
        zenith: [f32; 3],
        _padding: f32,
        horizon: [f32; 3],
        _more_padding: f32,
    }
}

/// Toward the sun at a solar hour, with x east, y up and z south.
pub(super) fn sun_direction(sky: &SkySettings, hour: f64) -> Vec3 {
    // The December solstice is ten days before the year starts.
    let declination = -AXIAL_TILT_DEGREES.to_radians() * (TAU * (sky.day + 10.0) / 365.25).cos();
    let (hour_sine, hour_cosine) = (TAU * (hour - 12.0) / 24.0).sin_cos();
    let (latitude_sine, latitude_cosine) = sky.latitude.to_radians().sin_cos();
    let (sine, cosine) = declination.sin_cos();
    let up = latitude_sine * sine + latitude_cosine * cosine * hour_cosine;
    let south = latitude_sine * cosine * hour_cosine - latitude_cosine * sine;
    DVec3::new(-cosine * hour_sine, up, south).as_vec3()
}

impl Daylight {
    /// Haze is measured against the map's `width`, so that every map gets the same depth cue.
    pub fn new(sky: &SkySettings, width: f32) -> Self {
        let sun = sun_direction(sky, sky.hour);
        let ramp = |from: f32, to: f32| ((sun.y - from) / (to - from)).clamp(0.0, 1.0);
        let air_mass = 1.0 / (sun.y.max(0.0) + 0.06);
        let (twilight, day) = (ramp(-0.2, 0.05), ramp(0.0, 0.35));
        let by_time = |night: Vec3, dusk: Vec3, noon: Vec3| night.lerp(dusk, twilight).lerp(noon, day).into();
        Self {
            sun: sun.into(),
            // The eye opens as the sun sinks.
            exposure: sky.exposure.exp2() as f32 * (1.9 - 0.9 * day),
            sunlight: (2.5 * ramp(-0.01, 0.03) * (-OPTICAL_DEPTH * air_mass).exp()).into(),
            haze: sky.haze.powi(2) as f32 * 2.0 / width,
            zenith: by_time(Vec3::new(0.02, 0.035, 0.08), Vec3::new(0.10, 0.16, 0.34), Vec3::new(0.14, 0.30, 0.68)),
            horizon: by_time(Vec3::new(0.04, 0.055, 0.10), Vec3::new(0.62, 0.44, 0.38), Vec3::new(0.58, 0.70, 0.86)),
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_stands_where_latitude_and_season_put_it() {
        let midsummer = SkySettings { latitude: 50.0, day: 172.0, ..Default::default() };
        let noon = sun_direction(&midsummer, 12.0);
        assert!((noon.y.asin().to_degrees() - (90.0 - 50.0 + 23.44)).abs() < 0.1);
        assert!(noon.z > 0.0 && noon.x.abs() < 1e-6);
        let dawn = sun_direction(&SkySettings { day: 81.0, ..midsummer }, 6.0);
        assert!(dawn.distance(Vec3::X) < 0.01);
    }
}
