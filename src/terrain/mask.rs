//! Tells a heightmap that has been clipped to a catchment from one that only has holes.

use super::Nodata;
use crate::raster::{Lattice, Raster, cells};

/// Missing cells that reach the border look like a clip if they are at least this fraction of the map. Reprojection
/// leaves thinner slivers.
const MIN_MARGIN: f64 = 0.05;

/// Says what the way of treating `nodata` does to this heightmap's runoff, if that is likely to be unwanted.
pub(super) fn warning(heights: &Raster, nodata: Nodata) -> Option<String> {
    let missing = Some(heights.nodata_cells()).filter(|missing| *missing > 0)?;
    let margin = margin_cells(heights);
    let harm = match nodata {
        Nodata::Open => {
            let note =
                "of its cells are holes with no data, and water leaves through them too; gdal_fillnodata closes them";
            return (missing > margin).then(|| format!("{} {note}", missing - margin));
        }
        Nodata::Fill => "rain will fall on the land that is invented around it",
        Nodata::Wall => "water will pond at its outlet",
    };
    (margin as f64 >= MIN_MARGIN * heights.values.len() as f64)
        .then(|| format!("it looks like a clipped catchment, and {harm}; `terrain.nodata = \"open\"` lets it drain"))
}

/// The number of missing cells that are joined to the border by others.
fn margin_cells(heights: &Raster) -> usize {
    let lattice = Lattice { size: heights.size, wraps: [false; 2], has_diagonals: true };
    let is_on_border = |cell: [u32; 2]| (0..2).any(|axis| cell[axis] == 0 || cell[axis] + 1 == heights.size[axis]);
    let mut unvisited: Vec<_> =
        cells(heights.size).enumerate().filter(|(_, cell)| is_on_border(*cell)).map(|(index, _)| index).collect();
    let mut is_margin = vec![false; heights.values.len()];
    while let Some(index) = unvisited.pop() {
        if heights.values[index].is_nan() && !std::mem::replace(&mut is_margin[index], true) {
            unvisited.extend(lattice.neighbours(index).map(|(other, _)| other).filter(|other| !is_margin[*other]));
        }
    }
    is_margin.into_iter().filter(|is_margin| *is_margin).count()
}
