//! All that one step of the water needs, and the kernels that it records.

use std::sync::Arc;

use super::active_cells::{ActiveCells, StepKind};
use super::flow::{direct_rain, takes_rain_directly};
use super::forcing::{self, Forcing, Roughness};
use super::imposed::ImposedFlows;
use super::infiltration::Method;
use super::meters::Meters;
use super::structures::{self, Structures};
use super::{ErosionSettings, InfiltrationSettings, WaterSettings, steady};
use crate::error::Result;
use crate::fields::{Inputs, Peaks, Sediment, SurfaceWater};
use crate::gpu::Commands;
use crate::system::State;

pub(super) struct Solver {
    pub settings: WaterSettings,
    pub structures: Arc<Structures>,
    pub forcing: Forcing,
    pub imposed: ImposedFlows,
    pub meters: Meters,
    pub active_cells: ActiveCells,
    /// Whether the step looks for imposed faces. A miniature does so with none, to compile its original's kernel.
    pub has_imposed_faces: bool,
}

/// The settings that a solver is built from. A change of any other needs no new one.
pub(super) fn dependencies(settings: &WaterSettings) -> impl PartialEq + '_ {
    (settings.enabled, forcing::dependencies(settings), structures::dependencies(settings))
}

impl Solver {
    pub fn new(state: &State, settings: WaterSettings, inputs: &mut Inputs) -> Result<Self> {
        let structures = Structures::read(state.grid(), &settings, inputs)?;
        let imposed = ImposedFlows::new(state, &settings, &structures, inputs)?;
        Ok(Self {
            meters: Meters::new(state, &structures, &imposed.culverts)?,
            // This writes the roughness, so it comes after all else that can fail.
            forcing: Forcing::new(state, &settings, &imposed.culverts, inputs)?,
            active_cells: ActiveCells::new(&state.gpu, state.grid(), state.water_kernel),
            has_imposed_faces: !imposed.is_empty(),
            structures: structures.into(),
            imposed,
            settings,
        })
    }

    /// Fills rivers and lakes to their steady flow under the inflow of time 0, or warns that there is none.
    pub fn start_with_steady_flow(&self, state: &State, inputs: &mut Inputs) -> Result<()> {
        let mut cells = self.forcing.read_back(state, &self.settings)?;
        self.imposed.add_to(&mut cells, state);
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
        if !self.structures.levees.is_empty() || !self.structures.culverts.is_empty() {
            inputs.warn("water.flowing", "the steady start takes no account of levees and culverts");
        }
        steady::add_steady_flow(&state.fields, &state.bed(), &cells, sea_level)
    }

    /// Records a step with `dt = 0`. It moves no water, but sets the ghost cells and measures the fastest wave, which
    /// the next real step needs after a change from outside.
    pub fn zero_length_step(&mut self, commands: &mut Commands, state: &mut State) {
        state.clock.tick_zero_length(commands);
        self.record_step(commands, state, false);
    }

    /// Records the laws, the meters and the step kernel, for the `dt` that the clock has just chosen.
    pub fn record_step(&mut self, commands: &mut Commands, state: &mut State, updates_max_depth: bool) {
        if !self.settings.enabled {
            return;
        }
        self.imposed.record(commands, state, &self.settings);
        self.meters.record(commands, state, || self.imposed.slots());

        let kind = StepKind {
            carries_sediment: state.config.active::<ErosionSettings>().is_some(),
            adds_rain: takes_rain_directly(state),
            keeps_peaks: state.fields.has::<Peaks>(),
        };
        let is_all_active = self.active_cells.begin_step(&state.fields, kind) || !self.settings.sleep;
        let losses = state.config.active::<InfiltrationSettings>().map(|infiltration| infiltration.method);
        let bindings = self
            .forcing
            .bind(self.meters.bind(state.bindings()), &self.settings, direct_rain(state), is_all_active)
            .flag("HAS_ROUGHNESS_MAP", state.fields.has::<Roughness>())
            .flag("HAS_RAIN_PATTERN", state.precipitation.has_pattern())
            .flag("HAS_STORM", state.config.environment.rain.varies_with_time())
            .flag("HAS_RADAR", state.precipitation.has_radar())
            .flag("HAS_LOSS_RATE", losses == Some(Method::GreenAmpt))
            .flag("HAS_LOSS_FRACTION", losses == Some(Method::CurveNumber))
            .flag("HAS_IMPOSED_FACES", self.has_imposed_faces)
            .flag("CARRIES_SEDIMENT", kind.carries_sediment)
            .flag("TRACKS_MAX", updates_max_depth)
            .flag("WRAPS", state.fields.wraps.contains(&true));
        let bindings = state.fields.advance::<SurfaceWater>(bindings);
        let bindings = state.fields.advance_if::<Sediment>(kind.carries_sediment, bindings);
        let bindings = state.fields.advance_if::<Peaks>(kind.keeps_peaks, bindings);
        self.active_cells.record_step(commands, kind, bindings);
    }
}
