//! Landscape evolution, stepped through geological time on the ground that the water uses.
//!
//! ```text
//! dz/dt = U − K·A^m·S + G·Qs/A + D·∇²z − L
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `z`, `U` | the height, and the uplift | m, m/yr |
//! | `K`, `m` | the erodibility, and the area exponent | m^(1−2m)/yr, 1 |
//! | `A`, `S` | the drainage area weighted by rain, and the slope downstream | m², 1 |
//! | `G`, `Qs` | the coefficient of deposition, and the sediment from upstream (Yuan et al. 2019) | 1, m³/yr |
//! | `D` | the hillslope diffusivity | m²/yr |
//! | `L` | landslides from slopes near the talus angle, whose rock joins `Qs` | m/yr |
//!
//! A step fills the depressions along the last step's rivers, chooses receivers on that surface, accumulates the flow,
//! solves the incision implicitly (Braun and Willett 2013), routes the sediment, and diffuses. Nothing is read back.
//! The slope exponent is fixed at 1, and there is no isostasy or horizontal motion. docs/evolution.md is its manual.

mod drainage;
mod forcing;
mod settings;
mod solver;

pub(crate) use settings::{EvolutionSettings, Fault};

use crate::error::{Error, Result};
use crate::fields::{BalanceCounters, CellField, Geology, Ground, Receiver, RockColumn, field};
use crate::gpu::Commands;
use crate::raster::Raster;
use crate::system::{Cadence, Config, Declaration, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System};
use crate::terrain::Terrain;
use forcing::Forcing;
use solver::{Solver, Workspace};

/// With more cells, flow accumulation would have under four counts for each.
const MAX_CELLS: usize = 8192 * 8192;
/// As in `shaders/evolution/model.wgsl`, in metres.
const MAX_ELEVATION: f32 = 3e4;

field! {
    /// The ground when the evolution began, which `evolution.follow` shapes the uplift by.
    struct InitialRelief {
        /// From 0 at the lowest ground to 1 at the highest.
        fraction,
    }
    name: "initial_relief",
    ghost_cells: false,
    buffering: Single,
    persistence: Saved,
    stores: Nothing,
}

/// The system for `[evolution]`.
#[derive(Default)]
pub(crate) struct Evolution {
    /// `None` while it is off.
    solver: Option<Solver>,
}

