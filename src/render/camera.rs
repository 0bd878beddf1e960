//! The camera, in metres: x east of the map's west edge, y up, and z south of its north edge.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec2, Vec3};

use crate::scene::CameraSettings;
use crate::terrain::Terrain;

/// The eye stays this many metres over the ground, or one cell if that is less.
const EYE_HEIGHT: f32 = 1.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// Radians, as are the next two.
    pub heading: f32,
    pub pitch: f32,
    pub field_of_view: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Camera {
    /// Fills in what the settings leave out, and keeps the eye out of the ground.
    pub fn new(settings: &CameraSettings, terrain: &Terrain, aspect: f32) -> Self {
        let extent = terrain.grid.extent();
        let [x, z] = settings
            .target
            .map_or(extent.map(|side| side / 2.0), |point| terrain.grid.to_metres(point))
            .map(|metres| metres as f32);
        let mut camera = Self {
            target: Vec3::new(x, settings.target_height.map_or(terrain.height_near(x, z), |height| height as f32), z),
            distance: 0.0,
            heading: settings.heading.to_radians() as f32,
            pitch: settings.pitch.to_radians() as f32,
            field_of_view: settings.field_of_view.to_radians() as f32,
            aspect,
        };
        match settings.distance {
            Some(distance) => camera.distance = distance as f32,
            None => camera.frame(terrain, settings.target.is_none() && settings.target_height.is_none()),
        }

        let eye = camera.eye();
        if (0.0..extent[0] as f32).contains(&eye.x) && (0.0..extent[1] as f32).contains(&eye.z) {
            let clearance = EYE_HEIGHT.min(terrain.grid.cell[0] as f32);
            camera.target.y += (terrain.height_near(eye.x, eye.z) + clearance - eye.y).max(0.0);
        }
        camera
    }

    /// The settings that give this camera back.
    pub fn settings(&self, terrain: &Terrain) -> CameraSettings {
        CameraSettings {
            target: Some(terrain.grid.to_map([self.target.x.into(), self.target.z.into()])),
            target_height: Some(self.target.y.into()),
            distance: Some(self.distance.into()),
            heading: f64::from(self.heading).to_degrees().rem_euclid(360.0),
            pitch: f64::from(self.pitch).to_degrees().clamp(-90.0, 90.0),
            field_of_view: f64::from(self.field_of_view).to_degrees().clamp(1.0, 120.0),
        }
    }

    pub fn forward(&self) -> Vec3 {
        Vec3::new(self.heading.sin() * self.pitch.cos(), -self.pitch.sin(), -self.heading.cos() * self.pitch.cos())
    }

    pub fn right(&self) -> Vec3 {
        Vec3::new(self.heading.cos(), 0.0, self.heading.sin())
    }

    pub fn up(&self) -> Vec3 {
        self.right().cross(self.forward())
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.distance * self.forward()
    }

    /// Half the picture's width and height, one metre from the eye.
    pub fn half_view(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (self.field_of_view / 2.0).tan()
    }

    /// Through a point of the picture, from -1 to 1 with y up.
    pub fn ray(&self, point: Vec2) -> Vec3 {
        let offset = point * self.half_view();
        (self.forward() + offset.x * self.right() + offset.y * self.up()).normalize()
    }

    /// For positions measured from the eye, which keeps near ground precise on a large map.
    pub fn to_clip(self, near: f32) -> Mat4 {
        proj::directx::perspective_infinite_reverse(self.field_of_view, self.aspect, near)
            * view::look_to_mat4(Vec3::ZERO, self.forward(), self.up())
    }

    /// Whether any of a ball can be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let offset = centre - self.eye();
        let aside = Vec2::new(offset.dot(self.right()), offset.dot(self.up())).abs();
        let slope = self.half_view();
        (aside - slope * offset.dot(self.forward())).cmple(radius * (slope * slope + 1.0).map(f32::sqrt)).all()
    }

    /// Closes in on the map until it fills the picture, moving the target sideways if `recentre` allows.
    fn frame(&mut self, terrain: &Terrain, recentre: bool) {
        const LATTICE: u32 = 17;
        /// A little of the corners at the sides is worth losing, but the peaks need room.
        const FILL: Vec2 = Vec2::new(1.08, 0.92);
        let extent = Vec2::from(terrain.grid.extent().map(|side| side as f32));
        let slope = FILL * self.half_view();
        // Where the picture's four edges must cross the plane through the target.
        let (mut high, mut low) = (Vec2::MIN, Vec2::MAX);
        for [column, row] in crate::raster::cells([LATTICE; 2]) {
            let point = extent * Vec2::new(column as f32, row as f32) / (LATTICE - 1) as f32;
            let offset = Vec3::new(point.x, terrain.height_near(point.x, point.y), point.y) - self.target;
            let (aside, ahead) =
                (Vec2::new(offset.dot(self.right()), offset.dot(self.up())), offset.dot(self.forward()));
            (high, low) = (high.max(aside - slope * ahead), low.min(aside + slope * ahead));
        }
        let mut shift = if recentre { high.midpoint(low) } else { Vec2::ZERO };
        self.distance = ((high - shift).max(shift - low) / slope).max_element().max(1e-3);
        if recentre {
            // Height to spare goes mostly to the sky.
            shift.y += 0.7 * (low.y + self.distance * slope.y - shift.y);
        }
        self.target += shift.x * self.right() + shift.y * self.up();
    }
}
