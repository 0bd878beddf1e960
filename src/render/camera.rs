//! The camera, in metres: x east of the map's west edge, y up, and z south of its north edge.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::scene::{CameraSettings, Surround};
use crate::terrain::Terrain;
use crate::world::World;

/// The eye stays this many metres above the ground, or one cell if that is less.
const EYE_HEIGHT: f32 = 1.7;
/// A walker's target is this many metres in front of the eye.
const WALK_DISTANCE: f32 = 2.0;
/// A map view is orthographic. All but the projection treat it as a perspective view from this many times as far,
/// through a lens this many times as long.
const MAP_ZOOM: f32 = 50.0;

/// An orbit camera, which looks at `target` from `distance` metres away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ViewCamera {
    pub target: Vec3,
    pub distance: f32,
    /// The compass heading. It, the pitch and the vertical field of view are in radians.
    pub heading: f32,
    pub pitch: f32,
    pub field_of_view: f32,
    /// The picture's width divided by its height.
    pub aspect: f32,
    /// Whether the view is an orthographic map: straight down, with north up.
    pub is_map: bool,
    /// Whether the eye may go under the sea.
    pub dives: bool,
    /// Whether the eye stays at its height over the surface, and never rises above that.
    pub walks: bool,
}

impl ViewCamera {
    /// The place that is seen in the most detail, in metres east and south of the north-west corner. That is under the
    /// eye if it is near the ground, and otherwise at the target.
    pub(super) fn focus(&self, world: &World) -> Vec2 {
        /// The eye is near the ground within this many cells.
        const LOW_CELLS: f32 = 100.0;
        let eye = self.eye();
        let altitude = eye.y - world.terrain().height_near(eye.x, eye.z);
        let place = if altitude < LOW_CELLS * world.grid().cell[0] as f32 { eye } else { self.target };
        Vec2::new(place.x, place.z)
    }

    /// Builds the camera from its settings, fills in what they omit, and keeps the eye out of the ground and the sea.
    pub fn of(world: &World, settings: &CameraSettings, aspect: f32) -> Self {
        let terrain = world.terrain();
        let extent = terrain.grid.extent();
        let dives = settings.dive && !settings.map && world.settings().sea_level().is_some();
        let [x, z] = settings
            .target
            .map_or(extent.map(|side| side / 2.0), |point| terrain.grid.to_metres(point))
            .map(|metres| metres as f32);
        let mut camera = Self {
            target: Vec3::new(
                x,
                settings
                    .target_height
                    .map_or(terrain.height_near(x, z).max(min_eye_height(world, dives)), |height| height as f32),
                z,
            ),
            distance: 0.0,
            heading: if settings.map { 0.0 } else { settings.heading.to_radians() as f32 },
            pitch: if settings.map { 90.0 } else { settings.pitch }.to_radians() as f32,
            field_of_view: settings.field_of_view.to_radians() as f32,
            aspect,
            is_map: settings.map,
            dives,
            walks: settings.walk && !settings.map,
        };
        match settings.distance {
            _ if camera.walks => {
                camera.distance = WALK_DISTANCE;
                camera.target += WALK_DISTANCE * camera.forward();
            }
            Some(distance) => camera.distance = distance as f32,
            None if settings.map => {
                let reach = Vec2::new(x, z).max(Vec2::from(extent.map(|side| side as f32)) - Vec2::new(x, z));
                camera.distance = (reach / camera.half_view()).max_element() / MAP_ZOOM;
            }
            None => camera.fit_to_map(terrain, settings.target.is_none() && settings.target_height.is_none()),
        }

        camera.raised_above_surface(world, 0.0)
    }

    /// Returns this camera, raised if necessary to keep its eye above the surface, or lowered to it if it walks. The CPU
    /// has only the starting terrain, so `risen` is the metres that brushes, sediment and water have since added under the eye, as
    /// [`ViewCamera::query_ground`] reads them from the GPU.
    pub fn raised_above_surface(mut self, world: &World, risen: f32) -> Self {
        let eye = self.eye().xz();
        let ground = match self.ground_point(world) {
            Some(place) => world.terrain().height_near(place.x, place.y) + risen,
            None if world.settings().picture.surround == Surround::Horizon => {
                world.horizon().height_at(world.terrain(), eye)
            }
            None => f32::MIN,
        };
        let clearance = EYE_HEIGHT.min(world.terrain().grid.cell[0] as f32);
        let floor = ground.max(min_eye_height(world, self.dives));
        let rise = floor + clearance - self.eye().y;
        self.target.y += if self.walks && floor > f32::MIN { rise } else { rise.max(0.0) };
        self
    }

    /// Returns the point of the map under the eye, or `None` if the eye is beyond the map.
    pub(super) fn ground_point(&self, world: &World) -> Option<Vec2> {
        let eye = self.eye().xz();
        let extent = Vec2::from(world.terrain().grid.extent().map(|side| side as f32));
        (eye == eye.clamp(Vec2::ZERO, extent)).then_some(eye)
    }

