//! Finds the outlets: the base-level cells at which rivers end.

use super::settings::{Edge, Edges, Outlet};
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::raster::{Raster, cells};

/// The outlets of a map, in a form that gives the same places on every grid of it.
pub(crate) struct Outlets {
    edges: [[Edge; 2]; 2],
    sea_level: f32,
    /// Single outlets, as fractions of the way east and south.
    points: Vec<[f64; 2]>,
}

impl Outlets {
    /// Finds the outlets that the keys of `table` give, or takes the lowest cell if there are none.
    pub fn of(
        table: &str,
        edges: &Edges,
        points: &[Outlet],
        sea_level: Option<f64>,
        grid: &Grid,
        heights: &Raster,
    ) -> Result<Self> {
        let edges = edges.by_axis();
        if edges.iter().any(|[first, last]| (*first == Edge::Wrap) != (*last == Edge::Wrap)) {
            return Err(Error::at_key(
                format!("{table}.edges"),
                "an edge wraps to the opposite one, so both must be \"wrap\"",
            ));
        }
        let sea_level = sea_level.map_or(f32::MIN, |level| level as f32);
        let mut outlets = Self { edges, sea_level, points: Vec::new() };
        for (index, outlet) in points.iter().enumerate() {
            grid.cell_at(outlet.at, &format!("{table}.outlets.{index}.at"))?;
            outlets.points.push([0, 1].map(|axis| grid.to_metres(outlet.at)[axis] / grid.extent()[axis]));
        }

        let lowest_among = |is_wanted: &dyn Fn([u32; 2]) -> bool| {
            // On level ground, the cell nearest the centre wins.
            let off_centre = |cell: [u32; 2]| [0, 1].map(|axis| cell[axis].abs_diff(grid.size[axis] / 2));
            let rank = |cell: &[u32; 2]| (heights.at(cell[0], cell[1]), off_centre(*cell));
            let wanted = cells(grid.size).filter(|cell| is_wanted(*cell));
            let lowest = wanted.reduce(|best, cell| if rank(&cell) < rank(&best) { cell } else { best });
            [0, 1].map(|axis| (f64::from(lowest.unwrap_or_default()[axis]) + 0.5) / f64::from(grid.size[axis]))
        };
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if edges[axis][end as usize] == Edge::River {
                let mut point = lowest_among(&|cell| cell[axis] == end * (grid.size[axis] - 1));
                point[axis] = end.into();
                outlets.points.push(point);
            }
        }
        if !outlets.cells(heights).contains(&true) {
            outlets.points.push(lowest_among(&|_| true));
        }
        Ok(outlets)
    }

    /// Returns whether each cell is an outlet. The outlets are the cells with no data, the sea, the base-level edges
    /// and the single `points`.
    pub fn cells(&self, heights: &Raster) -> Vec<bool> {
        let size = heights.size;
        let is_base = |cell: [u32; 2], axis: usize| {
            let [first, last] = self.edges[axis].map(|edge| edge == Edge::Base);
            (first && cell[axis] == 0) || (last && cell[axis] == size[axis] - 1)
        };
        let is_outlet = |(cell, height): ([u32; 2], &f32)| {
            height.is_nan() || *height < self.sea_level || is_base(cell, 0) || is_base(cell, 1)
        };
        let mut found: Vec<bool> = cells(size).zip(&heights.values).map(is_outlet).collect();
        for point in &self.points {
            let [column, row] = [0, 1].map(|axis| ((point[axis] * f64::from(size[axis])) as u32).min(size[axis] - 1));
            found[row as usize * size[0] as usize + column as usize] = true;
        }
        found
    }

    /// Returns the height that rivers see, which is the sea's surface and not its floor.
    pub fn surface(&self, ground: f32) -> f32 {
        ground.max(self.sea_level)
    }
}
