//! The camera over a planet.

use glam::{DVec3, Vec2, Vec3};

use super::Camera;
use crate::planet::{OrbitSettings, PlanetSettings, frame_at, place_of};

/// In radii. Nearer, the rounding of directions would show.
const NEAREST: f64 = 0.01;
/// The share of the picture's shorter side that a whole planet takes.
const FILL: f32 = 0.88;

impl Camera {
    /// In radii from the planet's centre, with the place that it looks at straight up from there.
    pub fn in_orbit(planet: &PlanetSettings, field_of_view: f64, aspect: f32) -> Self {
        let (view, field_of_view) = (&planet.view, field_of_view.to_radians() as f32);
        let filling = (FILL * aspect.min(1.0) * (field_of_view / 2.0).tan()).atan().sin().recip() - 1.0;
        Self {
            target: Vec3::Y,
            distance: view.distance.map_or(filling, |distance| (distance / planet.radius).clamp(NEAREST, 1e3) as f32),
            heading: view.heading.to_radians() as f32,
            pitch: (90.0 - view.tilt).to_radians() as f32,
            field_of_view,
            aspect,
            is_map: false,
            dives: false,
        }
    }

    /// The longitude and the latitude at a point of the picture, from -1 to 1 with y up.
    pub fn place_at(&self, view: &OrbitSettings, point: Vec2) -> Option<[f64; 2]> {
        let [eye, toward]: [DVec3; 2] = self.ray(point).map(|vector| vector.as_dvec3());
        let nearest = -eye.dot(toward);
        let inside = 1.0 - (eye + nearest * toward).length_squared();
        (inside > 0.0 && nearest > 0.0)
            .then(|| place_of(frame_at(view.place()) * (eye + (nearest - inside.sqrt()) * toward)))
    }
}
