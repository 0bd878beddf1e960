//! Textures that the picture needs at every cell. They are derived from the fields, and kept
//! until those change.

use glam::Vec3;
use wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};

use super::daylight::sun_direction;
use crate::gpu::{Bindings, Commands, Gpu, Texture};
use crate::scene::SkySettings;
use crate::surface::{Surface, SurfaceSettings, Surroundings};
use crate::world::{Revision, World};

/// Shadows are soft, so they need no more texels a side than this.
const MAX_LIGHT_SIDE: u32 = 1024;

pub(super) struct Maps {
    relief: Texture,
    slopes: Texture,
    wetness: Texture,
    light: Texture,
    surface: Surface,
    pub world: u64,
    shaped_for: Option<(Revision, SurfaceSettings, Vec3)>,
    lit_for: Option<(Revision, Vec3)>,
    /// Pictures drawn with shadows older than the ground.
    stale_pictures: u32,
}

impl Maps {
    pub fn new(gpu: &Gpu, world: &World) -> Self {
        let size = world.fields.grid.size;
        Self {
            relief: Texture::new(gpu, "relief", size, R32Float),
            slopes: Texture::new(gpu, "slopes", size, Rgba16Float),
            wetness: Texture::new(gpu, "wetness", size, Rgba16Float),
            light: Texture::new(gpu, "light", size.map(|side| side.min(MAX_LIGHT_SIDE)), Rgba8Unorm),
            surface: Surface::new(gpu, size),
            world: world.revision.world,
            shaped_for: None,
            lit_for: None,
            stale_pictures: 0,
        }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let maps = bindings
            .texture("relief", &self.relief)
            .texture("slopes", &self.slopes)
            .texture("wetness", &self.wetness)
            .texture("light", &self.light);
        self.surface.bind(maps)
    }

    /// Erosion is slow, so shadows may trail it by `shadow_lag` pictures.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        bindings: &Bindings,
        world: &World,
        rules: &SurfaceSettings,
        sky: &SkySettings,
        shadow_lag: u32,
    ) {
        let noon_sun = sun_direction(sky, 12.0);
        let shape = Some((world.revision, rules.clone(), noon_sun));
        if self.shaped_for != shape {
            self.shaped_for = shape;
            commands.run("render/shape", world.fields.grid.size, bindings);
            let around =
                Surroundings { noon_sun, height_range: world.terrain.height_range, seed: world.settings().seed };
            self.surface.evaluate(&world.gpu, commands, &world.fields, rules, &around);
        }

        let sun = sun_direction(sky, sky.hour);
        let is_due = self.lit_for.is_none_or(|(revision, old_sun)| {
            self.stale_pictures += u32::from(revision != world.revision);
            old_sun != sun || revision.sculpted != world.revision.sculpted || self.stale_pictures > shadow_lag
        });
        if is_due {
            (self.lit_for, self.stale_pictures) = (Some((world.revision, sun)), 0);
            commands.run("render/light", self.light.size(), bindings);
        }
    }
}
