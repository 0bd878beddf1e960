//! Between places on the terrain and points of the screen, on the CPU and with no delay.

use egui::{Pos2, Rect, vec2};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::render::ViewCamera;
use crate::terrain::Terrain;

/// The steps in which a ray is marched across the map, and the halvings of the one that meets the ground.
const MARCH_STEPS: u32 = 600;
const BISECTIONS: u32 = 12;

/// Places are in metres east and south of the north-west corner.
#[derive(Clone, Copy)]
pub(super) struct Projection<'a> {
    pub terrain: &'a Terrain,
    pub camera: &'a ViewCamera,
    pub picture: Rect,
}

impl Projection<'_> {
    pub fn place_of(&self, point: [f64; 2]) -> Vec2 {
        DVec2::from(self.terrain.grid.to_metres(point)).as_vec2()
    }

    pub fn map_point(&self, place: Vec2) -> [f64; 2] {
        let grid = &self.terrain.grid;
        grid.rounded(grid.to_map(place.as_dvec2().into()))
    }

    pub fn height(&self, place: Vec2) -> f32 {
        self.terrain.height_near(place.x, place.y)
    }

    /// The screen position of the terrain at a place, unless that is behind the eye.
    pub fn shown(&self, place: Vec2) -> Option<Pos2> {
        let point = self.camera.project(self.terrain, Vec3::new(place.x, self.height(place), place.y))?;
        Some(self.picture.center() + vec2(point.x, -point.y) * self.picture.size() / 2.0)
    }

    fn ray(&self, pointer: Pos2) -> [Vec3; 2] {
        let offset = (pointer - self.picture.center()) / (self.picture.size() / 2.0);
        self.camera.ray(Vec2::new(offset.x, -offset.y))
    }

    /// The place under the pointer on a level plane, if it is within a few map widths.
    pub fn on_plane(&self, pointer: Pos2, height: f32) -> Option<Vec2> {
        let [origin, direction] = self.ray(pointer);
        let distance = (height - origin.y) / direction.y;
        let place = (origin + distance * direction).xz();
        (distance > 0.0 && place.length() < 10.0 * self.terrain.width()).then_some(place)
    }

    /// The place at which the pointer meets the terrain, whose border counts as going on for ever.
    pub fn on_ground(&self, pointer: Pos2) -> Option<Vec2> {
        let [origin, direction] = self.ray(pointer);
        let [low, high] = self.terrain.height_range;
        let start = if direction.y < 0.0 { ((high - origin.y) / direction.y).max(0.0) } else { 0.0 };
        let to_lowest = if direction.y < 0.0 { (low - 1.0 - origin.y) / direction.y } else { f32::MAX };
        let step = (to_lowest - start).min(3.0 * self.terrain.width()) / MARCH_STEPS as f32;
        let is_under =
            |distance: &f32| (origin + *distance * direction).y <= self.height((origin + *distance * direction).xz());
        let mut far = (0..=MARCH_STEPS).map(|index| start + step * index as f32).find(is_under)?;
        for halving in 1..=BISECTIONS {
            far = Some(far - step * 0.5f32.powi(halving as i32)).filter(is_under).unwrap_or(far);
        }
        Some((origin + far * direction).xz())
    }
}