    /// Writes this camera's target, distance and direction into `settings`, from which [`ViewCamera::of`] restores
    /// them.
    pub fn store(&self, terrain: &Terrain, settings: &mut CameraSettings) {
        let place = if self.walks { self.eye() } else { self.target };
        settings.target = Some(terrain.grid.to_map([place.x.into(), place.z.into()]));
        // The distance is kept for when the walk ends.
        settings.target_height = (!self.walks).then_some(self.target.y.into());
        settings.distance = if self.walks { settings.distance } else { Some(self.distance.into()) };
        if !self.is_map {
            settings.heading = f64::from(self.heading).to_degrees().rem_euclid(360.0);
            settings.pitch = f64::from(self.pitch).to_degrees().clamp(-90.0, 90.0);
        }
    }

    /// Returns the factor by which a map view is moved back and zoomed in, or 1 for a perspective view.
    pub fn map_zoom(&self) -> f32 {
        if self.is_map { MAP_ZOOM } else { 1.0 }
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
        self.target - self.map_zoom() * self.distance * self.forward()
    }

    /// Returns half the picture's width and height, on a plane one metre from the eye.
    pub fn half_view(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (self.field_of_view / 2.0).tan() / self.map_zoom()
    }

    /// Returns the height that replaces the vertical part of every distance that selects a level of detail (LOD). It is
    /// the eye's height over the highest peak, or half its height over the ground if that is more. For a map view it is
    /// the camera's distance.
    pub fn lod_height(&self, terrain: &Terrain) -> f32 {
        let eye = self.eye();
        let over_land = (eye.y - terrain.height_range[1]).max(0.5 * (eye.y - terrain.height_near(eye.x, eye.z)));
        if self.is_map { self.distance } else { over_land.max(0.0) }
    }

    /// Returns the origin and direction of the ray through a point of the picture, from -1 to 1 with y up.
    pub fn ray(&self, point: Vec2) -> [Vec3; 2] {
        let offset = point * self.half_view();
        let lateral = offset.x * self.right() + offset.y * self.up();
        match self.is_map {
            true => [self.eye() + MAP_ZOOM * self.distance * lateral, self.forward()],
            false => [self.eye(), (self.forward() + lateral).normalize()],
        }
    }

    /// Returns the point of the picture that shows a position, or `None` if that is behind the eye.
    pub fn project(&self, terrain: &Terrain, position: Vec3) -> Option<Vec2> {
        let clip = self.to_clip(terrain) * (position - self.eye()).extend(1.0);
        (clip.w > 0.0).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// Returns the reversed-Z view-projection matrix for positions relative to the eye, which keeps near ground precise
    /// on a large map.
    pub fn to_clip(self, terrain: &Terrain) -> Mat4 {
        let projection = if self.is_map {
            let half = self.half_view() * MAP_ZOOM * self.distance;
            let [low, high] = terrain.height_range.map(|height| self.eye().y - height);
            proj::directx::orthographic(-half.x, half.x, -half.y, half.y, low + terrain.width(), high - terrain.width())
        } else {
            let near = (terrain.grid.cell[0] as f32 * 0.1).min(0.1);
            proj::directx::perspective_infinite_reverse(self.field_of_view, self.aspect, near)
        };
        projection * view::look_to_mat4(Vec3::ZERO, self.forward(), self.up())
    }

    /// Sets the distance so that the map fills the picture. If `recentre` is set, it also moves the target sideways.
    fn fit_to_map(&mut self, terrain: &Terrain, recentre: bool) {
        /// The ground is sampled at this many points along each side of the map.
        const LATTICE: u32 = 17;
        /// The fraction of the picture to fill, which leaves room for the peaks and the block's base.
        const FILL: Vec2 = Vec2::new(0.98, 0.84);
        let extent = Vec2::from(terrain.grid.extent().map(|side| side as f32));
        let slope = FILL * self.half_view();
        // Find where the frustum's four sides must cross the plane through the target.
        let mut high = Vec2::MIN;
        let mut low = Vec2::MAX;
        for [column, row] in crate::raster::cells([LATTICE; 2]) {
            let point = extent * Vec2::new(column as f32, row as f32) / (LATTICE - 1) as f32;
            let offset = Vec3::new(point.x, terrain.height_near(point.x, point.y), point.y) - self.target;
            let lateral = Vec2::new(offset.dot(self.right()), offset.dot(self.up()));
            let ahead = offset.dot(self.forward());
            high = high.max(lateral - slope * ahead);
            low = low.min(lateral + slope * ahead);
        }
        let mut shift = if recentre { high.midpoint(low) } else { Vec2::ZERO };
        self.distance = ((high - shift).max(shift - low) / slope).max_element().max(1e-3);
        if recentre {
            // Most of any spare height goes to the sky.
            shift.y += 0.7 * (low.y + self.distance * slope.y - shift.y);
        }
        self.target += shift.x * self.right() + shift.y * self.up();
    }
}

/// Returns the height that the eye must stay above: the sea level, unless the camera dives.
fn min_eye_height(world: &World, dives: bool) -> f32 {
    world.settings().sea_level().filter(|_| !dives).map_or(f32::MIN, |level| level as f32)
}
