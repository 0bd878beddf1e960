//! How a discharge is shared among the cells of a source or an edge. Shares sum to 1.

use super::GRAVITY;
use super::settings::Source;
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::raster::{Raster, cells};

/// Evenly over the disc, less any walls in it.
pub(super) fn source_shares(grid: &Grid, heights: &Raster, source: &Source, key: &str) -> Result<Vec<([u32; 2], f64)>> {
    let middle = grid.cell_at(source.at, key)?;
    let [x, y] = grid.to_metres(source.at);
    let reach = grid.cell.map(|side| (source.radius / side).ceil().min(1e6) as u32);
    let first = [0, 1].map(|axis| middle[axis].saturating_sub(reach[axis]));
    let span = [0, 1].map(|axis| (middle[axis] + reach[axis] + 1).min(grid.size[axis]) - first[axis]);
    let is_fed = |cell: &[u32; 2]| {
        let centre = grid.centre(*cell);
        (*cell == middle || (centre[0] - x).hypot(centre[1] - y) <= source.radius)
            && !heights.at(cell[0], cell[1]).is_nan()
    };
    let fed: Vec<_> = cells(span).map(|[column, row]| [first[0] + column, first[1] + row]).filter(is_fed).collect();
    if fed.is_empty() {
        return Err(Error::at_key(key, "this source lies in a wall of nodata"));
    }
    Ok(fed.iter().map(|cell| (*cell, 1.0 / fed.len() as f64)).collect())
}

/// As a weir with the edge's profile would pass its peak: evenly across flat ground, and through
/// the bottom of a valley. `peak` is the discharge divided by one cell's width.
pub(super) fn edge_shares(heights: &Raster, border: &[[u32; 2]], peak: f64) -> Vec<([u32; 2], f64)> {
    let grounds: Vec<f64> = border.iter().map(|&[column, row]| heights.at(column, row).into()).collect();
    let lowest = grounds.iter().copied().fold(f64::MAX, f64::min);
    let passed =
        |head: f64| grounds.iter().map(move |ground| GRAVITY.sqrt() * (head - (ground - lowest)).max(0.0).powf(1.5));

    // The head is at most that which passes all the flow through the lowest cell.
    let peak = peak.max(1e-12);
    let (mut low, mut high) = (0.0, (peak * peak / GRAVITY).cbrt());
    for _ in 0..40 {
        let head = (low + high) / 2.0;
        if passed(head).sum::<f64>() < peak { low = head } else { high = head }
    }
    let total: f64 = passed(high).sum();
    border.iter().zip(passed(high)).filter(|(_, flow)| *flow > 0.0).map(|(cell, flow)| (*cell, flow / total)).collect()
}
