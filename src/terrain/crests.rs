//! Finds the dikes and embankments that averaging onto coarser cells would lower.

use std::collections::BTreeMap;

use crate::fields::Grid;
use crate::raster::{Raster, cells};

/// A crest stands at least this many metres over the ground on both its sides, and counts as lowered by half as much.
const MIN_PROMINENCE: f32 = 0.5;
/// A crest counts as lowered only if it loses over this fraction of its prominence. A natural ridge loses less.
const MIN_LOSS: f32 = 0.4;

/// The height of the highest lowered crest in each cell of `coarse` that has one, by its column and row.
fn lowered(fine: &Raster, coarse: &Raster) -> BTreeMap<[u32; 2], f32> {
    let reach = [0, 1].map(|axis| fine.size[axis].div_ceil(coarse.size[axis]));
    let mut crests = BTreeMap::new();
    for (cell, height) in cells(fine.size).zip(fine.values.iter().copied()) {
        let across = |axis: usize| {
            let at = |place: u32| if axis == 0 { fine.at(place, cell[1]) } else { fine.at(cell[0], place) };
            let [first, last] = [cell[axis].checked_sub(reach[axis])?, cell[axis] + reach[axis]];
            let prominence = (reach[axis] > 1 && last < fine.size[axis]).then(|| height - at(first).max(at(last)))?;
            (prominence >= MIN_PROMINENCE && (first..last).all(|place| at(place) <= height)).then_some(prominence)
        };
        let Some(prominence) = [0, 1].into_iter().filter_map(across).reduce(f32::max) else { continue };
        let [column, row] = [0, 1].map(|axis| {
            ((f64::from(cell[axis]) + 0.5) * f64::from(coarse.size[axis]) / f64::from(fine.size[axis])) as u32
        });
        if height - coarse.at(column, row) > (MIN_LOSS * prominence).max(0.5 * MIN_PROMINENCE) {
            let highest = crests.entry([column, row]).or_insert(height);
            *highest = height.max(*highest);
        }
    }
    crests
}

/// Raises each cell of `coarse` that holds a lowered crest of `fine` to that crest's height.
pub(super) fn restore(fine: &Raster, coarse: &mut Raster) {
    for ([column, row], crest) in lowered(fine, coarse) {
        coarse.values[row as usize * coarse.size[0] as usize + column as usize] = crest;
    }
}

/// Says where resampling to a grid lowers a crest most, if it lowers any that spans neighbouring cells.
pub(super) fn warning(fine: &Raster, grid: &Grid) -> Option<String> {
    if (0..2).all(|axis| grid.size[axis] >= fine.size[axis]) {
        return None;
    }
    let coarse = fine.clone().resampled(grid.size);
    let crests = lowered(fine, &coarse);
    let has_neighbour = |[x, y]: [u32; 2]| {
        [[x + 1, y], [x, y + 1], [x + 1, y + 1], [x.wrapping_sub(1), y + 1]]
            .iter()
            .any(|other| crests.contains_key(other))
    };
    let losses = crests
        .iter()
        .filter(|(cell, _)| has_neighbour(**cell))
        .map(|(cell, crest)| (*cell, *crest, crest - coarse.at(cell[0], cell[1])));
    let (cell, crest, loss) = losses.max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(format!(
        "coarser cells lower a crest in {} of them, most at {:?} from {crest:.2} m to {:.2}, so water may cross it too soon; `terrain.keep_crests = true` or a line in `water.levees` keeps it",
        crests.len(),
        grid.rounded(grid.to_map(grid.centre(cell))),
        crest - loss
    ))
}
