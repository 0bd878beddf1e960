//! Draws a world. The window and the `render` command share all of it. docs/picture.md describes the models.
//!
//! A picture is drawn in this order: the atmosphere's lookup tables, the clouds' optical depths, the maps of fire,
//! ice and lava, the canopy map and the maps derived from the fields; the plants' shadows and culling; the opaque pass (cluster,
//! block sides, plants, ground with its water, backdrop); and the transparent pass (clouds, lightning, particles).

mod appearance;
mod atmosphere;
mod bake;
mod camera;
mod clouds;
mod cluster;
mod cover;
mod daylight;
mod film;
mod legend;
mod lightning;
mod map_updates;
mod maps;
mod orbit;
mod orbit_camera;
mod palette;
mod particles;
mod patches;
mod path;
mod patterns;
mod quads;
mod quality;
mod queries;
mod shadows;
mod software_painter;
mod still;
#[cfg(test)]
mod tests;
mod timing;
mod vegetation;
mod view;
mod viewpoint;
mod warm_up;

pub(crate) use bake::{Baked, Baker};
pub(crate) use camera::ViewCamera;
pub use film::{Film, write_animated_png, write_png};
pub(crate) use legend::Legend;
pub(crate) use quality::QualitySettings;
pub(crate) use view::Shot;
pub use viewpoint::Camera;

use crate::error::{Result, bail};
use crate::gpu::{Bindings, Buffer, Commands, Frame, Geometry, Gpu, Texture};
use crate::scene::Surround;
use crate::world::World;
use appearance::Appearance;
use atmosphere::Atmosphere;
use clouds::CloudRenderer;
use cover::CoverMaps;
use lightning::Bolts;
use map_updates::UpdateBudget;
use maps::{MapInputs, Maps};
use orbit::PlanetRenderer;
use palette::Palette;
use particles::Particles;
use patches::{PatchSelection, QUADS};
use patterns::Patterns;
use quads::Quads;
use quality::Lags;
use vegetation::Vegetation;
use view::View;
use warm_up::Requirements;

/// The greatest width or height of a picture, in pixels, which every adapter can draw.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;

/// Draws worlds, and caches what it can from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    /// The cached resources. A picture that fails leaves `None`, as they may be half updated.
    resources: Option<RenderResources>,
    planet_renderer: Option<PlanetRenderer>,
    /// The triangle indices of one patch of the ground.
    indices: Buffer,
    quads: Quads,
    /// What it was last prepared for.
    prepared: Option<Requirements>,
}

/// The GPU resources whose sizes depend on the quality settings.
struct RenderResources {
    quality: QualitySettings,
    atmosphere: Atmosphere,
    patterns: Patterns,
    vegetation: Vegetation,
    clouds: CloudRenderer,
    cover: CoverMaps,
    particles: Particles,
    lightning: Bolts,
    maps: Option<Maps>,
    frame: Option<Frame>,
}

impl Renderer {
    /// The greatest width or height of a picture, in pixels.
    pub const MAX_SIDE: u32 = MAX_PICTURE_SIDE;

    /// Creates a renderer for the worlds on this `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        let indices = Buffer::array(gpu, "indices", &patches::indices());
        Self {
            gpu: gpu.clone(),
            resources: None,
            planet_renderer: None,
            indices,
            quads: Quads::new(gpu),
            prepared: None,
        }
    }

    /// Submits the passes of one picture, and returns its texture without waiting for the GPU.
    pub(crate) fn draw(&mut self, world: &World, shot: &Shot, quality: QualitySettings) -> Result<&Texture> {
        if !self.gpu.is(world.gpu()) {
            bail!("this world is on another `Gpu` than the renderer");
        }
        if let Some(planet) = world.planet() {
            return self
                .planet_renderer
                .get_or_insert_with(|| PlanetRenderer::new(&self.gpu))
                .draw(world, planet, shot);
        }
        let gpu = &self.gpu;
        let appearance = Appearance::new(world, Some(&shot.camera))?;
        let view = View::new(world, &appearance, shot);
        let mut commands = Commands::new(gpu);
        let mut resources = match self.resources.take() {
            Some(resources) => resources.at_quality(gpu, &mut commands, quality),
            None => RenderResources::new(gpu, &mut commands, quality),
        };
        let globals = resources.prepare(&mut commands, world, &appearance, &view, shot)?;
        let (globals, visible_plants) =
            resources.vegetation.cull(&mut commands, globals, world, &appearance, &view, &shot.camera)?;
        if shot.is_warm_up {
            warm_up::precompile_occasional_draws(gpu, &globals, quality)?;
            resources.lightning.grow_ahead(world)?;
        }

        let grid = world.grid();
        let has_horizon = appearance.surround == Surround::Horizon;
        let quad_angle = quality.quad_pixels * view.pixel_angle * shot.camera.map_zoom();
        let patches = PatchSelection::new(world.terrain(), &view, quad_angle, has_horizon).patches();
        let border: Vec<_> =
            patches.iter().copied().filter(|patch| !has_horizon && patch.touches_border(grid)).collect();
        let [ground, sides] =
            [&patches, &border].map(|list| globals.clone().buffer("patches", &Buffer::structs(gpu, "patches", list)));

        let backdrop = globals.clone().flag("HAS_STARS", appearance.daylight.night > 0.0);
        let cluster = cluster::bind(&globals, world, shot.growth);
        let mut draws = Vec::from_iter(
            cluster.iter().map(|(bindings, count)| ("render/cluster", bindings, self.quads.at_least(*count))),
        );
        // Each patch on the border has four sides of `QUADS` quads, with six vertices to a quad.
        if !border.is_empty() {
            draws.push(("render/block_sides", &sides, Geometry::Vertices(4 * QUADS * 6, border.len() as u32)));
        }
        draws.extend(visible_plants.iter().flat_map(vegetation::VisiblePlants::draws));
        draws.push(("render/ground", &ground, Geometry::Indexed(&self.indices, patches.len() as u32)));
        draws.push((
            if appearance.is_submerged { "render/underwater/surface" } else { "render/backdrop" },
            &backdrop,
            Geometry::Vertices(3, 1),
        ));

        let cached = resources.frame.take().filter(|frame| frame.picture.size() == shot.tile_size);
        let mut frame = cached.unwrap_or_else(|| Frame::new(gpu, shot.tile_size, quality.samples));
        commands.submit_and_draw(&frame, &draws)?;
        if appearance.is_submerged {
            let mut commands = Commands::new(gpu);
            let globals = globals.texture("depths", frame.copy_depth(&mut commands));
            commands.submit_and_overlay(
                &frame,
                &[("render/underwater/light_shafts", &globals, Geometry::Vertices(3, 1))],
            )?;
        } else if appearance.shows_weather {
            resources.draw_transparent(&mut frame, globals, &self.quads, world, shot)?;
        }
        Ok(&self.resources.insert(resources).frame.insert(frame).picture)
    }
}

