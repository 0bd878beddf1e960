//! The first tree of rivers, which the steps then keep in repair.

use super::settings::EvolutionSettings;
use crate::carve::Outlets;
use crate::error::Result;
use crate::fields::{Grid, Receiver};
use crate::raster::{Lattice, Raster};

/// The code in `Receiver` of each of `Lattice`'s directions, which has the edge neighbours first.
const DIRECTIONS: [f32; 8] = [0.0, 2.0, 4.0, 6.0, 1.0, 3.0, 5.0, 7.0];

/// Whether each cell is an outlet. `heights` has no data at walls, which are outlets too. A sea that reaches no other
/// outlet gets one at its deepest cell, or it would fill to its rim as a lake does.
pub(super) fn outlets(
    grid: &Grid,
    settings: &EvolutionSettings,
    sea: Option<f64>,
    heights: &Raster,
) -> Result<Vec<bool>> {
    let outlets = Outlets::of("evolution", &settings.edges, &settings.outlets, None, grid, heights)?;
    let mut is_outlet = outlets.cells(heights);
    let lattice = lattice(grid, settings);
    let height = |index: usize| heights.values[index];
    let mut is_unvisited_sea: Vec<_> = heights.values.iter().map(|height| Some(f64::from(*height)) < sea).collect();
    for first in 0..is_outlet.len() {
        let mut front = Vec::from_iter(std::mem::take(&mut is_unvisited_sea[first]).then_some(first));
        let mut has_outlet = front.is_empty();
        let mut deepest = first;
        while let Some(cell) = front.pop() {
            has_outlet |= is_outlet[cell];
            deepest = if height(cell) < height(deepest) { cell } else { deepest };
            let neighbours = lattice.neighbours(cell).map(|(other, _)| other);
            front.extend(neighbours.filter(|other| std::mem::take(&mut is_unvisited_sea[*other])));
        }
        is_outlet[deepest] |= !has_outlet;
    }
    Ok(is_outlet)
}

/// A way from every cell to an outlet, by priority flood. `heights` must have data in every cell.
pub(super) fn receivers(
    grid: &Grid,
    settings: &EvolutionSettings,
    heights: &[f32],
    is_outlet: &[bool],
) -> Vec<Receiver> {
    let lattice = lattice(grid, settings);
    let mut receivers = vec![Receiver::OUTLET; heights.len()];
    for [cell, receiver] in lattice.priority_flood(heights, (0..heights.len()).filter(|index| is_outlet[*index])) {
        let toward =
            lattice.neighbours(cell as usize).find(|(other, _)| *other == receiver as usize && cell != receiver);
        if let Some((_, side)) = toward {
            receivers[cell as usize].direction = DIRECTIONS[side];
        }
    }
    receivers
}

fn lattice(grid: &Grid, settings: &EvolutionSettings) -> Lattice {
    Lattice { size: grid.size, wraps: settings.edges.wraps(), has_diagonals: true }
}
