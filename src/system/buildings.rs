//! Buildings: cells that water flows around, and whose rain falls beside them.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::State;
use crate::error::Result;
use crate::fields::{Inputs, Values};
use crate::raster::{Lattice, Raster};
use crate::settings::{Field, Spec};

/// The greatest height of a building, in metres.
pub(crate) const MAX_BUILDING_HEIGHT: f64 = 1000.0;
/// The height in metres of a footprint that gives none.
const USUAL_HEIGHT: f64 = 6.0;
/// A cell that stands less high than this, in metres, is open ground.
const MIN_HEIGHT: f32 = 0.5;

/// The height of the building in each cell in metres, or 0. It is empty in a world with no buildings.
#[derive(Default)]
pub(crate) struct Buildings(pub Vec<f32>);

impl Buildings {
    pub(super) fn read(state: &State, field: &Field, inputs: &mut Inputs) -> Result<Self> {
        let mut field = field.clone();
        if field.is_vector() && field.lookup.value.is_none() {
            field.lookup.property.get_or_insert_with(|| "height".into());
            field.lookup.value = Some(USUAL_HEIGHT);
        }
        let spec = Spec::new("buildings", "").unit("m").limits(0.0, MAX_BUILDING_HEIGHT);
        let heights = inputs.declared_field(state.grid(), "water.buildings", &field, (spec, 0.0))?;
        let Values::Cells(mut heights) = heights else { return Ok(Self::default()) };
        for (height, ground) in heights.iter_mut().zip(&state.terrain.heights.values) {
            *height = if *height >= MIN_HEIGHT && !ground.is_nan() { *height } else { 0.0 };
        }
        Ok(Self(if heights.iter().any(|height| *height > 0.0) { heights } else { Vec::new() }))
    }

    pub fn covers(&self, index: usize) -> bool {
        self.0.get(index).is_some_and(|height| *height > 0.0)
    }

    /// Moves the rain of each roof's cell to the nearest open ground.
    pub(super) fn shed(&self, rain: Values, terrain: &Raster) -> Values {
        if self.0.is_empty() {
            return rain;
        }
        let mut rain: Vec<_> = (0..self.0.len()).map(|index| rain.at(index)).collect();
        let lattice = Lattice { size: terrain.size, wraps: [false; 2], has_diagonals: false };
        let is_open = |index: &usize| !self.covers(*index) && !terrain.values[*index].is_nan();
        let is_by_wall = |index: &usize| lattice.neighbours(*index).any(|(other, _)| self.covers(other));
        // A breadth-first search inward from the walls. Each entry is a cell, and the open one that takes its rain.
        let mut queue: VecDeque<_> =
            (0..rain.len()).filter(is_open).filter(is_by_wall).map(|cell| (cell, cell)).collect();
        let mut is_drained = vec![false; rain.len()];
        while let Some((cell, outlet)) = queue.pop_front() {
            for (roof, _) in lattice.neighbours(cell).filter(|(other, _)| self.covers(*other)) {
                if !std::mem::replace(&mut is_drained[roof], true) {
                    rain[outlet] += std::mem::take(&mut rain[roof]);
                    queue.push_back((roof, outlet));
                }
            }
        }
        Values::Cells(rain)
    }
}

impl State {
    /// The ground that water can reach: the terrain's heights, with no data at buildings too.
    pub fn bed(&self) -> Cow<'_, Raster> {
        let mut bed = Cow::Borrowed(&self.terrain.heights);
        (0..self.buildings.0.len())
            .filter(|index| self.buildings.covers(*index))
            .for_each(|index| bed.to_mut().values[index] = f32::NAN);
        bed
    }
}
