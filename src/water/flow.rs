//! The system that steps the shallow-water equations.

use super::active_cells::{ActiveCells, StepKind};
use super::forcing::{self, Forcing, Roughness};
use super::{ErosionSettings, GRAVITY, WaterSettings, initial, steady, water_settings};
use crate::error::Result;
use crate::fields::{CellField, Ice, Inputs, MeanDepth, Receiver, Sediment, Snowpack, SoilWater, SurfaceWater, field};
use crate::gpu::{Commands, shader_struct};
use crate::system::{
    CFL, Cadence, Config, Declaration, EROSION_STEPS, LayerData, LayerSpec, Occasion, Setup, Stage, State, StepLimit,
    System,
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
}

struct Solver {
    settings: WaterSettings,
    forcing: Forcing,
    active_cells: ActiveCells,
}

impl System for Flow {
    fn stage(&self) -> Stage {
        Stage::Flow
    }

    fn declare(&self, config: &Config) -> Declaration {
        Declaration {
            fields: vec![
                SurfaceWater::needed_if(true),
                Sediment::needed_if(true),
                MaxDepth::needed_if(true),
                MeanDepth::needed_if(true),
                Roughness::needed_if(water_settings(config).manning.varies()),
            ],
            cadence: Cadence::Steps(1),
            private_bytes_per_cell: Forcing::BYTES_PER_CELL + ActiveCells::BYTES_PER_CELL,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = water_settings(&state.config);
        let has_changed = setup.previous.is_none_or(|previous| water_settings(previous) != settings);
        let has_lost_ice =
            self.solver.as_ref().is_some_and(|solver| solver.forcing.has_meltwater && !state.fields.has::<Ice>());
        if setup.occasion == Occasion::Change && !has_changed && !has_lost_ice {
            return Ok(());
        }
        if setup.occasion == Occasion::Start {
            initial::fill_water(state, &settings, &mut setup.inputs)?;
        }
        let solver = match &mut self.solver {
            Some(solver) => {
                if has_lost_ice || forcing::dependencies(&settings) != forcing::dependencies(&solver.settings) {
                    solver.forcing = Forcing::new(state, &settings, &mut setup.inputs)?;
                }
                solver.settings = settings;
                solver
            }
            None => self.solver.insert(Solver::new(state, settings, &mut setup.inputs)?),
        };
        state.fields.wraps = solver.settings.edges.wraps();
        solver.active_cells.wake_all();

        let mut commands = Commands::new(&state.gpu);
        solver.forcing.update_inflow(&mut commands, &state.clock);
        if setup.occasion == Occasion::Start && solver.settings.flowing {
            std::mem::replace(&mut commands, Commands::new(&state.gpu)).submit()?;
            solver.start_with_steady_flow(state, &mut setup.inputs)?;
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
        let is_on = state.config.active::<WaterSettings>().is_some();
        vec![
            LayerSpec::of_field("water", |cell: &SurfaceWater| cell.depth).output_if(is_on),
            LayerSpec::new("water_max", |state| Ok(max_depth_layer(state))).output_if(is_on),
            velocity_layer("velocity_x", |east, _| east),
            velocity_layer("velocity_y", |_, north| north),
            velocity_layer("speed", f32::hypot),
        ]
    }

    /// The limit for water that has yet to arrive. The GPU applies the CFL condition to the water that is on the map.
    fn step_limit(&self, state: &State) -> StepLimit {
        let Some(Solver { forcing, .. }) = &self.solver else { return StepLimit::NONE };
        let side = state.grid().shorter_side();
        let max_travel = CFL * side;
        // Steps must suit the deepest stage at any edge before it arrives, or one could pass over a whole surge.
        let dry_step = max_travel / (GRAVITY * (DRY_DEPTH_FRACTION * side).max(forcing.peak_edge_depth)).sqrt();
        // The wave on the depth that one step's own inflow adds must also meet the CFL condition.
        // The steady rain is that of `water.rain`, as opposed to rain from clouds.
        let peak_rate = forcing.peak_inflow + state.precipitation.peak_steady_rate();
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

    /// The edges' inflows and outfalls depend on the ground along them, and the meltwater on the ice.
    fn adopt_terrain(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        let Some(solver) = &mut self.solver else { return Ok(()) };
        solver.forcing = Forcing::new(state, &solver.settings, inputs)?;
        let mut commands = Commands::new(&state.gpu);
        solver.forcing.update_inflow(&mut commands, &state.clock);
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
        // That there is no steady flow is worth a warning only to a scene that asks to start with one.
        solver.start_with_steady_flow(state, &mut Inputs { warnings: &mut Vec::new(), ..inputs.reborrow() })?;
        state.record_storage_change(before)
    }

    /// The whole map is measured again only before the next step, so a dab on a paused world costs only its own cells.
    fn after_edit(&mut self, _: &mut Commands, state: &mut State) {
        self.solver.iter_mut().for_each(|solver| solver.active_cells.wake_all());
        state.clock.is_wave_speed_stale = true;
    }

    fn miniature(&self, tiny: &State) -> Result<Option<Box<dyn System>>> {
        let Some(original) = &self.solver else { return Ok(None) };
        let (mut assets, mut warnings) = Default::default();
        let mut solver =
            Solver::new(tiny, WaterSettings::default(), &mut Inputs::new(&mut assets, &mut warnings, false))?;
        solver.active_cells.match_variant(&tiny.gpu, &original.active_cells);
        Ok(Some(Box::new(Self { solver: Some(solver) })))
    }
}

impl Solver {
    fn new(state: &State, settings: WaterSettings, inputs: &mut Inputs) -> Result<Self> {
        let forcing = Forcing::new(state, &settings, inputs)?;
        Ok(Self { settings, forcing, active_cells: ActiveCells::new(&state.gpu, state.grid(), state.water_kernel) })
    }

    /// Fills rivers and lakes to their steady flow under the inflow of time 0, or warns that there is none.
    fn start_with_steady_flow(&self, state: &State, inputs: &mut Inputs) -> Result<()> {
        let cells = self.forcing.read_back(state, &self.settings)?;
        let sea_level = state.config.environment.sea_level;
        let is_sea = |height: &f32| sea_level.is_some_and(|level| f64::from(*height) < level);
        if cells.iter().all(|cell| cell.outlet_level.is_none()) && !state.terrain.heights.values.iter().any(is_sea) {
            inputs
                .warn("water.flowing", "no edge is open and there is no sea, so there is no steady flow to start with");
            return Ok(());
        }
        if cells.iter().all(|cell| cell.rate <= 0.0) {
            inputs.warn("water.flowing", "no rain or source outweighs evaporation, so no rivers run");
        }
        steady::add_steady_flow(&state.fields, &state.terrain.heights, &cells, sea_level)
    }

    /// Records a step with `dt = 0`. It moves no water, but sets the ghost cells and measures the fastest wave, which
    /// the next real step needs after a change from outside.
    fn zero_length_step(&mut self, commands: &mut Commands, state: &mut State) {
        state.clock.tick_zero_length(commands);
        self.record_step(commands, state, false);
    }

    /// Records the step kernel, for the `dt` that the clock has just chosen.
    fn record_step(&mut self, commands: &mut Commands, state: &mut State, updates_max_depth: bool) {
        if !self.settings.enabled {
            return;
        }
        let kind = StepKind {
            carries_sediment: state.config.active::<ErosionSettings>().is_some(),
            // Where there is snow or soil, the weather passes the rain through them instead.
            adds_rain: !state.fields.has::<Snowpack>() && !state.fields.has::<SoilWater>(),
        };
        let is_all_active = self.active_cells.begin_step(&state.fields, kind) || !self.settings.sleep;
        let rain = state.precipitation.steady_rate() * f32::from(kind.adds_rain);
        let bindings = self
            .forcing
            .bind(state.bindings(), &self.settings, rain, is_all_active)
            .flag("HAS_ROUGHNESS_MAP", state.fields.has::<Roughness>())
            .flag("HAS_RAIN_PATTERN", state.precipitation.has_pattern())
            .flag("CARRIES_SEDIMENT", kind.carries_sediment)
            .flag("TRACKS_MAX", updates_max_depth)
            .flag("WRAPS", state.fields.wraps.contains(&true));
        let bindings = state.fields.advance::<SurfaceWater>(bindings);
        let bindings = state.fields.advance_if::<Sediment>(kind.carries_sediment, bindings);
        self.active_cells.record_step(commands, bindings);
    }
}

#[cfg(test)]
impl Flow {
    /// The fraction of the blocks of cells that the last step skipped.
    pub fn fraction_inactive(&self, state: &State) -> f64 {
        self.solver.as_ref().unwrap().active_cells.fraction_inactive(&state.gpu)
    }
}

/// The greatest depth so far. The GPU updates its maximum only every few steps, so the present depth counts too.
fn max_depth_layer(state: &State) -> LayerData {
    let grid = state.grid().clone();
    let textures = [state.fields.texture::<MaxDepth>(), state.fields.texture::<SurfaceWater>()];
    LayerData::on_map(state, textures, move |[maxima, water]| {
        let depths = SurfaceWater::cells(&grid, &water).map(|cell| cell.depth);
        maxima.iter().zip(depths).map(|(max, depth)| max.max(depth)).collect()
    })
}

/// A layer that is a function of the velocity at each cell's centre, in m/s toward the east and the north.
/// That velocity is the mean of the two faces on each axis, and 0 in a dry cell.
fn velocity_layer(name: &'static str, value: fn(f32, f32) -> f32) -> LayerSpec<'static> {
    let prepare = move |state: &State| {
        let size = state.grid().size;
        let wraps = state.fields.wraps;
        Ok(LayerData::on_map(state, [state.fields.texture::<SurfaceWater>()], move |[values]| {
            let texels: &[SurfaceWater] = bytemuck::cast_slice(&values);
            let texel = |x: u32, y: u32| &texels[y as usize * (size[0] as usize + 2) + x as usize];
            // A cell's west and north faces belong to the texel before it: a ghost cell, unless the map wraps.
            let before = |index: u32, axis: usize| if index == 0 && wraps[axis] { size[axis] } else { index };
            let at = |[column, row]: [u32; 2]| {
                let here = texel(column + 1, row + 1);
                let east = 0.5 * (here.east_velocity + texel(before(column, 0), row + 1).east_velocity);
                let south = 0.5 * (here.south_velocity + texel(column + 1, before(row, 1)).south_velocity);
                if here.depth > 0.0 { value(east, 0.0 - south) } else { 0.0 }
            };
            crate::raster::cells(size).map(at).collect()
        }))
    };
    LayerSpec::new(name, prepare).output_if(false)
}
