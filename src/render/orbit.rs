//! Draws a planet from space. `shaders/render/orbit/` evaluates it at each pixel, so it has detail at any distance.

use glam::Mat4;
use wgpu::TextureFormat::Rgba32Float;

use super::Shot;
use super::atmosphere::Atmosphere;
use super::daylight::Daylight;
use super::frame::{Frame, OBJECT_PASS, reuse_or};
use super::view::View;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, DepthUse, Geometry, Gpu, PassKind, Texture, shader_struct};
use crate::planet::{Planet, frame_at};
use crate::scene::SkySettings;
use crate::world::World;

/// The atmosphere and its clouds are drawn this many times too thick, or the limb would be a hairline.
const THICKNESS_SCALE: f32 = 2.5;
/// The height of the cloud layer, in planet radii.
const CLOUD_HEIGHT: f32 = 0.0011;
/// The sun's power, already multiplied by the exposure. It is fixed, because a view from space shows day and night at
/// once.
const SUN_POWER: f32 = 2.3;

shader_struct!("render/orbit/frame", Orbit);

/// The GPU resources that draw a planet.
pub(super) struct PlanetRenderer {
    atmosphere: Atmosphere,
    /// What `render/orbit/gbuffer` fills. It has a margin of one pixel, for central differences.
    gbuffer: Option<Texture>,
}

impl PlanetRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { atmosphere: Atmosphere::new(gpu), gbuffer: None }
    }

    /// Fills the G-buffer in bands of rows, one submission each to keep them short, and then shades it into `frame`.
    /// Returns all that it was drawn from, and its daylight.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        frame: &Frame,
        world: &World,
        planet: &Planet,
        shot: &Shot,
    ) -> Result<(Bindings, Daylight)> {
        let gpu = world.gpu();
        let settings = &planet.settings;
        let size = shot.tile_size;
        let sky = SkySettings {
            latitude: Some(settings.view.latitude),
            ..world.settings().sky().cloned().unwrap_or_default()
        };
        let at_ground = Daylight::new(&sky, 0.0, 0.0);
        let daylight = Daylight { sun_power: SUN_POWER, to_light: at_ground.to_sun, night: 0.0, ..at_ground };
        let orbit = Orbit {
            to_planet: Mat4::from_mat3(frame_at(settings.view.place()).as_mat3()).to_cols_array_2d(),
            exaggeration: settings.exaggeration as f32,
            air: settings.air as f32,
            thickness_scale: THICKNESS_SCALE,
            cloud_height: CLOUD_HEIGHT,
        };
        let padded = size.map(|side| side + 2);
        let gbuffer = reuse_or(
            &mut self.gbuffer,
            |held| held.size() == padded,
            || Texture::new(gpu, "gbuffer", padded, Rgba32Float),
        );
        let globals = (planet.bind(self.atmosphere.bind(Bindings::new())).texture("gbuffer", gbuffer))
            .buffer("orbit", &Buffer::structs(gpu, "orbit", &[orbit]))
            .constants("view", &View::camera_only(shot))
            .constants("daylight", &daylight);
        self.atmosphere.refresh_medium_luts(commands, &globals, &daylight);
        let [columns, rows] = gbuffer.size();
        let band = (planet.batch() / columns as usize).max(1).next_multiple_of(16);
        for first in (0..rows).step_by(band) {
            let bindings = globals.clone().buffer("first_row", &Buffer::array(gpu, "first_row", &[first]));
            commands.run("render/orbit/gbuffer", [columns, (band as u32).min(rows - first)], &bindings);
            commands.flush()?;
        }
        let pass = PassKind { depth_use: DepthUse::Clear, ..OBJECT_PASS };
        commands.draw(
            pass,
            &[&frame.radiance],
            Some(&frame.depth),
            &[("render/orbit/draw", &globals, Geometry::FULLSCREEN)],
        );
        Ok((globals, daylight))
    }
}
