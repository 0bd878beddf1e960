//! A change of the ground that was worked out on a coarse grid, and is laid over a finer one.

use crate::fields::{Grid, Overview};
use crate::raster::Raster;

/// A change of this many cells' sides leaves a third of the relief that is finer than a cell.
const FINE_RELIEF_CELLS: f64 = 0.1;

pub(crate) struct CoarseChange {
    before: Raster,
    changes: Raster,
}

impl CoarseChange {
    /// Cells for which either ground has no data do not change.
    pub fn between(before: &Raster, after: &Raster) -> Self {
        let changes = after.values.iter().zip(&before.values).map(|(after, before)| after - before);
        let changes = changes.map(|change| if change.is_nan() { 0.0 } else { change });
        let mut before = before.clone();
        before.fill_ground();
        Self { changes: Raster::new(before.size, changes.collect()), before }
    }

    pub fn keep(&self, overview: &Overview, key: &str) {
        overview.keep(&format!("{key}.before"), &self.before);
        overview.keep(&format!("{key}.changes"), &self.changes);
    }

    pub fn is_kept(overview: &Overview, key: &str) -> bool {
        overview.find(&format!("{key}.changes")).is_some()
    }

    pub fn kept(overview: &Overview, key: &str) -> Option<Self> {
        let [before, changes] = ["before", "changes"].map(|name| overview.find(&format!("{key}.{name}")).cloned());
        Some(Self { before: before?, changes: changes? })
    }

    /// The ground `below`, which is on `grid`, after the change. It loses its finer relief as far as the change would
    /// have eroded or buried that. A floodplain would otherwise keep the roughness of the land under it.
    pub fn over(&self, grid: &Grid, below: &Raster) -> Vec<f32> {
        let mut heights = grid.cubic(&self.changes).values;
        heights.iter_mut().zip(&below.values).for_each(|(change, below)| *change += below);
        let (whole, size) = (grid.whole(), self.changes.size);
        // An overview keeps a uniform change as one cell, and that wears nothing away.
        if whole.size == size || size == [1; 2] {
            return heights;
        }
        let mut depths = self.changes.clone();
        depths.map(f32::abs);
        // Averaging bridges the lines along which erosion gives way to deposition.
        let depths = grid.linear(&depths.resampled(size.map(|side| side.div_ceil(4)))).values;
        let broad = grid.cubic(&self.before).values;
        let scale = (FINE_RELIEF_CELLS * whole.regridded(size).shorter_side()) as f32;
        for (((height, below), broad), depth) in heights.iter_mut().zip(&below.values).zip(broad).zip(depths) {
            *height -= (below - broad) * (1.0 - (-depth / scale).exp());
        }
        heights
    }
}
