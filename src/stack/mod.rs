//! The terrain stack: an ordered list of entries that shape the starting ground, all in metres on the map.
//!
//! Each entry proposes new heights, and has a footprint. `shaders/stack/blend.wgsl` then gives its result:
//!
//! ```text
//!  z' = z + clamp(strength · mask · (proposed − z), ±allowance)
//! ```
//!
//! The allowance is 0 on protected ground and grows with the distance from it, so that later entries meet it in a
//! slope. A river's channel has one too, which only limits raising it, and erosion. docs/stack.md has the rest.

mod bounds;
mod cache;
mod coarse_change;
mod entry;
mod erosion;
mod geometry;
mod kinds;
mod placement;
mod ridge_lines;
mod spline;
mod stage;
mod step;
#[cfg(test)]
mod tests;
mod tiles;

use std::sync::Arc;

pub(crate) use bounds::Bounds;
pub(crate) use cache::{StackCache, THUMBNAIL_SIDE, Thumbnail, chained, fingerprint};
pub(crate) use coarse_change::CoarseChange;
pub(crate) use entry::{MAX_ENTRIES, StackEntry, check_name, footprint_names, is_identifier};
pub(crate) use erosion::{EvolutionJob, LandformTables};
pub(crate) use kinds::{BrushStroke, Group, KINDS, StrokeTool};
pub(crate) use tiles::needed_regions;

use crate::error::Result;
use crate::fields::{Footprints, Geology, Grid, Inputs};
use crate::gpu::Gpu;
use crate::raster::Raster;
use crate::settings::Table;
use stage::Stage;
use step::{Scratch, Step};

/// Finished ground, on the CPU.
pub(crate) struct Land {
    pub grid: Grid,
    /// They have no data at walls.
    pub heights: Raster,
    /// It is empty unless the ground was eroded.
    pub geology: Vec<Geology>,
    /// The thickness of loose sand. It is empty unless an entry left some.
    pub sand: Vec<f32>,
    pub footprints: Footprints,
}

impl Land {
    pub fn bare(grid: Grid, heights: Raster) -> Self {
        Self { grid, heights, geology: Vec::new(), sand: Vec::new(), footprints: Footprints::default() }
    }
}

/// A scene's stack, ready to be evaluated on a grid.
pub(crate) struct Stack<'a> {
    pub gpu: &'a Gpu,
    /// The whole map, or a window of it that has the halo of `needed_regions`.
    pub grid: &'a Grid,
    /// What `needed_regions` gives for a window. It is empty for a whole map.
    pub regions: &'a [Bounds],
    pub entries: &'a [StackEntry],
    pub seed: u32,
    pub sea_level: Option<f64>,
    pub cache: &'a StackCache,
    /// Steps land through geological time, which takes a world.
    pub evolve: fn(&Gpu, Land, EvolutionJob) -> Result<Land>,
    /// Takes the fraction of the work that is done, and fails to cancel the rest.
    pub report: &'a dyn Fn(f32) -> Result<()>,
}

impl Stack<'_> {
    /// Applies the entries to the land that `base` makes, starting after the last whose result is cached.
    /// `base_fingerprint` stands for the settings and the files that `base` reads.
    pub fn build(
        &self,
        base_fingerprint: u64,
        base: &dyn Fn(&mut Inputs) -> Result<Land>,
        inputs: &mut Inputs,
    ) -> Result<Land> {
        let enabled: Vec<_> = (0..self.entries.len()).filter(|index| self.entries[*index].is_enabled()).collect();
        // The key of each stage covers all that comes before it.
        let mut keys = vec![chained(base_fingerprint, format!("{:?}", (self.grid, self.seed, self.sea_level)))];
        for index in &enabled {
            keys.push(chained(keys[keys.len() - 1], fingerprint(&mut self.entries[*index].clone(), inputs)));
        }
        let (done, mut stage) = match self.cache.latest(&keys) {
            Some(found) => found,
            None => {
                let stage = Arc::new(Stage::of(self.gpu, base(inputs)?, inputs.warnings)?);
                self.cache.insert(keys[0], &stage, true);
                (0, stage)
            }
        };
        inputs
            .warnings
            .extend(stage.warnings.iter().filter(|old| !inputs.warnings.contains(old)).cloned().collect::<Vec<_>>());

        let scratch = Scratch::new(self.gpu, self.grid);
        let whole = self.grid.whole();
        let cost = |index: &usize| self.entries[*index].relative_cost();
        let total: f32 = enabled[done..].iter().map(cost).sum();
        let mut spent = 0.0;
        for (index, key) in enabled.iter().zip(&keys[1..]).skip(done) {
            let report = |fraction: f32| (self.report)((spent + fraction * cost(index)) / total);
            report(0.0)?;
            stage = Arc::new(Step::apply(self, &whole, *index, &stage, &scratch, inputs.reborrow(), &report)?);
            self.cache.insert(*key, &stage, self.entries[*index].is_slow());
            spent += cost(index);
        }
        self.cache.set_thumbnails(enabled.into_iter().zip(stage.thumbnails.iter().cloned()).collect());
        stage.finish(self.gpu, self.grid)
    }
}
