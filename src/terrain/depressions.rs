//! Hydrological conditioning: measures a heightmap's closed depressions, and breaches them.
//!
//! Water crosses only the faces of cells, so a valley that drains through their corners is a chain of depressions, even
//! after a GIS has filled its sinks.

use crate::raster::{Lattice, Raster};

/// Depressions are worth a warning if they hold this many metres of rain over the whole land.
const NOTABLE_STORAGE: f64 = 1e-3;

/// Each cell and its receiver, from the outlets upstream. Any cell on the border or beside a missing one is an outlet.
fn routes(heights: &Raster) -> Vec<[usize; 2]> {
    let lattice = Lattice { size: heights.size, wraps: [false; 2], has_diagonals: false };
    let is_outlet =
        |cell: &usize| lattice.neighbours(*cell).filter(|(other, _)| !heights.values[*other].is_nan()).count() < 4;
    let links = lattice.priority_flood(&heights.values, (0..heights.values.len()).filter(is_outlet));
    links.into_iter().map(|link| link.map(|cell| cell as usize)).collect()
}

/// Cuts a channel out of each depression along its lowest route, lowering no cell by more than `max_cut` metres.
pub(super) fn breach(heights: &mut Raster, max_cut: f32) {
    let before = heights.values.clone();
    for [cell, receiver] in routes(heights).into_iter().rev() {
        let level = heights.values[receiver].min(heights.values[cell]);
        heights.values[receiver] = level.max(before[receiver] - max_cut);
    }
}

/// The metres of rain over the whole land that would fill every depression.
fn storage(heights: &Raster) -> f64 {
    let routes = routes(heights);
    let mut filled = heights.values.clone();
    let mut total = 0.0;
    for &[cell, receiver] in &routes {
        filled[cell] = filled[cell].max(filled[receiver]);
        total += f64::from(filled[cell] - heights.values[cell]);
    }
    total / routes.len().max(1) as f64
}

/// Says how much runoff the depressions will keep from the outlet, if that is much.
pub(super) fn warning(heights: &Raster) -> Option<String> {
    let millimetres = 1e3 * Some(storage(heights)).filter(|storage| *storage > NOTABLE_STORAGE)?;
    Some(format!(
        "its closed depressions hold {millimetres:.1} mm of runoff, which will not reach the outlet; unless they are \
        real, set or raise `terrain.breach_depth` to cut through them"
    ))
}

#[test]
fn a_valley_that_drains_through_corners_is_breached_no_deeper_than_asked() {
    let valley = |[x, y]: [u32; 2]| 0.1 * (x + y) as f32 + if x == y { 0.0 } else { 2.0 };
    let before = Raster::new([9, 9], crate::raster::cells([9, 9]).map(valley).collect());
    assert!(warning(&before).is_some());
    for (max_cut, drains) in [(1.0, false), (3.0, true)] {
        let mut after = before.clone();
        breach(&mut after, max_cut);
        let cuts: Vec<_> = before.values.iter().zip(&after.values).map(|(before, after)| before - after).collect();
        assert!(cuts.iter().all(|cut| (0.0..=max_cut + 1e-6).contains(cut)));
        assert!(cuts.iter().filter(|cut| **cut > 0.0).count() <= 8);
        assert_eq!(storage(&after) == 0.0, drains);
    }
}
