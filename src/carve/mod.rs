//! Carving: landscape evolution over geological time, applied once before the live simulation starts.
//!
//! The model is the stream power law with linear hillslope diffusion, and a talus limit on the slope:
//!
//! ```text
//!  dz/dt = U − K·A^m·S + D·∇²z
//! ```
//!
//! Here z is the height (m), U the uplift (m/yr), K the erodibility, A the drainage area weighted by rain (m²), m the
//! area exponent, S the downstream slope and D the diffusivity (m²/yr).
//!
//! Along a given river the law has a closed form at any age (Tzathas et al. 2024): a knickpoint travels upstream from
//! the outlet at the celerity `K·A^m`. Each iteration routes the flow, accumulates it, solves along the rivers, and
//! blends the ground toward the solution. Iterations run on the GPU, from coarse levels to fine ones.
//!
//! The slope exponent is fixed at 1, and erosion is detachment-limited. Gorges, scree and alluvium are added
//! afterwards, and do not conserve mass. docs/carving.md has the rest.

mod embankment;
mod finish;
mod forcing;
mod law;
mod level;
mod outlets;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use outlets::Outlets;
pub(crate) use settings::{CarveSettings, Edges, Outlet};

use crate::error::{Error, Result};
use crate::fields::{Footprints, Geology, Grid, GroundBelow, Inputs};
use crate::gpu::Gpu;
use crate::raster::{Raster, cell_count};
use forcing::ForcingGrid;
use law::CarveLaw;
use level::{CarveIteration, Level};

/// The longer side of the layout grid: a fixed grid on which the valleys are laid out, whatever the map's own
/// resolution.
const LAYOUT_SIDE: u32 = 256;
/// The layout grid is halved for as long as that leaves more than this many cells on its longer side.
const COARSEST_SIDE: u32 = 7;
/// The blend toward the solution in a level's first iteration, which discards most of its guess.
const FIRST_BLEND: f32 = 0.55;
/// The blend in a level's last iteration, which is lower so that the random routings average out.
const LAST_BLEND: f32 = 0.25;

/// A function that gives the uncarved ground on any grid of the map. It has no data at walls, which are a heightmap's
/// missing cells if those are left unfilled.
pub(crate) type Uncarved<'a> = &'a mut dyn FnMut(&Grid, &mut Inputs) -> Result<Raster>;

/// A carving in progress.
pub(crate) struct Carving {
    grid: Grid,
    /// The uncarved ground on the map's own grid.
    start: Raster,
    /// The uncarved ground on the layout grid, from which previews take the sea floor.
    layout_heights: Raster,
    level: Level,
    /// The levels still to run, from the finest down, so that the next is last.
    waiting: Vec<ForcingGrid>,
    iterations_done: u32,
    /// The work done so far, in cells times iterations.
    work_done: usize,
    total_work: usize,
}

impl Carving {
    /// Prepares the levels. `sea_level` is the water's, which the carving settings may override.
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
        let law = CarveLaw::new(settings, seed, grid);
        let layout_grid = grid.spanned_by(LAYOUT_SIDE);
        let start = uncarved(grid, inputs)?;
        let layout_heights = uncarved(&layout_grid, inputs)?;
        let mut inputs = inputs.reborrow();
        if [&settings.uplift, &settings.erodibility, &settings.rain].iter().any(|field| field.expression.is_some()) {
            inputs = inputs.over(&GroundBelow::new(grid, start.clone(), Footprints::default(), &[]).into());
        }
        let inputs = &mut inputs;
        let outlets = Outlets::of(
            "carve",
            &settings.edges,
            &settings.outlets,
            settings.sea_level.or(sea_level),
            &layout_grid,
            &layout_heights,
        )?;
        let finest = ForcingGrid::new(settings, &outlets, grid, &start, inputs)?;
        finest.check(&law, inputs);

        let mut waiting =
            ForcingGrid::new(settings, &outlets, &layout_grid, &layout_heights, inputs)?.pyramid(COARSEST_SIDE);
        waiting.retain(|level| level.longest_side() < finest.longest_side());
        waiting.extend(finest.pyramid(LAYOUT_SIDE));
        // Finishing costs about as much as three iterations.
        let work =
            waiting.iter().map(|forcing| cell_count(forcing.size) * iteration_count(forcing) as usize).sum::<usize>();
        let total_work = work + 3 * grid.cell_count();
        let level = Level::new(gpu, law, waiting.remove(0), None)?;
        waiting.reverse();
        Ok(Self {
            grid: grid.clone(),
            start,
            layout_heights,
            level,
            waiting,
            iterations_done: 0,
            work_done: 0,
            total_work,
        })
    }

    /// Returns the fraction of the work that is done.
    pub fn progress(&self) -> f32 {
        self.work_done as f32 / self.total_work as f32
    }

    /// Returns the number of cells in the present level.
    pub fn cell_count(&self) -> usize {
        cell_count(self.level.forcing.size)
    }

    /// Runs one iteration. Returns false once there are no more.
    pub fn advance(&mut self) -> Result<bool> {
        if self.iterations_done == iteration_count(&self.level.forcing) {
            let Some(forcing) = self.waiting.pop() else { return Ok(false) };
            self.level = Level::new(&self.level.gpu, self.level.law, forcing, Some(&self.level))?;
            self.iterations_done = 0;
        }
        let level_progress = self.iterations_done as f32 / (iteration_count(&self.level.forcing) - 1) as f32;
        self.level.iterate(&CarveIteration {
            index: self.iterations_done,
            blend: FIRST_BLEND + level_progress * (LAST_BLEND - FIRST_BLEND),
        })?;
        self.iterations_done += 1;
        self.work_done += self.cell_count();
        Ok(true)
    }

    /// Returns the present level's ground for a preview, with the grid that it lies on.
    pub fn so_far(&self) -> Result<(Grid, Raster)> {
        let forcing = &self.level.forcing;
        let mut heights = Raster::new(forcing.size, self.level.ground.read(&self.level.gpu)?);
        let floor = self.layout_heights.clone().resampled(forcing.size).values;
        for ((height, local), floor) in heights.values.iter_mut().zip(&forcing.cells).zip(floor) {
            // Rivers end at the sea's surface, but the picture needs the sea floor.
            if local.is_outlet() {
                *height = height.min(floor);
            }
        }
        let grid = self.grid.regridded(forcing.size.map(|side| side.max(2)));
        let heights = grid.raster(heights.resampled(grid.size).values);
        Ok((grid, heights))
    }

    /// Returns the ground, with no data at walls, and its geology. Call it once `advance` has no more iterations.
    pub fn finish(self) -> Result<(Raster, Vec<Geology>)> {
        let mut heights = self.start;
        let starts = self.level.forcing.starts();
        let (ground, geology) = self.level.finish()?;
        for ((height, start), carved) in heights.values.iter_mut().zip(starts).zip(ground) {
            // Walls and the sea floor were carved from substitute heights, so they keep their original ones.
            if *height == start {
                *height = carved;
            }
        }
        Ok((heights, geology))
    }
}

/// Returns a level's number of iterations. Coarse iterations cost little and lay out the rivers, and fine ones only add
/// gullies. A level of 512 × 512 cells gets 6.
fn iteration_count(forcing: &ForcingGrid) -> u32 {
    (6.0 * (512.0 * 512.0 / cell_count(forcing.size) as f64).powf(0.35)).round().clamp(3.0, 24.0) as u32
}
