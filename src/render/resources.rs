//! What a renderer keeps from one picture to the next, at one quality: its tables, maps, models and particles.

use super::appearance::Appearance;
use super::atmosphere::Atmosphere;
use super::clouds::CloudRenderer;
use super::cover::CoverMaps;
use super::debris::DebrisRenderer;
use super::frame::{Frame, TRANSPARENT_PASS};
use super::horizon::HorizonPatches;
use super::lightning::Bolts;
use super::map_updates::UpdateBudget;
use super::maps::{MapInputs, Maps};
use super::object_shadows::ObjectShadows;
use super::particles::Particles;
use super::patterns::Patterns;
use super::quads::Quads;
use super::structures::StructureModels;
use super::vegetation::Vegetation;
use super::view::{Shot, View};
use super::waves::WaveRenderer;
use super::{QualitySettings, palette};
use crate::error::Result;
use crate::gpu::{Bindings, Commands, Geometry};
use crate::scene::Surround;
use crate::world::World;

/// The GPU resources whose sizes depend on the quality settings.
pub(super) struct RenderResources {
    quality: QualitySettings,
    atmosphere: Atmosphere,
    patterns: Patterns,
    pub vegetation: Vegetation,
    pub debris: DebrisRenderer,
    pub structures: Option<StructureModels>,
    pub object_shadows: ObjectShadows,
    clouds: CloudRenderer,
    cover: CoverMaps,
    particles: Particles,
    waves: WaveRenderer,
    horizon: HorizonPatches,
    pub lightning: Bolts,
    pub maps: Option<Maps>,
    /// All that shaped the surface in the last frame, for picking.
    pub drawn_surface: Option<Bindings>,
}

impl RenderResources {
    fn new(commands: &mut Commands, quality: QualitySettings) -> Self {
        let gpu = &commands.gpu().clone();
        Self {
            quality,
            atmosphere: Atmosphere::new(gpu),
            patterns: Patterns::bake(gpu, commands, quality.pattern_side),
            vegetation: Vegetation::new(gpu, quality),
            debris: DebrisRenderer::new(gpu, quality),
            structures: None,
            object_shadows: ObjectShadows::new(gpu, quality),
            clouds: CloudRenderer::new(gpu, quality),
            cover: CoverMaps::new(gpu),
            particles: Particles::new(quality.particle_lattice),
            waves: WaveRenderer::new(gpu),
            horizon: HorizonPatches::new(gpu),
            lightning: Bolts::default(),
            maps: None,
            drawn_surface: None,
        }
    }

    /// The `last` resources, or new ones if the quality differs. What does not depend on the quality is kept.
    pub fn at_quality(last: Option<Self>, commands: &mut Commands, quality: QualitySettings) -> Self {
        match last {
            None => Self::new(commands, quality),
            Some(last) if last.quality == quality => last,
            Some(last) => {
                let fresh = Self::new(commands, quality);
                Self {
                    vegetation: fresh.vegetation.with_plants_of(last.vegetation),
                    lightning: last.lightning,
                    waves: last.waves,
                    ..fresh
                }
            }
        }
    }

    /// Blends what is transparent over the frame: light shafts under water, or else clouds, lightning and particles.
    #[expect(clippy::too_many_arguments)]
    pub fn draw_transparent(
        &mut self,
        commands: &mut Commands,
        frame: &Frame,
        globals: &Bindings,
        all_quads: &Quads,
        world: &World,
        appearance: &Appearance,
        shot: &Shot,
    ) -> Result<()> {
        if appearance.is_submerged {
            let shafts = ("render/underwater/light_shafts", globals, Geometry::FULLSCREEN);
            commands.draw(TRANSPARENT_PASS, &[&frame.radiance], None, &[shafts]);
        }
        if appearance.is_submerged || !appearance.shows_weather {
            return Ok(());
        }
        let systems = self.particles.systems(world, self.quality.is_detailed);
        let flashes = self.lightning.visible(world)?;
        let globals = self.particles.bind(globals.clone(), world, &shot.camera);
        let marched = self.clouds.march(commands, &globals, shot.tile_size, shot.supersampling);
        let clouds = marched.iter().map(|marched| ("render/clouds/composite", marched, Geometry::FULLSCREEN));
        let particles = systems.into_iter().map(|(shader, quads)| (shader, &globals, all_quads.at_least(quads)));
        let flashes: Vec<_> = flashes.iter().map(|(bolt, quads)| (globals.clone().and(bolt), *quads)).collect();
        let bolts = flashes.iter().map(|(bolt, quads)| ("render/particles/bolt", bolt, all_quads.at_least(*quads)));
        let draws: Vec<_> = clouds.chain(bolts).chain(particles).collect();
        if !draws.is_empty() {
            commands.draw(TRANSPARENT_PASS, &[&frame.radiance], None, &draws);
        }
        Ok(())
    }

    /// Updates the lookup tables and the derived maps, and returns everything that a draw can bind.
    pub fn prepare(
        &mut self,
        commands: &mut Commands,
        world: &World,
        appearance: &Appearance,
        view: &View,
        shot: &Shot,
    ) -> Result<Bindings> {
        let budget = UpdateBudget::of(world, shot, self.quality);
        let globals = (self.patterns.bind(self.atmosphere.bind(world.bindings())))
            .flag("IS_DETAILED", self.quality.is_detailed)
            .flag("HAS_WATER", appearance.shows_water)
            .flag("IS_SUBMERGED", appearance.is_submerged)
            .flag("HAS_UNDERWATER_PLANTS", appearance.has_underwater_plants)
            .flag("HAS_HORIZON", appearance.surround == Surround::Horizon)
            .flag("HAS_SEA", appearance.surround == Surround::Sea)
            .flag("HAS_FOG", view.fog_extinction > 0.0)
            .flag("IS_ANNOTATED", appearance.is_annotated())
            .flag("HAS_SEASONS", appearance.season.is_some())
            .flag("IS_MAP", shot.camera.is_map)
            .flag("HAS_PLANTS", appearance.vegetation.is_some())
            .flag("HAS_DEBRIS", appearance.debris.is_some())
            .flag("HAS_STRUCTURES", StructureModels::are_in(world))
            .constants("view", view)
            .constants("daylight", &appearance.daylight);
        let globals = palette::bind(globals, world, &appearance.rules.settings, appearance.vegetation.is_some());
        let globals = self.waves.bind(globals, world, appearance, shot.time);
        let globals = self.horizon.bind(globals, world, appearance);
        self.atmosphere.refresh(commands, &globals, &appearance.daylight, view);
        let globals = self.clouds.refresh(commands, globals, world, appearance, view);
        let globals = self.cover.refresh(commands, globals, world, budget);
        let globals = self.vegetation.refresh(commands, globals, world, appearance, shot)?;

        let cached = self.maps.take().filter(|maps| maps.world == world.revision().world);
        let maps = self.maps.insert(cached.unwrap_or_else(|| Maps::new(world, &self.quality)));
        // It leaves out the fields, so that it keeps no freed one alive.
        let surface = maps.bind_surface(self.patterns.bind(globals.only(&["grid", "view", "palette"])));
        self.drawn_surface = Some(surface);
        let inputs = MapInputs {
            rules: &appearance.rules,
            canopy: self.vegetation.canopy_revision,
            light: appearance.daylight.to_light.into(),
            has_horizon: appearance.surround == Surround::Horizon,
            is_submerged: appearance.is_submerged,
            budget,
        };
        maps.refresh(commands, globals, world, &inputs)
    }
}
