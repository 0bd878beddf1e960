//! Where the sun, the moon and the wind are. Directions have x east, y up and z south.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2, Vec3};

use super::look::DEFAULT_LATITUDE;
use super::{Settings, SkySettings};
use crate::surface::Surroundings;

const AXIAL_TILT_DEGREES: f64 = 23.44;

impl SkySettings {
    /// Degrees north of the equator.
    pub fn latitude(&self) -> f64 {
        self.latitude.unwrap_or(DEFAULT_LATITUDE)
    }

    /// The unit vector toward the sun at a solar hour, with x east, y up and z south.
    pub fn sun_at(&self, hour: f64) -> Vec3 {
        self.direction(hour / 24.0, self.year_share())
    }

    /// The unit vector toward the moon. It follows the sun's own track, offset by its phase.
    pub fn moon(&self) -> Vec3 {
        self.direction(self.hour / 24.0 - self.moon_phase, self.year_share() + self.moon_phase)
    }

    /// The fraction of the year since the December solstice, which is ten days before the year starts.
    pub fn year_share(&self) -> f64 {
        (self.day + 10.0) / 365.25
    }

    /// The unit vector toward where the wind comes from, with x east and y south.
    pub fn upwind(&self) -> Vec2 {
        let (east, north) = (self.wind_from.to_radians() as f32).sin_cos();
        Vec2::new(east, -north)
    }

    /// The unit vector toward the sun at a fraction `day` of the day and a fraction `year` of the year, counted from
    /// midnight and from the December solstice.
    fn direction(&self, day: f64, year: f64) -> Vec3 {
        let declination = -AXIAL_TILT_DEGREES.to_radians() * (TAU * year).cos();
        let hour_angle = TAU * (day - 0.5);
        let (declination_sine, declination_cosine) = declination.sin_cos();
        let (hour_sine, hour_cosine) = hour_angle.sin_cos();
        let (latitude_sine, latitude_cosine) = self.latitude().to_radians().sin_cos();
        let up = latitude_sine * declination_sine + latitude_cosine * declination_cosine * hour_cosine;
        let south = latitude_sine * declination_cosine * hour_cosine - latitude_cosine * declination_sine;
        DVec3::new(-declination_cosine * hour_sine, up, south).as_vec3()
    }
}

impl Settings {
    /// The sky in effect over a terrain at `latitude`, which applies unless the scene sets its own.
    pub fn sky_over(&self, latitude: Option<f64>) -> SkySettings {
        let sky = self.sky().cloned().unwrap_or_default();
        SkySettings { latitude: sky.latitude.or(latitude), ..sky }
    }

    /// The sun, wind and sea that the surface rules read, on a terrain at `latitude` whose heights span `height_range`.
    pub fn surroundings(&self, height_range: [f32; 2], latitude: Option<f64>) -> Surroundings {
        let sky = self.sky_over(latitude);
        let sea_level = self.sea_level();
        let seed = self.seed;
        Surroundings {
            noon_sun: sky.sun_at(12.0),
            upwind: sky.upwind(),
            latitude: sky.latitude(),
            sea_level,
            height_range,
            seed,
            footprints: self.footprints_in_rules(),
        }
    }
}
