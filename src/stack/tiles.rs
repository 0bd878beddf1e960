//! The stack on a tile of a build: the halo that each entry needs, and what it takes from the overview.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::step::Step;
use super::{Bounds, CoarseChange, StackEntry};
use crate::error::Result;
use crate::fields::{Grid, Overview};
use crate::raster::Raster;
use crate::settings::Table;

/// The part of the map that must be right before each entry, and then after the last, for the ground of `wanted` to
/// be what it is in the `whole` grid.
pub(crate) fn needed_regions(entries: &[StackEntry], whole: &Grid, overview: &Overview, wanted: Bounds) -> Vec<Bounds> {
    let mut regions = vec![wanted];
    for (index, entry) in entries.iter().enumerate().rev() {
        let after = regions[regions.len() - 1];
        let is_local = entry.is_enabled() && !is_from_overview(overview, index);
        let before = if is_local { entry.reads(after, whole) } else { after };
        // A mask's slope and curvature read the neighbours.
        let has_expression = entry.common.mask.expression.is_some();
        regions.push(before.grown(if has_expression { 3.0 * whole.longer_side() as f32 } else { 0.0 }));
    }
    regions.reverse();
    regions
}

impl Step<'_> {
    /// A value that depends on the ground far away. A tile takes it from the build's overview, without `compute`.
    pub fn overview<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.inputs.overview.value(&format!("{}.{name}", self.key()), compute)
    }

    /// Has the tiles of a build interpolate the change that this entry has made, in place of running it.
    pub fn keep_change(&self) -> Result<()> {
        if self.inputs.overview.is_recording() {
            CoarseChange::between(&self.ground()?.heights, &self.proposed()?).keep(&self.inputs.overview, &self.key());
        }
        Ok(())
    }

    /// Has them interpolate its heights, for an entry that leaves no finer relief.
    pub fn keep_heights(&self) -> Result<()> {
        if self.inputs.overview.is_recording() {
            self.inputs.overview.keep(&heights_key(self.index), &self.proposed()?);
        }
        Ok(())
    }

    /// Reads back the heights that it has proposed so far.
    pub fn proposed(&self) -> Result<Raster> {
        Ok(self.window().raster(self.heights.read(self.gpu())?))
    }

    pub fn result_from_overview(&self) -> Result<Option<Vec<f32>>> {
        let overview = &self.inputs.overview;
        Ok(match CoarseChange::kept(overview, &self.key()) {
            Some(change) => {
                Some(change.over(self.window(), &self.window().raster(self.below.heights.read(self.gpu())?)))
            }
            None => overview.find(&heights_key(self.index)).map(|heights| self.window().cubic(heights).values),
        })
    }
}

/// Whether a tile takes the result of the entry at `index` from the overview.
fn is_from_overview(overview: &Overview, index: usize) -> bool {
    CoarseChange::is_kept(overview, &format!("stack.{index}")) || overview.find(&heights_key(index)).is_some()
}

fn heights_key(index: usize) -> String {
    format!("stack.{index}.result")
}
