//! A planet from space. `shaders/render/orbit/` draws it a pixel at a time, so it has detail at any distance.

use glam::Mat4;
use wgpu::TextureFormat::Rgba32Float;

use super::Shot;
use super::atmosphere::Atmosphere;
use super::heavens::Daylight;
use super::view::View;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Frame, Geometry, Gpu, Texture, mirror};
use crate::planet::{Planet, frame_at};
use crate::scene::SkySettings;
use crate::world::World;

/// The air and its clouds are drawn this many times too deep, or the rim would be a hairline.
const SWELL: f32 = 2.5;
const CLOUD_HEIGHT: f32 = 0.0011;
const SUN_POWER: f32 = 2.3;

mirror! {
    /// `shaders/render/orbit/frame.wgsl` explains these.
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
    /// The picture, and what `render/orbit/survey` finds for it.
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
        let [columns, rows] = survey.size();
        let band = (planet.batch() / columns as usize).max(1).next_multiple_of(16);
        for first in (0..rows).step_by(band) {
            let bindings = scene.clone().buffer("first_row", &Buffer::array(gpu, "first_row", &[first]));
            commands.run("render/orbit/survey", [columns, (band as u32).min(rows - first)], &bindings);
            std::mem::replace(&mut commands, Commands::new(gpu)).submit()?;
        }
        commands.submit_and_draw(frame, &[("render/orbit/draw", &scene, Geometry::Vertices(3, 1))])?;
        Ok(&frame.picture)
    }
}
