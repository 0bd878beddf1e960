//! What is done before a world's first picture: checking that there is room to draw it, and compiling its shaders.

use super::still::place_camera;
use super::{QualitySettings, Renderer, Shot, ViewCamera};
use crate::error::Result;
use crate::gpu::{Bindings, Gpu, Purpose};
use crate::scene::Scene;
use crate::world::{Headroom, World};

/// The heightfield, and the mipmapped maps of slopes, wetness, terrain types and fire, with the terrain's analysis.
const BYTES_PER_CELL: u64 = 64;
/// The shadow maps, the patterns, the plants' models and a frame, at `high` quality.
const FIXED_BYTES: u64 = 384 << 20;
/// The size of the picture that is drawn only to compile its shaders.
const WARM_UP_SIZE: [u32; 2] = [48, 27];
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
        let close = world.planet().is_none().then_some(ViewCamera { distance: CLOSE_DISTANCE, ..camera });
        for quality in qualities {
            for camera in close.into_iter().chain([camera]) {
                renderer.draw(world, &Shot { is_warm_up: true, ..Shot::whole(WARM_UP_SIZE, camera, 0.0) }, *quality)?;
            }
        }
        renderer.pick(world, camera.ray(glam::Vec2::ZERO))?;
        Ok(renderer)
    }
}

/// Compiles the draws that depend on the view or the moment: the map's sides, the sky by day and by night, and a bolt.
pub(super) fn precompile_occasional_draws(gpu: &Gpu, globals: &Bindings, quality: QualitySettings) -> Result<()> {
    let opaque = Purpose::Picture { samples: quality.samples };
    gpu.precompile_draw("render/block_sides", opaque, globals)?;
    for has_stars in [false, true] {
        gpu.precompile_draw("render/backdrop", opaque, &globals.clone().flag("HAS_STARS", has_stars))?;
    }
    gpu.precompile_draw("render/particles/bolt", Purpose::Overlay, globals)
}