impl System for Evolution {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<EvolutionSettings>();
        let is_on = settings.is_some();
        Declaration {
            fields: vec![Receiver::needed_if(is_on), RockColumn::needed_if(is_on), InitialRelief::needed_if(is_on)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: settings
                .map_or(0, |own| Workspace::bytes_per_cell() + Forcing::bytes_per_cell(own)),
            buffer_bytes_per_cell: if is_on { 4 } else { 0 },
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<EvolutionSettings>().cloned() else {
            self.solver = None;
            return Ok(());
        };
        let previous = setup.previously_active::<EvolutionSettings>();
        if setup.occasion == Occasion::Change && previous == Some(&settings) {
            return Ok(());
        }
        check_terrain(&state.terrain)?;
        let forcing = Forcing::new(&state.gpu, state.grid(), &settings, &mut setup.inputs)?;
        let structure = forcing::bind_structure(&state.gpu, state.grid(), &settings)?;
        if setup.is_new::<InitialRelief>() {
            record_initial_relief(state)?;
        }
        if previous.is_none_or(|old| !old.has_outlets_of(&settings)) {
            start_drainage(state, &settings, previous.is_some_and(|old| old.edges == settings.edges))?;
        }
        let has_new_sea = previous.and_then(|old| old.sea_level) != settings.sea_level;
        let workspace =
            self.solver.take().map_or_else(|| Workspace::new(&state.gpu, state.grid()), |old| old.workspace);
        let solver = self.solver.insert(Solver { settings, forcing, workspace });
        let mut commands = Commands::new(&state.gpu);
        commands.run("evolution/structure", state.grid().size, &solver.bindings(state, 0.0).and(&structure));
        if has_new_sea {
            self.after_geological_steps(&mut commands, state);
        }
        commands.submit()?;
        // A new world's water is part of its starting storage, and so has not been added.
        if setup.occasion == Occasion::Start {
            state.fields.balance = BalanceCounters::new(&state.gpu);
        }
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layers = [
            LayerSpec::of_field("uplift", |cell: &RockColumn| cell.uplift),
            LayerSpec::of_field("erosion_rate", |cell: &RockColumn| 1e3 * cell.erosion_rate),
        ];
        layers.into_iter().filter(|_| state.fields.has::<RockColumn>()).collect()
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let years = self.solver.as_ref().map_or(f64::MAX, |solver| solver.step_years(state.grid()));
        StepLimit { geological_step: years, ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let years = state.geological_clock.step_years();
        self.solver.iter_mut().for_each(|solver| solver.record_step(commands, state, years));
        Ok(())
    }

    fn after_geological_steps(&mut self, commands: &mut Commands, state: &mut State) {
        let Some(solver) = &mut self.solver else { return };
        state.fields.set_allocated(&Geology::SPEC, true);
        solver.record_water(commands, state);
        state.geological_clock.is_water_routed = true;
        state.revision.fields += 1;
    }
}

impl Evolution {
    /// The factor by which an `evolution.follow` multiplies each cell's uplift. The system must be on.
    pub fn uplift_shares(state: &State, follow: f64) -> Result<Vec<f32>> {
        let share = |cell: &InitialRelief| 1.0 - follow as f32 * (1.0 - cell.fraction);
        Ok(state.fields.read()?.iter().map(share).collect())
    }

    /// Finds the rivers afresh, for ground that has been replaced. The steps would take long to repair them.
    pub fn find_rivers(state: &State) -> Result<()> {
        state.config.active().map_or(Ok(()), |settings| start_drainage(state, settings, false))
    }
}

fn check_terrain(terrain: &Terrain) -> Result<()> {
    let is_too_high = terrain.height_range.iter().any(|height| height.abs() > MAX_ELEVATION);
    if is_too_high || terrain.grid.cell_count() > MAX_CELLS {
        return Err(Error::at_key("evolution", "it takes at most 8192 × 8192 cells, with heights within ±30 km"));
    }
    Ok(())
}

/// Reads the present heights back, and returns them with a raster of them that has no data at walls.
fn read_heights(state: &State) -> Result<(Vec<f32>, Raster)> {
    let heights: Vec<_> = state.fields.read::<Ground>()?.iter().map(Ground::height).collect();
    let with_walls = heights.iter().zip(&state.terrain.heights.values);
    let with_walls = state.grid().raster(with_walls.map(|(now, old)| if old.is_nan() { *old } else { *now }).collect());
    Ok((heights, with_walls))
}

/// Finds the outlets and the rivers of the present ground. If it `has_rivers` to the same outlets, those are kept.
fn start_drainage(state: &State, settings: &EvolutionSettings, has_rivers: bool) -> Result<()> {
    let (heights, with_walls) = read_heights(state)?;
    let is_outlet = drainage::outlets(state.grid(), settings, state.config.environment.sea_level, &with_walls)?;
    let ends_here = |cell: &Receiver| cell.direction == Receiver::OUTLET.direction;
    if has_rivers && state.fields.read()?.iter().map(ends_here).eq(is_outlet.iter().copied()) {
        return Ok(());
    }
    state.fields.write(&drainage::receivers(state.grid(), settings, &heights, &is_outlet))
}

fn record_initial_relief(state: &State) -> Result<()> {
    let (heights, with_walls) = read_heights(state)?;
    let [low, high] = with_walls.statistics().map_or([0.0; 2], |statistics| [statistics.min, statistics.max]);
    let relief =
        |height: &f32| InitialRelief { fraction: if high > low { (height - low) / (high - low) } else { 1.0 } };
    state.fields.write(&heights.iter().map(relief).collect::<Vec<_>>())
}
