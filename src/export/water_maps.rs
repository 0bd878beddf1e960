//! What an engine needs to draw the water: the height of its surface, and a flow map.

use crate::error::Result;
use crate::fields::Overview;
use crate::raster::{Lattice, Raster};
use crate::world::{Layer, World};

/// Water shallower than this many metres has no surface of its own.
const MIN_DEPTH: f32 = 0.02;
/// The speed in m/s that takes a flow map's channel from its middle to either end.
pub(super) const FULL_SPEED: f32 = 4.0;

pub(super) struct WaterMaps {
    /// The water's level. It goes on level for a cell under each bank, and is just below the ground elsewhere, so that
    /// a mesh of it meets the terrain at the shore.
    pub surface: Raster,
    /// The velocity to the east and to the north, in m/s.
    pub velocity: [Raster; 2],
}

impl WaterMaps {
    /// There are none for a world with no water.
    pub fn of(world: &World, heights: &Raster, depths: &Raster, overview: &Overview) -> Result<Option<Self>> {
        let is_wet = |index: usize| depths.values[index] >= MIN_DEPTH;
        let has_water = || Ok(world.settings().water().is_some() && (0..depths.values.len()).any(is_wet));
        if !overview.value("export.has_water", has_water)? {
            return Ok(None);
        }
        let lattice = Lattice { size: heights.size, wraps: [false; 2], has_diagonals: true };
        let level = |index: usize| heights.values[index] + depths.values[index];
        let surface = |index: usize| {
            let beside = lattice.neighbours(index).filter(|(other, _)| is_wet(*other)).map(|(other, _)| level(other));
            let hidden = heights.values[index] - MIN_DEPTH;
            if is_wet(index) {
                level(index)
            } else {
                beside.reduce(f32::max).map_or(hidden - 1.0, |level| level.min(hidden))
            }
        };
        let velocity = |layer: Layer| {
            let mut raster = world.layer(layer)?;
            raster
                .values
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| !is_wet(*index))
                .for_each(|(_, value)| *value = 0.0);
            Ok(raster)
        };
        Ok(Some(Self {
            surface: world.grid().raster((0..depths.values.len()).map(surface).collect()),
            velocity: [velocity(Layer::VelocityX)?, velocity(Layer::VelocityY)?],
        }))
    }
}
