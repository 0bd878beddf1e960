//! The world that is a tiled build's overview, and the state of it that the tiles take over.

use std::ops::ControlFlow;

use super::{Goal, Layer, World};
use crate::error::Result;
use crate::fields::{CellField, FieldSpec, Geology, Grid, Ground, Overview, SurfaceWater};
use crate::gpu::Gpu;
use crate::plants::{EcosystemSettings, keep_plants};
use crate::raster::{Lattice, Raster};
use crate::scene::Scene;
use crate::stack::{CoarseChange, StackCache};

/// The ground that the terrain and the stack made.
pub(super) const STARTING_HEIGHTS: &str = "heights.start";
/// The ground's base now, with no data at walls, and its whole height now.
pub(super) const TERRAIN: &str = "heights.terrain";
pub(super) const HEIGHTS: &str = "heights.now";
/// The surface of the lakes and the rivers, with no data elsewhere.
pub(super) const WATER_LEVEL: &str = "water.level";
pub(super) const FIELD_NAMES: &str = "fields";

/// The fields that the surface rules, the plants and the masks read.
const FIELDS: [&str; 15] = [
    "ground",
    "water",
    "water_mean",
    "water_max",
    "sediment",
    "snowpack",
    "soil_water",
    "burn",
    "geology",
    "rock_column",
    "scour",
    "ice",
    "sand",
    "lava",
    "sculpted",
];
/// Water of this many metres has a surface of its own. Less is a film that follows the ground.
const STANDING_DEPTH: f32 = 0.5;

impl World {
    /// Builds a scene's world on at most `max_side` cells a side, runs it, and records it in `overview`.
    pub(crate) fn as_overview(
        gpu: &Gpu,
        scene: &Scene,
        max_side: u32,
        (years, seconds): (f64, f64),
        overview: &Overview,
    ) -> Result<Self> {
        let report = |task: &str, fraction: f64| gpu.report(task, (1e4 * fraction) as usize, 10_000);
        let flow =
            |reported: &Result<()>| if reported.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let start = |scene: Scene, max_side| {
            let observer =
                &mut |build: &super::BuildProgress| flow(&report("Building the overview", build.fraction.into()));
            Self::start(gpu, scene, &StackCache::none(), max_side, overview, observer)
        };
        let built = match &scene.saved {
            None => start(scene.clone(), Some(max_side)),
            // A saved world holds its land, but not the steps that made it.
            Some(saved) => {
                let mut unstarted = Scene { saved: None, settings: scene.settings.for_preview(), ..scene.clone() };
                unstarted.settings.water.get_or_insert_default().level = scene.settings.sea_level();
                start(unstarted, None).map(drop).and_then(|()| Self::resume(gpu, scene, saved))
            }
        };
        let mut world = built.map_err(|error| scene.origins.locate(error))?;
        let (first_year, first_second) = (world.years(), world.time());
        for goal in [world.goal_after_years(years)?, world.goal_after(seconds)?] {
            let mut reported = Ok(());
            world.run_until(goal, |world| {
                let fraction = match goal {
                    Goal::GeologicalTime(_) => (world.years() - first_year) / years,
                    _ => (world.time() - first_second) / seconds,
                };
                reported = report("Simulating", fraction);
                flow(&reported)
            })?;
            reported?;
        }
        world.keep_state(overview).map(|()| world)
    }

    /// Records how the tiles get their plants, of which they have about `most` in all.
    pub(crate) fn keep_plants(
        &mut self,
        settings: &EcosystemSettings,
        most: Option<u32>,
        overview: &Overview,
    ) -> Result<()> {
        let (mut assets, mut warnings) = (self.scene.assets.clone(), std::mem::take(&mut self.warnings));
        let mut inputs = self.state.inputs(&mut assets, &mut warnings);
        inputs.overview = overview.clone();
        let kept = keep_plants(&self.state, settings, self.ecosystem(), most, &mut inputs);
        self.warnings = warnings;
        kept
    }

    fn keep_state(&self, overview: &Overview) -> Result<()> {
        let grid = self.grid();
        let mut names = Vec::new();
        for (spec, texture) in self.fields().allocated().filter(|(spec, _)| FIELDS.contains(&spec.name)) {
            let values = texture.read::<f32>(self.gpu())?;
            // The first channel of these two is a height, which each tile has of its own.
            let first = usize::from([Ground::SPEC.name, SurfaceWater::SPEC.name].contains(&spec.name));
            for channel in first..spec.channels {
                let values = spec.cells(grid, &values).map(|cell| cell[channel]).collect();
                let keep = if is_drainage(spec, channel) { Overview::keep_areas } else { Overview::keep };
                keep(overview, &channel_key(spec, channel), &grid.raster(values));
            }
            names.push(spec.name);
        }
        overview.keep_value(FIELD_NAMES, &names)?;
        overview.keep_value("grid", grid)?;
        overview.keep_value("height_range", &[self.terrain().height_range, self.state.starting_ground.height_range])?;
        overview.keep_value("nodata", &self.terrain().heights.nodata.map(|marker| marker.to_string()))?;

        let heights = grid.raster(self.fields().read::<Ground>()?.iter().map(Ground::height).collect());
        overview.keep(TERRAIN, &self.terrain().heights);
        overview.keep(WATER_LEVEL, &water_levels(&heights, &self.layer(Layer::Water)?));
        overview.keep(HEIGHTS, &heights);
        Ok(())
    }
}

/// A field's channel at the cells of a tile, or zeros if the overview does not have it.
pub(super) fn kept_channel(overview: &Overview, field: &FieldSpec, channel: usize, window: &Grid) -> Result<Vec<f32>> {
    let key = channel_key(field, channel);
    Ok(match overview.find(&key) {
        Some(_) if is_drainage(field, channel) => overview.kept_areas(&key, window)?.values,
        Some(kept) => window.linear(kept).values,
        None => vec![0.0; window.cell_count()],
    })
}

fn is_drainage(field: &FieldSpec, channel: usize) -> bool {
    field.name == Geology::SPEC.name && channel == 0
}

pub(super) fn channel_key(field: &FieldSpec, channel: usize) -> String {
    format!("fields.{}.{channel}", field.name)
}

/// The change of the ground's base since the stack, which geological time makes.
pub(super) fn evolved_change(overview: &Overview, size: [u32; 2]) -> Result<CoarseChange> {
    let [start, now] = [STARTING_HEIGHTS, TERRAIN].map(|key| Ok(overview.kept(key)?.clone().resampled(size)));
    Ok(CoarseChange::between(&start?, &now?))
}

/// The surface of standing water. It goes on for a cell under its banks, so that finer ground finds its own shore.
fn water_levels(heights: &Raster, depths: &Raster) -> Raster {
    let lattice = Lattice { size: heights.size, wraps: [false; 2], has_diagonals: true };
    let level =
        |index: usize| (depths.values[index] >= STANDING_DEPTH).then(|| heights.values[index] + depths.values[index]);
    let under_bank = |index: usize| {
        let beside = lattice.neighbours(index).filter_map(|(other, _)| level(other));
        beside.filter(|level| *level <= heights.values[index] + depths.values[index]).reduce(f32::max)
    };
    let levels = (0..heights.values.len()).map(|index| level(index).or_else(|| under_bank(index)).unwrap_or(f32::NAN));
    Raster::new(heights.size, levels.collect())
}
