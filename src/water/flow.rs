//! The system that steps the shallow-water equations.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::active_cells::ActiveCells;
use super::discharge::{CULVERT_FILE, DISCHARGE_FILE, DischargeTable};
use super::forcing::{Forcing, Roughness};
use super::solver::{self, Solver};
use super::structures::Structures;
use super::{GRAVITY, WaterSettings, initial, layers, water_settings};
use crate::error::Result;
use crate::fields::{
    CellField, Grid, Ice, Inputs, MeanDepth, Peaks, Receiver, Sediment, Snowpack, SoilWater, SurfaceWater, field,
};
use crate::gpu::{Commands, Pending, shader_struct};
use crate::system::{
    ArchiveReader, CFL, Cadence, Config, Declaration, EROSION_STEPS, LayerSpec, Occasion, PendingState, SavedState,
    Setup, Stage, State, StepLimit, System,
};

/// A dry map steps as if its water were this fraction of a cell's side deep.
const DRY_DEPTH_FRACTION: f64 = 0.01;
/// The steps between updates of the maximum depth. A crest moves two cells at most in that time.
const MAX_DEPTH_STEPS: u64 = 4;
/// The mean depth is updated once in this many erosion intervals, each of `EROSION_STEPS` steps.
const AVERAGE_INTERVALS: u64 = 4;

