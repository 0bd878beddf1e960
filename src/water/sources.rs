//! How a discharge is divided among the cells of a source. The fractions sum to 1.

use super::settings::Source;
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::raster::{Raster, cells};

/// The cells within a source's radius that are not walls, each with an equal fraction of its discharge.
pub(super) fn source_fractions(
    grid: &Grid,
    heights: &Raster,
    source: &Source,
    key: &str,
) -> Result<Vec<([u32; 2], f64)>> {
    let middle = grid.cell_at(source.at, key)?;
    let [x, y] = grid.to_metres(source.at);
    let radius_cells = grid.cell.map(|side| (source.radius / side).ceil().min(1e6) as u32);
    let first = [0, 1].map(|axis| middle[axis].saturating_sub(radius_cells[axis]));
    let span = [0, 1].map(|axis| (middle[axis] + radius_cells[axis] + 1).min(grid.size[axis]) - first[axis]);
    let is_fed = |cell: &[u32; 2]| {
        let centre = grid.centre(*cell);
        (*cell == middle || (centre[0] - x).hypot(centre[1] - y) <= source.radius)
            && !heights.at(cell[0], cell[1]).is_nan()
    };
    let fed: Vec<_> = cells(span).map(|[column, row]| [first[0] + column, first[1] + row]).filter(is_fed).collect();
    if fed.is_empty() {
        return Err(Error::at_key(key, "this source lies in a wall of nodata, or in a building"));
    }
    Ok(fed.iter().map(|cell| (*cell, 1.0 / fed.len() as f64)).collect())
}
