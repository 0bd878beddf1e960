//! The cells along one side of the map.

use glam::{IVec2, UVec2};

use super::edge_settings::Span;
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::raster::Raster;

pub(super) const ALL_WALL: &str = "this whole edge is a wall of nodata, so nothing can flow through it";
/// A valley's slope at an edge is fitted over this fraction of the map, but no fewer cells than `MIN_FITTED_CELLS`.
const FITTED_FRACTION: f64 = 0.15;
const MIN_FITTED_CELLS: u32 = 8;

pub(super) struct Border {
    /// The step out of the map.
    pub outward: IVec2,
    /// Every cell along the side, from the west or the north.
    pub cells: Vec<BorderCell>,
}

#[derive(Clone, Copy)]
pub(super) struct BorderCell {
    pub cell: IVec2,
    /// In metres, or NaN for a wall.
    pub ground: f32,
    /// The fraction of its face that is within the edge's span.
    pub coverage: f64,
}

impl BorderCell {
    pub fn is_open(&self) -> bool {
        self.coverage > 0.0 && !self.ground.is_nan()
    }
}

impl Border {
    /// The west, east, north or south side for a `side` of 0 to 3. An error blames the edge's `key`.
    pub fn new(grid: &Grid, bed: &Raster, side: usize, span: &Span, key: &str) -> Result<Self> {
        let outward = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y][side];
        let along = 1 - side / 2;
        let ends = [grid.place.corner[along], grid.to_map(grid.extent())[along]];
        let [least, most] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        let [from, to] = [span.from.unwrap_or(least), span.to.unwrap_or(most)];
        let limits = [from, to].map(|coordinate| grid.place.to_cells([coordinate; 2])[along]);
        let first = outward.max(IVec2::ZERO) * (UVec2::from(grid.size).as_ivec2() - 1);
        let cell_at = |index: u32| {
            let cell = first + IVec2::AXES[along] * index as i32;
            let overlap = limits[0].max(limits[1]).min((index + 1).into()) - limits[0].min(limits[1]).max(index.into());
            // Rounding must neither open a sliver of the next cell, nor close one of this.
            let coverage = (1e6 * overlap.max(0.0)).round() / 1e6;
            BorderCell { cell, ground: bed.at(cell.x as u32, cell.y as u32), coverage }
        };
        let cells: Vec<_> = (0..grid.size[along]).map(cell_at).collect();
        if cells.iter().all(|cell| cell.coverage == 0.0) {
            let axis = ["x", "y"][along];
            let problem =
                format!("from {from} to {to} is no part of this edge, along which {axis} is {least} to {most}");
            return Err(Error::at_key(key, problem));
        }
        Ok(Self { outward, cells })
    }

    /// The lowest cell that water can pass through, and of several the first.
    pub fn thalweg(&self) -> Option<BorderCell> {
        self.open_cells().min_by(|a, b| a.ground.total_cmp(&b.ground))
    }

    pub fn open_cells(&self) -> impl Iterator<Item = BorderCell> {
        self.cells.iter().copied().filter(BorderCell::is_open)
    }

    /// How steeply the valley's floor falls toward this edge. It is a least-squares fit to the lowest ground in each of
    /// the nearest rows, since a single pair of cells of a real elevation model may slope either way.
    pub fn outward_slope(&self, grid: &Grid, bed: &Raster) -> f64 {
        let axis = usize::from(self.outward.y != 0);
        let rows = ((FITTED_FRACTION * f64::from(grid.size[axis])) as u32).max(MIN_FITTED_CELLS).min(grid.size[axis]);
        let lowest = |row: u32| {
            let cells = self.open_cells().map(|border| (border.cell - self.outward * row as i32).as_uvec2());
            // `min` passes over a wall's NaN.
            let height = cells.map(|cell| bed.at(cell.x, cell.y)).fold(f32::NAN, f32::min);
            (!height.is_nan()).then(|| glam::DVec2::new(f64::from(row) * grid.cell[axis], height.into()))
        };
        let floor: Vec<_> = (0..rows).filter_map(lowest).collect();
        let mean = floor.iter().sum::<glam::DVec2>() / floor.len().max(1) as f64;
        let moments: glam::DVec2 = floor.iter().map(|point| (point - mean) * (point.x - mean.x)).sum();
        moments.y / moments.x.max(1e-30)
    }
}
