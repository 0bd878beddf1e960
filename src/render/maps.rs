//! Textures that the picture needs at every cell. They are derived from the fields, and kept
//! until those change, so a paused frame costs the same on any grid.

use glam::{Vec2, Vec3};
use wgpu::TextureFormat::{Rg32Float, Rgba8Unorm, Rgba16Float};

use super::Effort;
use super::shadows::Shadows;
use crate::error::Result;
use crate::gpu::{Bindings, Commands, Pyramid, Texture};
use crate::surface::{Rules, Surface};
use crate::world::{Revision, World};

/// What something was last made from.
struct Made<T> {
    from: Option<(T, Revision)>,
    /// Pictures drawn since the fields moved on.
    stale: u32,
}

impl<T: PartialEq> Made<T> {
    const NEVER: Self = Self { from: None, stale: 0 };

    /// Whether to make it again now: at once for new inputs or a brush, and `lag` pictures late for the simulation.
    fn is_due(&mut self, inputs: T, revision: Revision, lag: u32) -> bool {
        let is_due = self.from.as_ref().is_none_or(|(old_inputs, old)| {
            self.stale += u32::from(*old != revision);
            *old_inputs != inputs || old.sculpted != revision.sculpted || self.stale > lag
        });
        if is_due {
            *self = Self { from: Some((inputs, revision)), stale: 0 };
        }
        is_due
    }
}

/// All but the fields that the maps depend on.
pub(super) struct Sources<'a> {
    pub rules: &'a Rules,
    /// Changes whenever the canopy does.
    pub canopy: u64,
    /// Toward the sun or the moon.
    pub light: Vec3,
    pub has_horizon: bool,
    pub is_submerged: bool,
    pub lags: [u32; 2],
}

pub(super) struct Maps {
    pub world: u64,
    relief: Texture,
    slopes: Pyramid,
    wetness: Pyramid,
    overview: Texture,
    surface: Surface,
    shadows: Shadows,
    shaped: Made<bool>,
    ruled: Made<Rules>,
    overseen: Made<(Rules, u64)>,
    shadowed: Made<(Vec3, [bool; 2])>,
}

impl Maps {
    pub fn new(world: &World, effort: &Effort) -> Self {
        let (gpu, grid) = (&world.gpu, &world.fields.grid);
        let shadow_side = effort.shadow_side.min(4 * grid.size[0].max(grid.size[1]));
        Self {
            world: world.revision.world,
            relief: Texture::new(gpu, "relief", grid.size, Rg32Float),
            slopes: Pyramid::new(gpu, "slopes", grid.size, Rgba16Float),
            wetness: Pyramid::new(gpu, "wetness", grid.size, Rgba16Float),
            overview: Texture::new(gpu, "overview", grid.size.map(|side| side.min(effort.shadow_side / 2)), Rgba8Unorm),
            surface: Surface::new(gpu, grid.size),
            shadows: Shadows::new(gpu, shadow_side, Vec2::from(grid.extent().map(|side| side as f32))),
            shaped: Made::NEVER,
            ruled: Made::NEVER,
            overseen: Made::NEVER,
            shadowed: Made::NEVER,
        }
    }

    pub fn relief(&self) -> &Texture {
        &self.relief
    }

    /// Brings every map up to date, and adds them to `scene`, which binds the fields, the view and the palette.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        scene: Bindings,
        world: &World,
        from: &Sources,
    ) -> Result<Bindings> {
        let scene = scene.texture("relief", &self.relief).texture("lay", world.lay()?).texture("masks", &world.masks);
        let ([short_lag, long_lag], revision) = (from.lags, world.revision);
        if self.shaped.is_due(from.is_submerged, revision, 0) {
            let bases = scene.clone().texture("slopes", self.slopes.base()).texture("wetness", self.wetness.base());
            commands.run("render/shape", self.relief.size(), &bases);
            self.slopes.shrink(commands);
            self.wetness.shrink(commands);
        }
        if self.ruled.is_due(from.rules.clone(), revision, short_lag) {
            self.surface.evaluate(&world.gpu, commands, &scene, from.rules)?;
        }
        let scene = self.surface.bind(scene);
        let scene = world.canvas.iter().fold(scene, |scene, canvas| scene.texture("overlay", &canvas.texture));
        if self.overseen.is_due((from.rules.clone(), from.canopy), revision, long_lag) {
            commands.run("render/overview", self.overview.size(), &scene.clone().texture("glance", &self.overview));
        }
        if self.shadowed.is_due((from.light, [from.has_horizon, from.is_submerged]), revision, long_lag) {
            self.shadows.cast(commands, &scene, from.light, from.has_horizon);
        }
        let scene = scene.texture("slopes", &self.slopes).texture("wetness", &self.wetness);
        Ok(self.shadows.bind(scene.texture("overview", &self.overview), from.light))
    }
}
