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
mod resources;
mod shadows;
mod software_painter;
mod still;
mod structures;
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
use crate::world::World;
use antialiasing::Output;
use appearance::Appearance;
use frame::{Frame, reuse_or};
use ground::GroundPasses;
use object_shadows::Casters;
use objects::Objects;
use orbit::PlanetRenderer;
use patches::GroundMesh;
use quads::Quads;
use resources::RenderResources;
use structures::StructureModels;
use tone_mapping::{Look, ToneMapping};
use view::View;
use warm_up::Requirements;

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
        let structures = StructureModels::place(&mut resources.structures, world);
        let casters = Casters { plants: plants.as_ref(), debris: debris.as_ref(), structures: structures.as_ref() };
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
        let cluster = cluster::bind(&globals, world, shot.growth);
        let objects = Objects { plants, debris, structures, mesh: &mesh, cluster };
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
