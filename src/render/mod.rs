//! Draws a world. The window and the `render` command share all of it. docs/picture.md describes the models.
//!
//! `Renderer::draw_land` lists the passes that give a frame its radiance. Tone mapping and anti-aliasing follow, as
//! `live` arranges them for the window and `still` for a file.

mod antialiasing;
mod appearance;
mod atlas;
mod atmosphere;
mod bake;
mod camera;
mod cascades;
mod clouds;
mod cluster;
mod cover;
mod daylight;
mod debris;
mod film;
mod frame;
mod ground;
mod horizon;
mod legend;
mod lightning;
mod live;
mod map_updates;
mod maps;
mod object_shadows;
mod objects;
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
mod tone_mapping;
mod vegetation;
mod view;
mod viewpoint;
mod warm_up;
mod waves;

pub(crate) use bake::{Baked, Baker};
pub(crate) use camera::ViewCamera;
pub(crate) use debris::{Piece, survey_debris};
pub use film::{Film, write_animated_png, write_exr, write_png};
pub(crate) use legend::Legend;
pub(crate) use quality::QualitySettings;
pub(crate) use view::Shot;
pub use viewpoint::Camera;

use crate::error::{Result, bail};
use crate::gpu::{Bindings, Buffer, Commands, Geometry, Gpu, Texture};
use crate::scene::Surround;
use crate::world::World;
use antialiasing::Output;
use appearance::Appearance;
use atmosphere::Atmosphere;
use clouds::CloudRenderer;
use cover::CoverMaps;
use debris::DebrisRenderer;
use frame::{Frame, TRANSPARENT_PASS, reuse_or};
use ground::GroundPasses;
use horizon::HorizonPatches;
use lightning::Bolts;
use map_updates::UpdateBudget;
use maps::{MapInputs, Maps};
use object_shadows::{Casters, ObjectShadows};
use objects::Objects;
use orbit::PlanetRenderer;
use particles::Particles;
use patches::GroundMesh;
use patterns::Patterns;
use quads::Quads;
use tone_mapping::{Look, ToneMapping};
use vegetation::Vegetation;
use view::View;
use warm_up::Requirements;
use waves::WaveRenderer;

/// The greatest width or height of a picture, in pixels, which every adapter can draw.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;

/// Draws worlds, and caches what it can from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    /// The cached resources. A picture that fails leaves `None`, as they may be half updated.
    resources: Option<RenderResources>,
    targets: Targets,
    planet_renderer: Option<PlanetRenderer>,
    /// The triangle indices of one patch of the ground.
    indices: Buffer,
    quads: Quads,
    /// What it was last prepared for.
    prepared: Option<Requirements>,
}

/// The GPU resources whose sizes depend on the picture's. Each is made when it is first needed.
#[derive(Default)]
struct Targets {
    frame: Option<Frame>,
    ground: Option<GroundPasses>,
    tone_mapping: Option<ToneMapping>,
    output: Option<Output>,
}

/// A frame whose radiance has been recorded.
struct Drawn {
    frame: Frame,
    /// Binds the frame's radiance and depth, and all that they were drawn from.
    globals: Bindings,
    /// Whether it is to get an overlay, contours or a brush's circle.
    is_annotated: bool,
    /// The scene's exposure compensation, as a factor on the radiance.
    gain: f32,
}