field! {
    /// The greatest depth that the water has had, as of the last update.
    struct MaxDepth {
        /// The depth in metres.
        depth,
    }
    name: "water_max",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

shader_struct!("water/average", Averaging);
shader_struct!("water/follow_bed", Sea);

/// The surface water system. With no `[water]` it still holds dry fields, and still bounds the time step.
#[derive(Default)]
pub(crate) struct Flow {
    /// `None` only until it is first configured.
    solver: Option<Solver>,
    structures: Arc<Structures>,
    discharges: DischargeTable,
}

impl System for Flow {
    fn stage(&self) -> Stage {
        Stage::Flow
    }

    fn declare(&self, config: &Config) -> Declaration {
        let water = config.active::<WaterSettings>();
        Declaration {
            fields: vec![
                SurfaceWater::needed_if(true),
                Sediment::needed_if(true),
                MaxDepth::needed_if(true),
                MeanDepth::needed_if(true),
                Roughness::needed_if(water.is_some_and(|water| water.manning.varies())),
                Peaks::needed_if(water.is_some_and(|water| water.maps || config.environment.shows_peaks)),
            ],
            cadence: Cadence::Steps(1),
            private_bytes_per_cell: Forcing::BYTES_PER_CELL + ActiveCells::BYTES_PER_CELL,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = water_settings(&state.config);
        let previous = setup.previous.map(water_settings);
        let has_changed = previous.as_ref() != Some(&settings) || setup.is_new::<Peaks>();
        let has_lost_ice =
            self.solver.as_ref().is_some_and(|solver| solver.forcing.has_meltwater && !state.fields.has::<Ice>());
        if setup.occasion == Occasion::Change && !has_changed && !has_lost_ice {
            return Ok(());
        }
        if setup.occasion == Occasion::Start {
            initial::fill_water(state, &settings, &mut setup.inputs)?;
        }
        match &mut self.solver {
            Some(solver)
                if !has_lost_ice && solver::dependencies(&settings) == solver::dependencies(&solver.settings) =>
            {
                solver.settings = settings.clone();
            }
            _ => self.rebuild(state, settings.clone(), &mut setup.inputs)?,
        }
        if settings.enabled {
            self.discharges = setup.saved().unwrap_or(&self.discharges).clone();
            self.continue_or_restart_discharges(state, &settings, previous.as_ref())?;
        }
        let Some(solver) = &mut self.solver else { return Ok(()) };
        state.fields.wraps = settings.edges.wraps();
        solver.active_cells.wake_all();

        let mut commands = Commands::new(&state.gpu);
        solver.forcing.update_inflow(&mut commands, &state.clock);
        if setup.occasion == Occasion::Start && settings.flowing {
            commands.flush()?;
            solver.start_with_steady_flow(state, &mut setup.inputs)?;
        }
        if setup.occasion == Occasion::Start && settings.velocity != WaterSettings::default().velocity {
            // The faces of the edges keep a velocity only once a step has set their ghost cells.
            solver.zero_length_step(&mut commands, state);
            commands.flush()?;
            initial::set_velocity(state, &settings, &mut setup.inputs)?;
            solver.active_cells.wake_all();
        }
        // A world that resumes unchanged must not measure its waves again, or it would differ from one that never
        // stopped.
        if setup.occasion == Occasion::Start {
            solver.zero_length_step(&mut commands, state);
        } else if has_changed {
            state.clock.is_wave_speed_stale = true;
        }
        state.revision.fields += 1;
        commands.submit()
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        layers::all(state)
    }

    /// The limit for water that has yet to arrive. The GPU applies the CFL condition to the water that is on the map.
    fn step_limit(&self, state: &State) -> StepLimit {
        let Some(Solver { forcing, imposed, .. }) = &self.solver else { return StepLimit::NONE };
        // Steps must suit the deepest stage at any edge before it arrives, or one could pass over a whole surge.
        let dry_step = dry_step(state.grid(), forcing.peak_edge_depth.max(imposed.peak_edge_depth));
        // The wave on the depth that one step's own inflow adds must also meet the CFL condition.
        let max_travel = CFL * state.grid().shorter_side();
        let peak_rate = forcing.peak_inflow.max(imposed.peak_inflow) + state.precipitation.peak_rate();
        let filling_step = (max_travel * max_travel / (GRAVITY * peak_rate)).cbrt();
        StepLimit { stable_step: dry_step.min(filling_step), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let Some(solver) = &mut self.solver else { return Ok(()) };
        if solver.forcing.varies_with_time {
            solver.forcing.update_inflow(commands, &state.clock);
        }
        let step = state.clock.steps();
        solver.record_step(commands, state, step.is_multiple_of(MAX_DEPTH_STEPS));
        if step.is_multiple_of(AVERAGE_INTERVALS * EROSION_STEPS) {
            // The kernel advances the mean by one erosion interval, so a shorter time constant makes up for the
            // intervals that are skipped.
            let averaging = Averaging { memory: (solver.settings.memory / AVERAGE_INTERVALS as f64) as f32 };
            commands.run("water/average", state.grid().size, &state.bindings().constants("averaging", &averaging));
            if state.fields.has::<Peaks>() {
                commands.run("water/copy_peak_depth", state.grid().size, &state.bindings());
            }
        }
        Ok(())
    }

    fn before_steps(&mut self, commands: &mut Commands, state: &mut State) {
        if let Some(solver) = &mut self.solver
            && std::mem::take(&mut state.clock.is_wave_speed_stale)
        {
            solver.zero_length_step(commands, state);
        }
    }

    fn after_geological_steps(&mut self, commands: &mut Commands, state: &mut State) {
        // Where rivers are routed, the system that routes them draws the water.
        if state.fields.has::<Receiver>() {
            return;
        }
        let level = state.config.environment.sea_level.map_or(f32::MIN, |level| level as f32);
        let bindings = state.fields.bindings().constants("sea", &Sea { level, ..Default::default() });
        commands.run("water/follow_bed", state.grid().padded_size(), &state.fields.advance::<SurfaceWater>(bindings));
        state.geological_clock.is_water_routed = state.geological_clock.steps() > 0;
    }

    /// The edges and the structures depend on the ground along them, and the meltwater on the ice.
    fn adopt_terrain(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        self.rebuild(state, water_settings(&state.config), inputs)?;
        let mut commands = Commands::new(&state.gpu);
        self.solver.iter().for_each(|solver| solver.forcing.update_inflow(&mut commands, &state.clock));
        commands.submit()
    }

    /// Keeps the sea and the lakes, which are still, and replaces the rivers with the steady flow.
    fn resume_hydraulics(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        let Some(solver) = self.solver.as_ref().filter(|solver| solver.settings.enabled) else { return Ok(()) };
        let before = state.storage_totals()?;
        let mut texels = state.fields.read::<SurfaceWater>()?;
        for texel in texels.iter_mut().filter(|texel| [texel.east_velocity, texel.south_velocity] != [0.0; 2]) {
            *texel = SurfaceWater { ground: texel.ground, ..Default::default() };
        }
        state.fields.write(&texels)?;
        let still = SurfaceWater::cells(state.grid(), bytemuck::cast_slice(&texels));
        let depths: Vec<_> = still.map(|cell| cell.depth).collect();
        state.fields.write::<MaxDepth>(bytemuck::cast_slice(&depths))?;
        state.fields.write::<MeanDepth>(bytemuck::cast_slice(&depths))?;
        if state.fields.has::<Peaks>() {
            state.fields.write(&vec![Peaks::default(); depths.len()])?;
        }
        // That there is no steady flow is worth a warning only to a scene that asks to start with one.
        solver.start_with_steady_flow(state, &mut Inputs { warnings: &mut Vec::new(), ..inputs.reborrow() })?;
        state.record_storage_change(before)
    }

    /// The whole map is measured again only before the next step, so a dab on a paused world costs only its own cells.
    fn after_edit(&mut self, _: &mut Commands, state: &mut State) {
        self.solver.iter_mut().for_each(|solver| solver.active_cells.wake_all());
        state.clock.is_wave_speed_stale = true;
    }

    fn request_readback(&mut self, state: &State, steps: RangeInclusive<u64>) {
        if let Some(solver) = self.solver.as_mut().filter(|solver| solver.settings.enabled) {
            solver.meters.request_readback(&state.gpu, steps);
        }
    }

    fn collect_readback(&mut self) -> Result<()> {
        self.solver.iter_mut().try_for_each(|solver| solver.meters.collect(&mut self.discharges))
    }

    fn save(&self, state: &State) -> Option<PendingState> {
        state.config.environment.has_surface_water.then(|| self.download_discharges().boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        Ok(DischargeTable::load(archive)?.map(|table| Box::new(table) as _))
    }

    /// A run adds `discharge.csv` unasked where it can, so that is among these only if the scene has sections.
    fn output_files(&self, _: &State) -> Vec<&'static str> {
        let files = [(DISCHARGE_FILE, self.structures.sections.len()), (CULVERT_FILE, self.structures.culverts.len())];
        files.into_iter().filter(|(_, count)| *count > 0).map(|(name, _)| name).collect()
    }

    fn write_outputs(&self, state: &State, folder: &Path) -> Result<()> {
        self.output_files(state)
            .into_iter()
            .try_for_each(|name| self.download_discharges().wait(&state.gpu)?.write_csv(folder, name))
    }

    fn miniature(&self, tiny: &State) -> Result<Option<Box<dyn System>>> {
        let Some(original) = &self.solver else { return Ok(None) };
        let (mut assets, mut warnings) = Default::default();
        let mut solver =
            Solver::new(tiny, WaterSettings::default(), &mut Inputs::new(&mut assets, &mut warnings, false))?;
        solver.active_cells.match_variant(&tiny.gpu, &original.active_cells);
        solver.has_imposed_faces = original.has_imposed_faces;
        Ok(Some(Box::new(Self { solver: Some(solver), ..Self::default() })))
    }
}

impl Flow {
    /// A copy that shares the structures and the record so far, and takes no steps.
    pub fn record_only(&self) -> Self {
        Self { solver: None, structures: Arc::clone(&self.structures), discharges: self.discharges.clone() }
    }

    pub fn structures(&self) -> &Arc<Structures> {
        &self.structures
    }

    /// The discharges as far as they have been read back. It never waits.
    pub fn discharges(&self) -> &DischargeTable {
        &self.discharges
    }

    /// The discharges up to the last submitted step.
    pub fn download_discharges(&self) -> Pending<DischargeTable> {
        let table = self.discharges.clone();
        match &self.solver {
            Some(solver) => solver.meters.completed(table),
            None => Pending::ready(table),
        }
    }

    /// Replaces the solver, once the record has all that the old one logged.
    fn rebuild(&mut self, state: &State, settings: WaterSettings, inputs: &mut Inputs) -> Result<()> {
        let solver = Solver::new(state, settings, inputs)?;
        self.discharges = self.download_discharges().wait(&state.gpu)?;
        self.structures = Arc::clone(&solver.structures);
        self.solver = Some(solver);
        Ok(())
    }

    /// Starts the record again if its columns, their lines or its interval differ from those under `previous`.
    fn continue_or_restart_discharges(
        &mut self,
        state: &mut State,
        settings: &WaterSettings,
        previous: Option<&WaterSettings>,
    ) -> Result<()> {
        let lines = |settings: &WaterSettings| {
            let sections = settings.sections.iter().map(|section| (section.line.clone(), section.file.clone()));
            (sections.collect::<Vec<_>>(), settings.gauge_interval)
        };
        let sections = self.structures.sections.iter().map(|section| section.name.clone()).collect();
        let culverts = self.structures.culverts.iter().map(|culvert| culvert.settings.name.clone()).collect();
        state.clock.wait_for_seconds()?;
        self.collect_readback()?;
        let fresh = DischargeTable::new(sections, culverts, settings.gauge_interval, state.clock.time());
        if !self.discharges.can_continue_as(&fresh) || previous.map(lines) != Some(lines(settings)) {
            self.discharges = fresh;
        }
        Ok(())
    }

    /// The fraction of the blocks of cells that the last step skipped.
    #[cfg(test)]
    pub fn fraction_inactive(&self, state: &State) -> f64 {
        self.solver.as_ref().unwrap().active_cells.fraction_inactive(&state.gpu)
    }
}

/// The longest step in seconds on a dry map, beside an edge that will hold this depth in metres.
pub(super) fn dry_step(grid: &Grid, edge_depth: f64) -> f64 {
    CFL * grid.shorter_side() / (GRAVITY * (DRY_DEPTH_FRACTION * grid.shorter_side()).max(edge_depth)).sqrt()
}

/// Whether the water step adds the scene's rain itself. Where there is snow or soil, the weather passes it through
/// them.
pub(super) fn takes_rain_directly(state: &State) -> bool {
    !state.fields.has::<Snowpack>() && !state.fields.has::<SoilWater>()
}

/// The rain that the water step adds itself in m/s, before it is multiplied by its pattern and the storm.
pub(super) fn direct_rain(state: &State) -> f32 {
    state.precipitation.steady_rate() * f32::from(takes_rain_directly(state))
}
