//! The camera over a planet.

use glam::{DVec3, Vec2, Vec3};

use super::ViewCamera;
use crate::planet::{OrbitSettings, PlanetSettings, frame_at, place_of};

/// The camera's least distance, in planet radii. Any nearer, and the rounding of directions would show.
const MIN_DISTANCE: f64 = 0.01;
/// The fraction of the picture's shorter side that a whole planet fills.
const FILL: f32 = 0.88;

impl ViewCamera {
    /// Builds a camera in units of radii from the planet's centre, with its target on the y axis.
    pub fn in_orbit(planet: &PlanetSettings, field_of_view: f64, aspect: f32) -> Self {
        let view = &planet.view;
        let field_of_view = field_of_view.to_radians() as f32;
        // A unit sphere with an angular radius θ has its centre 1 / sin θ away, and its surface one radius nearer.
        let filling = (FILL * aspect.min(1.0) * (field_of_view / 2.0).tan()).atan().sin().recip() - 1.0;
        Self {
            target: Vec3::Y,
            distance: view
                .distance
                .map_or(filling, |distance| (distance / planet.radius).clamp(MIN_DISTANCE, 1e3) as f32),
            heading: view.heading.to_radians() as f32,
            pitch: (90.0 - view.tilt).to_radians() as f32,
            field_of_view,
            aspect,
            is_map: false,
            dives: false,
            walks: false,
        }
    }

    /// Returns the longitude and latitude under a point of the picture (-1 to 1, y up), or `None` if it shows space.
    pub fn place_at(&self, view: &OrbitSettings, point: Vec2) -> Option<[f64; 2]> {
        let [eye, direction]: [DVec3; 2] = self.ray(point).map(|vector| vector.as_dvec3());
        // Intersect the ray with the unit sphere. `inside` is the square of half the chord.
        let nearest = -eye.dot(direction);
        let inside = 1.0 - (eye + nearest * direction).length_squared();
        (inside > 0.0 && nearest > 0.0)
            .then(|| place_of(frame_at(view.place()) * (eye + (nearest - inside.sqrt()) * direction)))
    }
}
