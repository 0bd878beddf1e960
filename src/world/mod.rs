//! The world: the shared state, the scheduler with its systems, and the scene that describes them.

mod balance;
mod build;
mod edit;
mod evolving;
mod html;
mod kernel_choice;
mod keyframe;
mod layers;
mod live_textures;
mod memory;
mod overview;
mod probe;
mod report;
mod saving;
mod stepping;
#[cfg(test)]
mod tests;
mod tile;
mod tuning;
mod view;

pub use balance::{Balance, MassBalance};
pub(crate) use balance::{BalanceReadback, WaterBudget};
pub(crate) use build::BuildProgress;
pub use edit::Brush;
pub(crate) use edit::{Dab, LevelRule, Region, Snapshot, StrokeLevel};
pub(crate) use keyframe::Keyframe;
pub use layers::{Layer, Readback};
pub use live_textures::LiveTextures;
pub(crate) use memory::Headroom;
pub(crate) use probe::{ProfileSample, RiverSample};
pub use report::Run;
pub use stepping::Goal;
pub(crate) use tile::TileMaker;

use std::collections::VecDeque;

use crate::gpu::{Gpu, Profiler, WaterKernel};
use crate::scene::Scene;
use crate::system::{Scheduler, State};
use edit::Canvas;

/// A landscape on the GPU, and everything that changes it.
pub struct World {
    /// The present settings and the files that they name. It never holds a saved state.
    scene: Scene,
    state: State,
    scheduler: Scheduler,
    /// The field that is being painted, if any.
    canvas: Option<Canvas>,
    /// The region of each of the latest edits, with the revision of the fields that it made.
    recent_edits: VecDeque<(u64, Region)>,
    /// Times each kernel of the steps while it is set.
    profiler: Option<Profiler>,
    /// The storage total of each of `Quantity::ALL` at time 0, in m³.
    initial_storage: [f64; 2],
    warnings: Vec<String>,
}

impl World {
    /// The GPU that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.state.gpu
    }

    /// The variant of the water step that it runs, which is never [`WaterKernel::Auto`].
    pub fn kernel(&self) -> WaterKernel {
        self.state.water_kernel
    }

    /// Simulated seconds since the world started.
    pub fn time(&self) -> f64 {
        self.state.clock.seconds()
    }

    /// Steps since the world started.
    pub fn steps(&self) -> u64 {
        self.state.clock.steps()
    }

    /// The columns and rows of its grid, or of the equirectangular maps of a planet that is seen from orbit.
    pub fn size(&self) -> [u32; 2] {
        self.planet().map_or(self.grid().size, |planet| planet.settings.cells)
    }

    /// A cell's width and height in metres. A planet that is seen from orbit has none.
    pub fn cell_size(&self) -> Option<[f64; 2]> {
        self.planet().is_none().then_some(self.grid().cell)
    }

    /// The map point, in the scene's coordinates, of a place given in columns and rows from the north-west corner.
    /// The centre of the first cell is `[0.5, 0.5]`.
    pub fn map_point(&self, cells: [f64; 2]) -> [f64; 2] {
        self.grid().place.to_map(cells)
    }

    /// What was assumed or converted in reading the scene's files, and notes on settings that may be mistakes.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