impl RenderResources {
    fn new(gpu: &Gpu, commands: &mut Commands, quality: QualitySettings) -> Self {
        Self {
            quality,
            atmosphere: Atmosphere::new(gpu),
            patterns: Patterns::bake(gpu, commands, quality.pattern_side),
            vegetation: Vegetation::new(gpu, quality),
            clouds: CloudRenderer::new(gpu, quality),
            cover: CoverMaps::new(gpu),
            particles: Particles::new(quality.particle_lattice),
            lightning: Bolts::default(),
            maps: None,
            frame: None,
        }
    }

    /// These resources, or new ones if the quality differs. What does not depend on the quality is kept.
    fn at_quality(self, gpu: &Gpu, commands: &mut Commands, quality: QualitySettings) -> Self {
        if quality == self.quality {
            return self;
        }
        let fresh = Self::new(gpu, commands, quality);
        Self { vegetation: fresh.vegetation.with_plants_of(self.vegetation), lightning: self.lightning, ..fresh }
    }

    /// Draws everything transparent: the clouds, and then the lightning and the particles.
    fn draw_transparent(
        &mut self,
        frame: &mut Frame,
        globals: Bindings,
        all_quads: &Quads,
        world: &World,
        shot: &Shot,
    ) -> Result<()> {
        let systems = self.particles.systems(world, self.quality.is_detailed);
        let flashes = self.lightning.visible(world)?;
        if systems.is_empty() && flashes.is_empty() && world.clouds().is_none() {
            return Ok(());
        }
        let mut commands = Commands::new(world.gpu());
        let globals =
            self.particles.bind(globals.texture("depths", frame.copy_depth(&mut commands)), world, &shot.camera);
        let marched = self.clouds.march(&mut commands, &globals, shot.tile_size, shot.supersampling);
        let clouds = marched.iter().map(|marched| ("render/clouds/composite", marched, Geometry::Vertices(3, 1)));
        let particles = systems.into_iter().map(|(shader, quads)| (shader, &globals, all_quads.at_least(quads)));
        let flashes: Vec<_> = flashes.iter().map(|(bolt, quads)| (globals.clone().and(bolt), *quads)).collect();
        let bolts = flashes.iter().map(|(bolt, quads)| ("render/particles/bolt", bolt, all_quads.at_least(*quads)));
        commands.submit_and_overlay(frame, &clouds.chain(bolts).chain(particles).collect::<Vec<_>>())
    }

    /// Updates the lookup tables and the derived maps, and returns everything that a draw can bind.
    fn prepare(
        &mut self,
        commands: &mut Commands,
        world: &World,
        appearance: &Appearance,
        view: &View,
        shot: &Shot,
    ) -> Result<Bindings> {
        let lags = if shot.is_moving { self.quality.lags } else { Lags::NONE };
        let budget = UpdateBudget { lags, focus: shot.camera.focus(world) };
        let globals = (self.patterns.bind(self.atmosphere.bind(world.bindings())))
            .flag("IS_DETAILED", self.quality.is_detailed)
            .flag("HAS_WATER", world.settings().water().is_some() && !appearance.is_submerged)
            .flag("IS_SUBMERGED", appearance.is_submerged)
            .flag("HAS_UNDERWATER_PLANTS", appearance.has_underwater_plants)
            .flag("HAS_HORIZON", appearance.surround == Surround::Horizon)
            .flag("HAS_SEA", appearance.surround == Surround::Sea)
            .flag("IS_ANNOTATED", appearance.legend.is_some() || appearance.contour_interval > 0.0)
            .flag("HAS_PLANTS", appearance.vegetation.is_some())
            .constants("view", view)
            .constants("daylight", &appearance.daylight)
            .constants("palette", &Palette::new(&appearance.rules.settings.ranked(), appearance.vegetation.is_some()));
        self.atmosphere.refresh(commands, &globals, &appearance.daylight);
        let globals = self.clouds.refresh(commands, globals, world, appearance, view);
        let globals = self.cover.refresh(commands, globals, world, budget);
        let globals = self.vegetation.refresh(commands, globals, world, appearance, shot)?;

        let cached = self.maps.take().filter(|maps| maps.world == world.revision().world);
        let maps = self.maps.insert(cached.unwrap_or_else(|| Maps::new(world, &self.quality)));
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
