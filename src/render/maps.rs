//! The per-cell textures that shading samples. They are derived from the simulation's fields and cached until those
//! change, so a paused frame costs the same on any grid.

use glam::{Vec2, Vec3};
use wgpu::TextureFormat::{Rg32Float, Rgba8Unorm, Rgba16Float};

use super::map_updates::{MapUpdates, UpdateBudget};
use super::quality::QualitySettings;
use super::shadows::{ShadowInputs, TerrainShadows};
use crate::error::Result;
use crate::gpu::{Bindings, Commands, Pyramid, Texture, shader_struct};
use crate::surface::{Overlay, Rules, Surface};
use crate::system::Revision;
use crate::world::World;

shader_struct!("render/flood_map", FloodMapChoice);

/// Tracks the inputs and the world's revision that a cached texture was built from.
struct CacheState<T> {
    from: Option<(T, Revision)>,
    /// The number of pictures drawn since the fields changed.
    stale: u32,
}

impl<T: PartialEq> CacheState<T> {
    const EMPTY: Self = Self { from: None, stale: 0 };

    /// Whether to rebuild now: at once for new inputs, and `lag` pictures late for a change of revision.
    fn is_due(&mut self, inputs: T, revision: Revision, lag: u32) -> bool {
        let is_due = self.from.as_ref().is_none_or(|(old_inputs, old)| {
            self.stale += u32::from(*old != revision);
            *old_inputs != inputs || self.stale > lag
        });
        if is_due {
            *self = Self { from: Some((inputs, revision)), stale: 0 };
        }
        is_due
    }
}

/// Everything but the fields that the derived maps depend on.
pub(super) struct MapInputs<'a> {
    pub rules: &'a Rules,
    /// The revision of the canopy map, which holds the colour and cover of the plants' crowns.
    pub canopy: u64,
    /// The direction toward the sun or the moon.
    pub light: Vec3,
    /// Whether the land continues beyond the map.
    pub has_horizon: bool,
    pub is_submerged: bool,
    pub budget: UpdateBudget,
}

/// The derived maps of one world, and the state of their caches.
pub(super) struct Maps {
    /// The identity of the world that the maps were made for.
    pub world: u64,
    /// Counts the updates of the heightfield and the terrain types, whole or in part.
    updates: u64,
    heightfield: Texture,
    slopes: Pyramid,
    wetness: Pyramid,
    /// A small map of albedo and sky visibility, for reflections and bounced light.
    overview: Texture,
    surface: Surface,
    shadows: TerrainShadows,
    /// Its input is whether the eye is under water.
    heightfield_updates: MapUpdates<bool>,
    surface_updates: MapUpdates<Rules>,
    /// Its inputs are the rules and the canopy map's revision.
    overview_cache: CacheState<(Rules, u64)>,
}

impl Maps {
    pub fn new(world: &World, quality: &QualitySettings) -> Self {
        let gpu = world.gpu();
        let grid = world.grid();
        // The ground has no detail to cast a shadow finer than a quarter of a cell.
        let shadow_side = quality.shadow_side.min(4 * grid.size[0].max(grid.size[1]));
        Self {
            world: world.revision().world,
            updates: 0,
            heightfield: Texture::new(gpu, "heightfield", grid.size, Rg32Float),
            slopes: Pyramid::new(gpu, "slopes", grid.size, Rgba16Float),
            wetness: Pyramid::new(gpu, "wetness", grid.size, Rgba16Float),
            overview: Texture::new(
                gpu,
                "overview",
                grid.size.map(|side| side.min(quality.shadow_side / 2)),
                Rgba8Unorm,
            ),
            surface: Surface::new(gpu, grid.size),
            shadows: TerrainShadows::new(gpu, shadow_side, Vec2::from(grid.extent().map(|side| side as f32))),
            heightfield_updates: MapUpdates::new(gpu),
            surface_updates: MapUpdates::new(gpu),
            overview_cache: CacheState::EMPTY,
        }
    }

    /// Adds the maps that shape the drawn surface to `bindings`.
    pub fn bind_surface(&self, bindings: Bindings) -> Bindings {
        let bindings = self.surface.bind(bindings).texture("heightfield", &self.heightfield);
        bindings.texture("wetness", &self.wetness)
    }

    /// Updates every map and adds them to `globals`, which must bind the fields, the view and the palette.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        globals: Bindings,
        world: &World,
        from: &MapInputs,
    ) -> Result<Bindings> {
        let globals = globals.texture("heightfield", &self.heightfield);
        let globals = world.bind_rule_inputs(globals)?;
        let lags = from.budget.lags;
        for rectangle in self.heightfield_updates.due(world, from.is_submerged, 0, from.budget) {
            let bases = globals.clone().texture("slopes", self.slopes.base()).texture("wetness", self.wetness.base());
            rectangle.run(commands, "render/derive_maps", &bases);
            self.slopes.update_mips(commands, &rectangle);
            self.wetness.update_mips(commands, &rectangle);
            self.updates += 1;
        }
        for rectangle in self.surface_updates.due(world, from.rules.clone(), lags.terrain_types, from.budget) {
            self.surface.evaluate_in(world.gpu(), commands, &globals, from.rules, &rectangle)?;
            if let Some(Overlay::FloodMap(channel)) = from.rules.overlay {
                let choice = FloodMapChoice { channel, ..Default::default() };
                rectangle.run(
                    commands,
                    "render/flood_map",
                    &self.surface.bind(globals.clone()).constants("choice", &choice),
                );
            }
            self.updates += 1;
        }
        // The overview and the shadows are made from those maps, which may go on changing after the fields have
        // stopped.
        let revision = Revision { fields: self.updates, ..world.revision() };
        let globals = self.surface.bind(globals);
        let globals =
            world.canvas().iter().fold(globals, |globals, canvas| globals.texture("overlay", &canvas.texture));
        if self.overview_cache.is_due((from.rules.clone(), from.canopy), revision, lags.lighting) {
            commands.run(
                "render/overview",
                self.overview.size(),
                &globals.clone().texture("overview_out", &self.overview),
            );
        }
        let MapInputs { light, has_horizon, is_submerged, .. } = *from;
        self.shadows.update(commands, &globals, ShadowInputs { light, has_horizon, is_submerged, revision }, lags);
        let globals = globals.texture("slopes", &self.slopes).texture("wetness", &self.wetness);
        Ok(self.shadows.bind(globals.texture("overview", &self.overview)))
    }
}
