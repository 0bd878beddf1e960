//! The slope and the curvature of a raster of heights, by central differences.

use super::Raster;

impl Raster {
    /// The height at a cell, and those before and after it along an axis. The border repeats.
    fn along(&self, cell: [u32; 2], axis: usize) -> [f32; 3] {
        [cell[axis].saturating_sub(1), cell[axis], (cell[axis] + 1).min(self.size[axis] - 1)]
            .map(|index| if axis == 0 { self.at(index, cell[1]) } else { self.at(cell[0], index) })
    }

    /// The steepness at a cell, for cells of `spacing` metres.
    pub(crate) fn slope_degrees(&self, cell: [u32; 2], spacing: [f64; 2]) -> f32 {
        let [east, south] = [0, 1].map(|axis| {
            let [before, _, after] = self.along(cell, axis);
            let steps = u32::from(cell[axis] > 0) + u32::from(cell[axis] + 1 < self.size[axis]);
            (after - before) / (steps.max(1) as f32 * spacing[axis] as f32)
        });
        east.hypot(south).atan().to_degrees()
    }

    /// The change of slope across a cell, positive on ridges. A border cell takes that of the cell inside it.
    pub(crate) fn curvature(&self, cell: [u32; 2], spacing: [f64; 2]) -> f32 {
        let inner = [0, 1].map(|axis| cell[axis].max(1).min(self.size[axis].saturating_sub(2)));
        let bend = |axis: usize| {
            let [before, here, after] = self.along(inner, axis);
            0.5 * (2.0 * here - before - after) / spacing[axis] as f32
        };
        bend(0) + bend(1)
    }
}
