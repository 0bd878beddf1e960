//! Meanders, by the model of Howard and Knutson (1984).
//!
//! ```text
//! R = k·W² · (−κ + 2.5·α·∫ κ(s − ξ)·exp(−αξ) dξ),    α = 2·Cf / D
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `R`, `k` | the migration toward the outer bank, and its coefficient | m/yr, 1/yr |
//! | `κ`, `s` | the centreline's curvature, and the distance along it | 1/m, m |
//! | `W`, `D`, `Cf` | the channel's width and depth, and the friction coefficient | m, m, 1 |
//!
//! The bends that grow fastest are `8.24/α` long. The centrelines move on the CPU, and a kernel stamps the channel, its
//! point bars and its scrolls into the ground. Rivers do not join or avulse, and each has one width.
//! docs/landforms.md is its manual.

mod centreline;
mod saving;
mod settings;
mod stamp;
mod valley;

use std::path::Path;

use centreline::{Centreline, Migration};
use glam::{DVec2, DVec3, Vec3Swizzles};
use saving::Rivers;
pub(crate) use settings::MeanderSettings;
use valley::{Valley, wandering_line};

use crate::error::{Error, Result};
use crate::fields::{CellField, Ground, Sand, Scratch, SurfaceWater, field};
use crate::files;
use crate::gpu::{Commands, Pending, shader_struct};
use crate::random::Random;
use crate::raster::{Lattice, Raster};
use crate::system::{
    ArchiveReader, Booking, Cadence, Config, Declaration, LayerSpec, Occasion, PendingState, SavedState, Setup, Stage,
    State, StepLimit, System, round_step,
};

const TABLE_FILE: &str = "meanders.csv";
/// The most migration between two stamps, as `meanders.migration` times the years.
const MAX_STEP_AMOUNT: f64 = 0.5;
/// The unseen river upstream swings from side to side once in about this much migration.
const INFLOW_PERIOD: f64 = 25.0;
/// Scroll bars are laid down once in this much migration.
const SCROLL_PERIOD: f64 = 2.2;

field! {
    /// What the rivers have done to a cell.
    struct Floodplain {
        /// The years since the channel left it, plus 1. It is 0 if the channel has never been there.
        age,
        /// How near it is to a centreline: 1 on one, and 0 beyond the river's influence.
        nearness,
        /// The level of the river's banks when it was last near, in metres.
        level,
        /// The years since the river was last near enough to build it up or wear it down.
        rest,
    }
    name: "floodplain",
    ghost_cells: false,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Nothing,
}

shader_struct!("meanders/model", MeanderStep);

/// The system for `[meanders]`.
#[derive(Default)]
pub(crate) struct Meanders {
    /// `None` while it is off.
    solver: Option<Solver>,
}

struct Solver {
    settings: MeanderSettings,
    rivers: Rivers,
    /// `meanders.erodibility`, on the valley's grid.
    erodibility: Vec<f32>,
}

