//! A planet from space. `shaders/orbit/` draws it a pixel at a time, so it has detail at any distance.

use glam::{DVec3, Mat4, Vec2, Vec3};
use wgpu::TextureFormat::Rgba32Float;

use super::atmosphere::Atmosphere;
use super::heavens::Daylight;
use super::view::View;
use super::{Camera, Shot};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Frame, Geometry, Gpu, Texture, mirror};
use crate::planet::{OrbitSettings, Planet, PlanetSettings, frame_at, place_of};
use crate::scene::SkySettings;
use crate::world::World;

/// In radii. Nearer, the rounding of directions would show.
const NEAREST: f64 = 0.01;
/// The share of the picture's shorter side that a whole planet takes.
const FILL: f32 = 0.88;
/// The air and its clouds are drawn this many times too deep, or the rim would be a hairline.
const SWELL: f32 = 2.5;
const CLOUD_HEIGHT: f32 = 0.0011;
const SUN_POWER: f32 = 2.3;

mirror! {
    /// `shaders/orbit/frame.wgsl` explains these.
    struct Orbit {
        to_planet: [f32; 16],
        exaggeration: f32,
        air: f32,
        swell: f32,
        cloud_height: f32,
    }
}

pub(super) struct Orbiter {
    atmosphere: Atmosphere,
    /// The picture, and what `orbit/survey` finds for it.
    targets: Option<(Frame, Texture)>,
}

impl Orbiter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { atmosphere: Atmosphere::new(gpu), targets: None }
    }

    pub fn draw(&mut self, world: &World, planet: &Planet, shot: &Shot) -> Result<&Texture> {
        let (gpu, settings, size) = (&world.gpu, &planet.settings, shot.tile[1]);
        let sky =
            SkySettings { latitude: settings.view.latitude, ..world.settings().sky().cloned().unwrap_or_default() };
        let below = Daylight::new(&sky, 0.0, 0.0);
        let daylight = Daylight { sun_power: SUN_POWER, light: below.sun, night: 0.0, ..below };
        let orbit = Orbit {
            to_planet: Mat4::from_mat3(frame_at(settings.view.place()).as_mat3()).to_cols_array(),
            exaggeration: settings.exaggeration as f32,
            air: settings.air as f32,
            swell: SWELL,
            cloud_height: CLOUD_HEIGHT,
        };
        let kept = self.targets.take().filter(|(frame, _)| frame.picture.size() == size);
        let make = || (Frame::new(gpu, size, 1), Texture::new(gpu, "survey", size.map(|side| side + 2), Rgba32Float));
        let (frame, survey) = self.targets.insert(kept.unwrap_or_else(make));
        let scene = (planet.bind(self.atmosphere.bind(Bindings::new())).texture("survey", survey))
            .buffer("orbit", &Buffer::structs(gpu, "orbit", &[orbit]))
            .constants("view", &View::lens(shot))
            .constants("daylight", &daylight);
        let mut commands = Commands::new(gpu);
        self.atmosphere.refresh_air(&mut commands, &scene, &daylight);
        commands.run("orbit/survey", survey.size(), &scene);
        commands.submit_and_draw(frame, &[("orbit/draw", &scene, Geometry::Vertices(3, 1))])?;
        Ok(&frame.picture)
    }
}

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
