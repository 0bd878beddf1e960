//! What `carve` and `evolve` share. They need the whole map's drainage, so they run on a grid of limited size, and the
//! change that they make is interpolated onto the map's own. Builds of every larger size thus have the same valleys.

use super::entry::CommonSettings;
use super::stage::Erosion;
use super::step::Step;
use super::{CoarseChange, Land};
use crate::coast::CoastSettings;
use crate::dunes::DuneSettings;
use crate::error::{Error, Result};
use crate::evolution::EvolutionSettings;
use crate::fields::{Assets, Grid, PROTECTED};
use crate::glaciers::GlacierSettings;
use crate::meanders::MeanderSettings;
use crate::raster::Raster;
use crate::settings::{Entry, Field, Slot, Table, settings};
use crate::volcanism::VolcanismSettings;

/// A cell this near to a river's channel, in cells, is an outlet. It leaves no gap in a diagonal river.
const OUTLET_CELLS: f64 = 0.4;

settings! {
    struct LandformTables {
        /// Vents and lava, with the keys of `[volcanism]`.
        volcanism: Option<VolcanismSettings> = None;
        /// Ice, with the keys of `[glaciers]`. Only the land that it leaves is kept.
        glaciers: Option<GlacierSettings> = None;
        /// Migrating rivers, with the keys of `[meanders]`.
        meanders: Option<MeanderSettings> = None;
        /// Waves, with the keys of `[coast]`.
        coast: Option<CoastSettings> = None;
        /// Blown sand, with the keys of `[dunes]`.
        dunes: Option<DuneSettings> = None;
    }
}

/// What an `evolve` entry asks of a world.
pub(crate) struct EvolutionJob<'a> {
    pub rivers: Option<EvolutionSettings>,
    pub landforms: LandformTables,
    pub sea_level: Option<f64>,
    pub years: f64,
    pub seed: u32,
    /// The files that the settings name.
    pub assets: Assets,
    /// Takes the fraction that is done, and fails to cancel the rest.
    pub report: &'a dyn Fn(f32) -> Result<()>,
}

/// The ground below an entry, on the grid that it is eroded on.
pub(super) struct WorkingGround {
    pub grid: Grid,
    heights: Raster,
    /// The distance to the nearest river's channel, in metres.
    river_distances: Raster,
    /// The files of the fields that `bake_fields` has evaluated.
    pub assets: Assets,
}

impl WorkingGround {
    pub fn new(step: &Step, max_side: u32) -> Result<Self> {
        let whole = step.grid();
        let grid =
            if whole.size[0].max(whole.size[1]) <= max_side { whole.clone() } else { whole.spanned_by(max_side) };
        let clearances = &step.below.clearances;
        let distances = clearances.read::<[f32; 2]>(step.gpu())?.into_iter().map(|[_, to_river]| to_river);
        Ok(Self {
            heights: step.ground()?.heights.clone().resampled(grid.size),
            river_distances: Raster::new(clearances.size(), distances.collect()),
            assets: step.inputs.assets.clone(),
            grid,
        })
    }

    /// The heights on any grid of the map. Rivers have no data, which makes them outlets.
    pub fn with_outlets(&self, grid: &Grid) -> Raster {
        let limit = (OUTLET_CELLS * grid.cell[0].max(grid.cell[1])) as f32;
        let distances = self.river_distances.clone().resampled(grid.size).values;
        let heights = self.heights.clone().resampled(grid.size).values.into_iter().zip(distances);
        grid.raster(heights.map(|(height, distance)| if distance < limit { f32::NAN } else { height }).collect())
    }

    /// Turns each of a table's fields that varies into a raster of this grid. Protected ground gets no erodibility, so
    /// that rivers grade to it. `prefix` leads from the entry to the table, as `"dunes."` does.
    pub fn bake_fields<T: Table + Default>(&mut self, step: &mut Step, prefix: &str, table: &mut T) -> Result<()> {
        let footprints = &step.below.footprints;
        let protected = footprints.get(PROTECTED).map(|_| {
            Raster::new(step.grid().size, footprints.values(PROTECTED, step.grid().size)).resampled(self.grid.size)
        });
        for Entry { spec, slot } in table.entries() {
            let protected = protected.as_ref().filter(|_| spec.name == "erodibility");
            let Slot::Field(field) = slot else { continue };
            if field.varies() || protected.is_some() {
                let key = format!("{}.{prefix}{}", step.key(), spec.name);
                let values = step.inputs_for(field)?.field::<T>(&self.grid, &key, field)?;
                let exposure = |index: usize| protected.map_or(1.0, |protected| 1.0 - protected.values[index]);
                let baked = (0..self.grid.cell_count()).map(|index| values.at(index) * exposure(index).max(0.0));
                let file = self.assets.hold(spec.name, &self.grid.raster(baked.collect()))?;
                *field = field.with_pattern(Field::raster(file, 1.0));
            }
        }
        Ok(())
    }

    /// Gives the step the change from this ground to the `eroded` land.
    pub fn apply_change(&self, step: &mut Step, eroded: &Land) -> Result<()> {
        let change = CoarseChange::between(&self.heights, &eroded.heights);
        step.heights.write(step.gpu(), &change.over(step.grid(), &step.ground()?.heights))?;
        change.keep(&step.inputs.overview, &step.key());

        let common = &step.entry().common;
        let key = format!("{}.mask", step.key());
        let mask = step.inputs_for(&common.mask)?.field::<CommonSettings>(&self.grid, &key, &common.mask)?;
        step.erosion = Erosion::of(eroded, |index| common.strength as f32 * mask.at(index));
        Ok(())
    }
}

/// Makes an error that blames a key of `[carve]` or `[evolution]` blame the entry's key of that name.
pub(super) fn blame_entry(step: &Step, error: Error) -> Error {
    match error.key().and_then(|key| key.split_once('.')) {
        Some(("carve" | "evolution", name)) => step.error(name, error.clone()),
        Some((table @ ("volcanism" | "glaciers" | "meanders" | "coast" | "dunes"), name)) => {
            step.error(&format!("{table}.{name}"), error.clone())
        }
        Some(_) => Error::at_key(step.key(), error.clone()),
        None => error,
    }
}
