//! Carving: erosion over geological time, applied once before live time starts.
//!
//! The law is `dz/dt = U − K·A^m·S + D·∇²z`, with a talus limit. Along a given river it has a closed
//! form at any age (Tzathas 2024): a change at the mouth travels upstream at `K·A^m`. A round routes
//! the rivers, sums their areas, solves along them, and blends toward the answer. Rounds run from
//! coarse levels to fine ones, on the GPU. Units are metres and years. docs/carving.md has the rest.

mod embankment;
mod finish;
mod law;
mod level;
mod outlets;
mod rock;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use settings::CarveSettings;

use crate::error::{Error, Result};
use crate::fields::{Geology, Grid, Inputs};
use crate::gpu::Gpu;
use crate::raster::{Raster, cell_count};
use law::Law;
use level::{Level, Round};
use outlets::Outlets;
use rock::Rock;

/// The longer side of the sketch, on which the valleys are laid out whatever the map's own cells.
const SKETCH_SIDE: u32 = 256;
const COARSEST_SIDE: u32 = 7;
/// A level's first round forgets most of its guess, and its last ones average their random routes.
const BLENDS: [f32; 2] = [0.55, 0.25];

/// The uncarved ground on any grid of the map, with no data at walls.
pub(crate) type Uncarved<'a> = &'a mut dyn FnMut(&Grid, &mut Inputs) -> Result<Raster>;

/// A carving under way.
pub(crate) struct Carving {
    grid: Grid,
    start: Raster,
    sketch: Raster,
    level: Level,
    /// The levels to come, from the finest down.
    waiting: Vec<Rock>,
    rounds_done: u32,
    /// Cells times rounds, done and in all.
    work: [usize; 2],
}

impl Carving {
    /// `sea_level` is the water's, which the settings may overrule.
    pub fn new(
        gpu: &Gpu,
        settings: &CarveSettings,
        seed: u32,
        sea_level: Option<f64>,
        grid: &Grid,
        uncarved: Uncarved,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let most = gpu.max_buffer_bytes() / size_of::<u32>();
        if grid.cell_count() > most {
            let cause = format!("this adapter can carve at most {most} cells, which is {0} × {0}", most.isqrt());
            return Err(Error::at_key("terrain.cells", cause));
        }
        let (law, sketch_grid) = (Law::new(settings, seed, grid), grid.spanned_by(SKETCH_SIDE));
        let (start, sketch) = (uncarved(grid, inputs)?, uncarved(&sketch_grid, inputs)?);
        let outlets = Outlets::new(settings, sea_level, &sketch_grid, &sketch)?;
        let finest = Rock::new(settings, &outlets, grid, &start, inputs)?;
        finest.check(&law, inputs);

        let mut waiting = Rock::new(settings, &outlets, &sketch_grid, &sketch, inputs)?.pyramid(COARSEST_SIDE);
        waiting.retain(|sketch| sketch.longest_side() < finest.longest_side());
        waiting.extend(finest.pyramid(SKETCH_SIDE));
        // Finishing costs about three rounds.
        let work = waiting.iter().map(|rock| cell_count(rock.size) * rounds(rock) as usize).sum::<usize>();
        let work = [0, work + 3 * grid.cell_count()];
        let level = Level::new(gpu, law, waiting.remove(0), None)?;
        waiting.reverse();
        Ok(Self { grid: grid.clone(), start, sketch, level, waiting, rounds_done: 0, work })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.work[0] as f32 / self.work[1] as f32
    }

    /// The cells of the present level.
    pub fn cell_count(&self) -> usize {
        cell_count(self.level.rock.size)
    }

    /// Runs one round. Returns false once there are no more.
    pub fn advance(&mut self) -> Result<bool> {
        if self.rounds_done == rounds(&self.level.rock) {
            let Some(rock) = self.waiting.pop() else { return Ok(false) };
            (self.level, self.rounds_done) = (Level::new(&self.level.gpu, self.level.law, rock, Some(&self.level))?, 0);
        }
        let through = self.rounds_done as f32 / (rounds(&self.level.rock) - 1) as f32;
        self.level.round(&Round { index: self.rounds_done, blend: BLENDS[0] + through * (BLENDS[1] - BLENDS[0]) })?;
        self.rounds_done += 1;
        self.work[0] += self.cell_count();
        Ok(true)
    }

    /// The ground of the present level, on a grid of its own.
    pub fn so_far(&self) -> Result<(Grid, Raster)> {
        let rock = &self.level.rock;
        let mut heights = Raster::new(rock.size, self.level.ground.read(&self.level.gpu)?);
        let floor = self.sketch.clone().resampled(rock.size).values;
        for ((height, given), floor) in heights.values.iter_mut().zip(&rock.cells).zip(floor) {
            // Rivers end at the sea's surface, and the picture needs its floor.
            if given.is_outlet() {
                *height = height.min(floor);
            }
        }
        let grid = self.grid.regridded(rock.size.map(|side| side.max(2)));
        let heights = grid.raster(heights.resampled(grid.size).values);
        Ok((grid, heights))
    }

    /// Returns the ground, with no data at walls, and its geology. Call it once `advance` has no more rounds.
    pub fn finish(self) -> Result<(Raster, Vec<Geology>)> {
        let (mut heights, starts) = (self.start, self.level.rock.starts());
        let (ground, geology) = self.level.finish()?;
        for ((height, start), carved) in heights.values.iter_mut().zip(starts).zip(ground) {
            // Walls and the sea floor were given other heights, and stay as they were.
            if *height == start {
                *height = carved;
            }
        }
        Ok((heights, geology))
    }
}

/// Coarse rounds cost little and lay out the rivers. Fine ones only add gullies.
fn rounds(rock: &Rock) -> u32 {
    (6.0 * (512.0 * 512.0 / cell_count(rock.size) as f64).powf(0.35)).round().clamp(3.0, 24.0) as u32
}
