//! What is done before a picture: checking that there is room to draw it, and compiling its shaders.

use super::appearance::Appearance;
use super::frame::{OBJECT_PASS, TRANSPARENT_PASS};
use super::still::place_camera;
use super::{QualitySettings, Renderer, Shot, ViewCamera};
use crate::error::Result;
use crate::gpu::{Bindings, Gpu};
use crate::scene::{Scene, Settings};
use crate::world::{Headroom, World};

/// The heightfield, and the mipmapped maps of slopes, wetness, terrain types and fire, with the terrain's analysis.
const BYTES_PER_CELL: u64 = 64;
/// The shadow maps, the patterns, the plants' models and the frame of a saved 1080p picture, at `high` quality.
const FIXED_BYTES: u64 = 704 << 20;
/// The size of the picture that is drawn only to compile its shaders.
const WARM_UP_SIZE: [u32; 2] = [48, 27];
/// A picture that only prepares another is this many times smaller along each side.
const PREPARATION_SHRINK: u32 = 32;
/// From this many metres above its target, a camera sees grass.
const CLOSE_DISTANCE: f32 = 2.0;
/// For a smaller grid `FIXED_BYTES` are not asked for, as a lower quality and a smaller picture need far less.
const MIN_CHECKED_CELLS: usize = 1 << 20;

impl Renderer {
    /// Refuses a scene whose world and pictures would not both fit in the GPU's memory, so that this is reported before
    /// a long build. It reads the scene's heightmap, and builds nothing.
    pub fn check_scene(gpu: &Gpu, scene: &Scene) -> Result<()> {
        if !scene.settings.is_on_land() {
            return Ok(());
        }
        let grid = World::grid_of(gpu, scene)?;
        let bytes = if grid.cell_count() < MIN_CHECKED_CELLS { 0 } else { FIXED_BYTES };
        World::check_memory(gpu, scene, &grid, Headroom { bytes_per_cell: BYTES_PER_CELL, bytes })
    }

    /// A renderer that has drawn the world at each of these qualities, and so has its shaders and its plants' models
    /// ready, and its maps for the last. Another thread than the window's can do this.
    pub(crate) fn warmed_up(world: &World, qualities: &[QualitySettings]) -> Result<Self> {
        let mut renderer = Self::new(world.gpu());
        let camera = place_camera(world, &world.settings().camera, WARM_UP_SIZE)?;
        for quality in qualities {
            renderer.draw_near_and_far(world, &Shot::whole(WARM_UP_SIZE, camera, 0.0), *quality)?;
        }
        Ok(renderer)
    }

    /// Whether `draw` can draw this shot without compiling a shader or waiting for the GPU.
    pub(crate) fn is_prepared(&self, world: &World, shot: &Shot, quality: QualitySettings) -> bool {
        let is_sowing_due = self.resources.as_ref().is_some_and(|resources| resources.vegetation.is_sowing_due());
        let is_same = |last: &Requirements| last.are_those_of(world, shot, quality);
        self.prepared.as_ref().is_some_and(is_same) && !is_sowing_due
    }

    /// Draws a tiny picture like this shot, which compiles its shaders and builds its plants.
    pub(crate) fn prepare(&mut self, world: &World, shot: &Shot, quality: QualitySettings) -> Result<()> {
        // A failure is not tried again. The picture itself then reports it.
        self.prepared = Some(Requirements::of(world, shot, quality));
        let targets = std::mem::take(&mut self.targets);
        let size = shot.tile_size.map(|side| side.div_ceil(PREPARATION_SHRINK));
        let tiny = Shot { is_warm_up: true, is_moving: shot.is_moving, ..Shot::whole(size, shot.camera, 0.0) };
        let compiled = self.gpu.pipelines_compiled();
        self.draw_moving_and_still(world, &tiny, quality)?;
        if self.gpu.pipelines_compiled() != compiled {
            // The kernels of the cached maps may need new variants too, and run only when the maps are made.
            self.resources.iter_mut().for_each(|resources| resources.maps = None);
            self.draw_near_and_far(world, &tiny, quality)?;
        }
        self.targets = targets;
        Ok(())
    }

    /// Draws the first frame of a live picture, and the next if that is made in another way.
    fn draw_moving_and_still(&mut self, world: &World, shot: &Shot, quality: QualitySettings) -> Result<()> {
        let mut repeats = 0..=Self::repeats_to_converge(world, quality).min(1);
        repeats.try_for_each(|repeats| self.draw_live(world, shot, quality, shot.size, repeats).map(drop))
    }

    /// Draws from close to the ground, where there is grass, and then as the shot has it. It also runs both queries.
    fn draw_near_and_far(&mut self, world: &World, shot: &Shot, quality: QualitySettings) -> Result<()> {
        let close = world.planet().is_none().then_some(ViewCamera { distance: CLOSE_DISTANCE, ..shot.camera });
        for camera in close.into_iter().chain([shot.camera]) {
            self.draw_moving_and_still(world, &Shot { is_warm_up: true, camera, ..*shot }, quality)?;
        }
        self.pick(world, shot.camera.ray(glam::Vec2::ZERO))?;
        close.map_or(Ok(()), |_| shot.camera.query_ground(world).map(drop))
    }
}

/// All that decides which shaders and plants a picture needs.
pub(super) struct Requirements {
    settings: Settings,
    quality: QualitySettings,
    view: ViewRequirements,
}

#[derive(PartialEq)]
struct ViewRequirements {
    world: u64,
    terrain: u64,
    is_map: bool,
    dives: bool,
    is_submerged: bool,
    has_canvas: bool,
}

impl Requirements {
    fn of(world: &World, shot: &Shot, quality: QualitySettings) -> Self {
        Self { settings: world.settings().clone(), quality, view: ViewRequirements::of(world, &shot.camera) }
    }

    fn are_those_of(&self, world: &World, shot: &Shot, quality: QualitySettings) -> bool {
        self.quality == quality
            && self.view == ViewRequirements::of(world, &shot.camera)
            && self.settings.equals_but_for_view(world.settings())
    }
}

impl ViewRequirements {
    fn of(world: &World, camera: &ViewCamera) -> Self {
        let may_be_submerged = camera.dives && world.planet().is_none();
        Self {
            world: world.revision().world,
            terrain: world.revision().terrain,
            is_map: camera.is_map,
            dives: camera.dives,
            is_submerged: may_be_submerged && Appearance::new(world, Some(camera)).is_ok_and(|look| look.is_submerged),
            has_canvas: world.canvas().is_some(),
        }
    }
}

/// Compiles the draws that depend on the view or the moment: the map's sides, the sky by day and by night, and a bolt.
pub(super) fn precompile_occasional_draws(gpu: &Gpu, globals: &Bindings) -> Result<()> {
    gpu.precompile_draw("render/block_sides", OBJECT_PASS, globals)?;
    for has_stars in [false, true] {
        gpu.precompile_draw("render/backdrop", OBJECT_PASS, &globals.clone().flag("HAS_STARS", has_stars))?;
    }
    gpu.precompile_draw("render/particles/bolt", TRANSPARENT_PASS, globals)
}