/// The GPU resources whose sizes depend on the quality settings.
struct RenderResources {
    quality: QualitySettings,
    atmosphere: Atmosphere,
    patterns: Patterns,
    vegetation: Vegetation,
    debris: DebrisRenderer,
    object_shadows: ObjectShadows,
    clouds: CloudRenderer,
    cover: CoverMaps,
    particles: Particles,
    waves: WaveRenderer,
    horizon: HorizonPatches,
    lightning: Bolts,
    maps: Option<Maps>,
    /// All that shaped the surface in the last frame, for picking.
    drawn_surface: Option<Bindings>,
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
            targets: Targets::default(),
            planet_renderer: None,
            indices,
            quads: Quads::new(gpu),
            prepared: None,
        }
    }

    /// Records the passes that draw a shot's radiance and depth. Some may be submitted at once.
    fn draw_radiance(
        &mut self,
        commands: &mut Commands,
        world: &World,
        shot: &Shot,
        quality: QualitySettings,
    ) -> Result<Drawn> {
        if !self.gpu.is(world.gpu()) {
            bail!("this world is on another `Gpu` than the renderer");
        }
        if self.targets.frame.take_if(|frame| frame.size() != shot.tile_size).is_some() {
            self.targets.ground = None;
        }
        let frame = self.targets.frame.get_or_insert_with(|| Frame::new(&self.gpu, shot.tile_size)).clone();
        let globals = Bindings::new().texture("radiance", &frame.radiance).texture("depths", &frame.depth);
        let Some(planet) = world.planet() else {
            return self.draw_land(commands, frame, &globals, world, shot, quality);
        };
        let renderer = self.planet_renderer.get_or_insert_with(|| PlanetRenderer::new(&self.gpu));
        let (drawn_from, daylight) = renderer.draw(commands, &frame, world, planet, shot)?;
        Ok(Drawn { frame, globals: drawn_from.and(&globals), is_annotated: false, gain: daylight.gain })
    }

    /// The passes of a frame on land, in order. `targets` binds the frame.
    fn draw_land(
        &mut self,
        commands: &mut Commands,
        frame: Frame,
        targets: &Bindings,
        world: &World,
        shot: &Shot,
        quality: QualitySettings,
    ) -> Result<Drawn> {
        let appearance = Appearance::new(world, Some(&shot.camera))?;
        let view = View::new(world, &appearance, shot);
        let mut resources = RenderResources::at_quality(self.resources.take(), commands, quality);
        let ground = self.targets.ground.get_or_insert_with(|| GroundPasses::new(&self.gpu, &frame));

        // Lookup tables and derived maps; then the objects' shadow maps and draw lists.
        let globals = ground.bind(resources.prepare(commands, world, &appearance, &view, shot)?.and(targets));
        let plants = resources.vegetation.in_view(world, &appearance, shot.camera.eye());
        let debris = resources.debris.place(commands, &globals, world, &appearance, shot)?;
        let casters = Casters { plants: plants.as_ref(), debris: debris.as_ref() };
        let globals = resources.object_shadows.refresh(
            commands,
            globals,
            (world, &appearance),
            (&view, &shot.camera),
            casters,
        )?;
        let plants = plants.map(|plants| plants.cull(commands, globals.clone()));
        let debris = debris.map(|debris| debris.cull(commands, &globals));
        let mesh = GroundMesh::select(world, &appearance, &view, shot, quality, &globals);

        ground.draw_depth(commands, &mesh.patches, Geometry::Indexed(self.indices.clone(), mesh.patch_count));
        let objects = Objects { plants, debris, mesh: &mesh, cluster: cluster::bind(&globals, world, shot.growth) };
        objects.draw(commands, &frame, &globals, &appearance, &self.quads);
        ground.classify(commands, &globals);
        ground.fill_gbuffer(commands, &globals);
        ground.light(commands, &globals);
        if appearance.shows_water {
            ground.shade_water(commands, &globals);
        }
        ground.composite(commands, &globals);
        resources.draw_transparent(commands, &frame, &globals, &self.quads, world, &appearance, shot)?;

        if shot.is_warm_up {
            warm_up::precompile_occasional_draws(&self.gpu, &globals)?;
            resources.lightning.grow_ahead(world)?;
        }
        self.resources = Some(resources);
        let is_annotated = appearance.is_annotated() || shot.brush.is_some() || shot.is_warm_up;
        Ok(Drawn { frame, globals, is_annotated, gain: appearance.daylight.gain })
    }

    /// Takes the bloom and the exposure from a frame of the whole picture. `rate` is as for `ToneMapping::meter`.
    fn meter(&mut self, commands: &mut Commands, drawn: &Drawn, shot: &Shot, look: Look, rate: f32) {
        self.tone_mapping(shot).meter(commands, &drawn.frame.radiance, look, rate);
    }

    /// Tone-maps and annotates a frame, and returns its linear display colours.
    fn tone_map(&mut self, commands: &mut Commands, drawn: &Drawn, shot: &Shot, look: Look) -> Texture {
        self.tone_mapping(shot).apply(commands, &drawn.globals, &drawn.frame, shot, look);
        let ground = self.targets.ground.as_ref().filter(|_| drawn.is_annotated);
        ground.map_or(&drawn.frame.display, |ground| ground.annotate(commands, &drawn.globals)).clone()
    }

    fn tone_mapping(&mut self, shot: &Shot) -> &mut ToneMapping {
        let aspect = shot.camera.aspect;
        reuse_or(&mut self.targets.tone_mapping, |held| held.suits(aspect), || ToneMapping::new(&self.gpu, aspect))
    }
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
    fn at_quality(last: Option<Self>, commands: &mut Commands, quality: QualitySettings) -> Self {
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
    fn draw_transparent(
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
    fn prepare(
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
            .flag("IS_ANNOTATED", appearance.is_annotated())
            .flag("HAS_SEASONS", appearance.season.is_some())
            .flag("IS_MAP", shot.camera.is_map)
            .flag("HAS_PLANTS", appearance.vegetation.is_some())
            .flag("HAS_DEBRIS", appearance.debris.is_some())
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