impl System for Meanders {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let is_on = config.active::<MeanderSettings>().is_some();
        Declaration {
            fields: vec![Floodplain::needed_if(is_on), Sand::needed_if(is_on), Scratch::needed_if(is_on)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: 0,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<MeanderSettings>().cloned() else {
            self.solver = None;
            return Ok(());
        };
        let previous = setup.previously_active::<MeanderSettings>();
        if setup.occasion == Occasion::Change && previous == Some(&settings) {
            return Ok(());
        }
        let kept = setup.saved::<Rivers>().or(self.solver.as_ref().map(|solver| &solver.rivers));
        let rivers = match kept.filter(|_| previous.is_some_and(|previous| previous.rivers == settings.rivers)) {
            Some(rivers) => rivers.clone(),
            None => start_rivers(state, &settings)?,
        };
        let given =
            setup.inputs.field::<MeanderSettings>(state.grid(), "meanders.erodibility", &settings.erodibility)?;
        let given = (0..state.grid().cell_count()).map(|index| given.at(index)).collect();
        let erodibility = Raster::new(state.grid().size, given).resampled(rivers.valley.grid.size).values;
        self.solver = Some(Solver { settings, rivers, erodibility });
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let age = |cell: &Floodplain| if cell.age > 0.0 { cell.age - 1.0 } else { -1.0 };
        Vec::from_iter(state.fields.has::<Floodplain>().then(|| LayerSpec::of_field("floodplain_age", age)))
    }

    fn step_limit(&self, _: &State) -> StepLimit {
        let Some(solver) = &self.solver else { return StepLimit::NONE };
        let years = MAX_STEP_AMOUNT / solver.settings.migration;
        StepLimit { geological_step: round_step(years.min(1000.0)), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let Some(solver) = &mut self.solver else { return Ok(()) };
        solver.migrate(state);
        let step = solver.constants(state);
        let reaches = stamp::bind_reaches(&state.gpu, state.grid(), &solver.rivers.lines, step.width.into());
        let bindings = state.fields.bindings().and(&reaches).constants("meander", &step);
        commands.run("meanders/stamp", state.grid().size, &state.fields.advance::<Floodplain>(bindings));
        state.raise_ground(commands, Booking::ByCell);
        Ok(())
    }

    fn after_geological_steps(&mut self, commands: &mut Commands, state: &mut State) {
        let Some(solver) = self.solver.as_ref().filter(|_| state.config.environment.has_surface_water) else { return };
        let bindings = state.fields.bindings().constants("meander", &solver.constants(state));
        commands.run("meanders/fill", state.grid().padded_size(), &state.fields.advance::<SurfaceWater>(bindings));
    }

    /// Finds each centreline again, along the channel that the fields hold.
    fn after_rewind(&mut self, state: &mut State) -> Result<()> {
        let Some(solver) = &mut self.solver else { return Ok(()) };
        let cells = state.fields.read::<Floodplain>()?;
        if cells.iter().all(|cell| cell.age == 0.0) {
            solver.rivers = start_rivers(state, &solver.settings)?;
            return Ok(());
        }
        let width = solver.settings.width_on(state.grid());
        for line in &mut solver.rivers.lines {
            *line = retraced(state, &cells, line, width);
            solver.rivers.valley.grade(line, solver.settings.relative_depth * width);
        }
        Ok(())
    }

    fn save(&self, _: &State) -> Option<PendingState> {
        Some(Pending::ready(self.solver.as_ref()?.rivers.clone()).boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        Ok(Rivers::read(archive)?.map(|rivers| Box::new(rivers) as _))
    }

    fn output_files(&self, _: &State) -> Vec<&'static str> {
        Vec::from_iter(self.solver.as_ref().map(|_| TABLE_FILE))
    }

    fn write_outputs(&self, state: &State, folder: &Path) -> Result<()> {
        let Some(Solver { settings, rivers, .. }) = &self.solver else { return Ok(()) };
        let depth = settings.relative_depth * settings.width_on(state.grid());
        files::write_atomically(&folder.join(TABLE_FILE), |out| Ok(rivers.write_table(out, state.grid(), depth)?))
    }
}

/// The scene's rivers on the present ground, or else the largest river of its drainage.
fn start_rivers(state: &State, settings: &MeanderSettings) -> Result<Rivers> {
    let (grid, environment) = (state.grid(), &state.config.environment);
    let valley = Valley::of(grid, state.fields.read::<Ground>()?.iter().map(Ground::height).collect());
    let mut courses = Vec::new();
    for (index, river) in settings.rivers.iter().enumerate() {
        let key = format!("meanders.rivers.{index}.path");
        if river.path.len() < 2 {
            return Err(Error::at_key(key, "a river needs two or more points"));
        }
        river.path.iter().try_for_each(|point| grid.cell_at(*point, &key).map(drop))?;
        courses.push(river.path.iter().map(|point| DVec2::from(grid.to_metres(*point))).collect::<Vec<_>>());
    }
    if courses.is_empty() {
        courses.extend(Some(valley.largest_river(environment.sea_level)).filter(|course| course.len() > 1));
    }
    let width = settings.width_on(grid);
    let line = |(course, index): (&Vec<_>, u32)| {
        let mut line = wandering_line(course, width, Random::child(environment.site.seed, index));
        valley.grade(&mut line, settings.relative_depth * width);
        line
    };
    Ok(Rivers { lines: courses.iter().zip(0..).map(line).collect(), valley })
}

/// The centreline between the ends of `old` that the floodplain's cells are nearest to.
fn retraced(state: &State, cells: &[Floodplain], old: &Centreline, width: f64) -> Centreline {
    let grid = state.grid();
    let last_cell = DVec2::from(grid.size.map(f64::from)) - 1.0;
    let [head, mouth] = [old.0[0], old.0[old.0.len() - 1]].map(|end| {
        let cell = (end.xy() / DVec2::from(grid.cell)).clamp(DVec2::ZERO, last_cell).as_uvec2();
        (end, (cell.y * grid.size[0] + cell.x) as usize)
    });
    let distances: Vec<_> = cells.iter().map(|cell| -cell.nearness).collect();
    let lattice = Lattice { size: grid.size, wraps: [false; 2], has_diagonals: true };
    let mut receivers = vec![0; cells.len()];
    for [cell, receiver] in lattice.priority_flood(&distances, std::iter::once(mouth.1)) {
        receivers[cell as usize] = receiver as usize;
    }
    let between = std::iter::successors(Some(receivers[head.1]), |cell| Some(receivers[*cell]))
        .take_while(|cell| *cell != mouth.1);
    let centres = between.map(|cell| grid.centre([cell as u32 % grid.size[0], cell as u32 / grid.size[0]]).into());
    Centreline::through([head.0.xy()].into_iter().chain(centres).chain([mouth.0.xy()]), width, 0.5)
}

impl Solver {
    fn migrate(&mut self, state: &State) {
        let Self { settings, rivers: Rivers { lines, valley }, erodibility } = self;
        let width = settings.width_on(state.grid());
        let amount = settings.migration * state.geological_clock.step_years();
        let passes = (amount / Migration::MAX_AMOUNT - 1e-9).ceil();
        let mobility = |point: DVec3| {
            valley.mobility(point, width, settings.relative_depth * width) * valley.sample(erodibility, point.xy())
        };
        for (line, index) in lines.iter_mut().zip(0..) {
            // Bends travel downstream, so without a disturbance at its head the river would straighten from there.
            let phase = Random::new(Random::child(state.config.environment.site.seed, index)).fraction();
            let swing =
                std::f64::consts::TAU * (settings.migration * state.geological_clock.years() / INFLOW_PERIOD + phase);
            let step = Migration {
                width,
                relative_depth: settings.relative_depth,
                amount: amount / passes,
                inflow_curvature: 0.5 * (swing.sin() + 0.6 * (0.618 * swing).sin()),
                mobility: &mobility,
            };
            (0..passes as u32).for_each(|_| line.migrate(&step));
            valley.grade(line, settings.relative_depth * width);
        }
    }

    fn constants(&self, state: &State) -> MeanderStep {
        let (settings, clock) = (&self.settings, &state.geological_clock);
        let width = settings.width_on(state.grid());
        MeanderStep {
            width: width as f32,
            depth: (settings.relative_depth * width) as f32,
            years: clock.step_years() as f32,
            silting: (1.0 - (-clock.step_years() / settings.silting_time).exp()) as f32,
            scroll_rate: (settings.migration / SCROLL_PERIOD) as f32,
            scroll_phase: (settings.migration / SCROLL_PERIOD * clock.years() % 4096.0) as f32,
            sea_level: state.config.environment.sea_level.unwrap_or(-1e9) as f32,
            seed: state.config.environment.site.seed,
        }
    }
}
