//! Wildfire: a front that crosses each cell at a rate set by its fuel, its moisture, the slope and the wind
//! (Rothermel 1972), in the shape of an ellipse (Anderson 1983).
//!
//! ```text
//! R(θ) = R₀ · f · (1 + |p|) · (1 − e) / (1 − e cos θ),   e = √(1 − 1/L²)
//! linear:     p = k_w · wind + k_s · ∇z,             L = min(1 + 0.13 |p|, 2.2)
//! rothermel:  p = k_w · U^B · ŵ + k_s · |∇z| · ∇z,   L = min(0.936 e^(0.2566 V) + 0.461 e^(−0.1548 V) − 0.397, 8)
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `R`, `R₀` | rate of spread, and its value in dry fuel on level ground with no wind | m/s |
//! | `p`, `θ` | the combined wind and slope factor, and the angle from it | 1, rad |
//! | `f` | flammability, from the fuel load and the moisture | 0 to 1 |
//! | `L`, `e` | the length-to-breadth ratio of the front, and its eccentricity | 1 |
//! | `U`, `ŵ`, `V` | the midflame wind, its direction, and the wind that alone would give `p` | m/s, 1, m/s |
//!
//! The kernel runs once in each coupling interval, which is a run of several water steps, and the front advances by at
//! most one cell in each. There is no spotting or crown fire, and `R₀` is given, not derived. docs/fire.md is its
//! manual.

mod settings;

use std::time::Duration;

use glam::{DVec2, Vec2};

pub(crate) use settings::FireSettings;
use settings::Law;

use crate::error::Result;
use crate::fields::{Burn, CellField, Inputs, Lava, PlantCover};
use crate::gpu::{Bindings, Buffer, Commands, Pending, shader_struct};
use crate::raster::cells;
use crate::system::{
    ArchiveReader, ArchiveWriter, Cadence, Config, Declaration, LayerSpec, Pacing, PendingState, Rainfall, SavedState,
    Setup, Stage, State, StepLimit, System,
};

/// The most runs of the kernel that `fire.head_start` may take.
const MAX_HEAD_START_RUNS: f32 = 4000.0;
/// The key of `Fire::ignited_until` in a saved world's manifest. The saved format fixes the name.
const SAVED_TIME: &str = "summary.almanac.lit";

shader_struct!("fire/fuel", FireUniform);
shader_struct!("fire/ignite", IgnitionDisc);

/// The system for `[fire]`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fire {
    /// The simulated time up to which ignitions and lightning have been applied. It follows the clock even while fire
    /// is off, so that turning fire on does not light those of the past.
    ignited_until: Option<f64>,
}

impl System for Fire {
    fn stage(&self) -> Stage {
        Stage::Disturbance
    }

    fn declare(&self, config: &Config) -> Declaration {
        let is_on = config.active::<FireSettings>().is_some();
        Declaration {
            fields: vec![Burn::needed_if(is_on), PlantCover::needed_if(is_on)],
            cadence: Cadence::CouplingInterval.when(is_on),
            private_bytes_per_cell: 0,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = state.config.active::<FireSettings>();
        for (index, ignition) in settings.iter().flat_map(|fire| &fire.ignitions).enumerate() {
            state.grid().cell_at(ignition.at, &format!("fire.ignitions.{index}.at"))?;
        }
        state.revision.fields += u64::from(settings != setup.previously_active());
        *self = setup.saved().copied().unwrap_or(*self);
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        Vec::from_iter(state.fields.has::<Burn>().then(|| LayerSpec::of_field("burn", |cell: &Burn| cell.scar)))
    }

    /// Lets the fires that were lit at time 0 burn for `fire.head_start` seconds, or for `MAX_HEAD_START_RUNS` runs of
    /// the kernel if that is less.
    fn spin_up(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<FireSettings>().cloned() else { return Ok(()) };
        warn_of_failed_ignitions(state, &settings, &mut setup.inputs)?;
        let seconds = settings.head_start as f32;
        let mut uniform = FireUniform { time_lapse: 1.0, ..FireUniform::new(state, &settings) };
        let max_dt = uniform.cell_crossing_time(state);
        let runs = (seconds / max_dt).ceil().min(MAX_HEAD_START_RUNS);
        uniform.head_start_dt = (seconds / runs).min(max_dt);
        (0..runs as u32).try_for_each(|_| {
            let mut commands = Commands::new(&state.gpu);
            commands.run("fire/spread", state.grid().size, &uniform.bind(state));
            commands.submit().and_then(|()| state.gpu.wait())
        })
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let interval = FireUniform::if_on(state).map_or(f32::MAX, |uniform| uniform.cell_crossing_time(state));
        StepLimit { interval, ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        if let Some(uniform) = FireUniform::if_on(state) {
            commands.run("fire/spread", state.grid().size, &uniform.bind(state));
        }
        Ok(())
    }

    fn next_event(&self, state: &State) -> Option<Duration> {
        let ignitions = state.config.active::<FireSettings>()?.ignitions.iter().map(|ignition| ignition.time);
        let lightning = &state.config.environment.lightning;
        let strike = self.ignited_until.and_then(|after| lightning.next_time(state.grid(), after));
        let times = ignitions.filter(|time| Some(*time) > self.ignited_until).chain(strike);
        times.filter_map(|time| Duration::try_from_secs_f64(time).ok()).min()
    }

    /// Applies the scene's ignitions and the lightning strikes that have fallen due since the last call.
    fn run_due_events(&mut self, state: &mut State, _: Pacing) -> Result<bool> {
        let now = state.clock.seconds();
        let after = self.ignited_until.replace(now);
        let Some(settings) = state.config.active::<FireSettings>() else { return Ok(false) };
        let due = settings.ignitions.iter().filter(|ignition| Some(ignition.time) > after && ignition.time <= now);
        let deliberate = due.map(|ignition| IgnitionDisc {
            centre: state.grid().to_metres(ignition.at).map(|metres| metres as f32),
            radius: ignition.radius as f32,
            min_cloud_cover: 0.0,
        });
        let strikes = state.config.environment.lightning.strikes(state.grid(), after.unwrap_or(-1.0), now);
        let struck = strikes.iter().map(|strike| IgnitionDisc {
            centre: strike.metres,
            radius: 0.0,
            min_cloud_cover: strike.min_cloud_cover,
        });
        let discs: Vec<_> = deliberate.chain(struck).collect();
        discs.into_iter().try_for_each(|disc| ignite(state, disc))?;
        Ok(false)
    }

    fn save(&self, _: &State) -> Option<PendingState> {
        Some(Pending::ready(*self).boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        Ok(Some(Box::new(Self { ignited_until: archive.value(SAVED_TIME)? })))
    }
}

impl SavedState for Fire {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value(SAVED_TIME, self.ignited_until)
    }
}

/// Ignites every cell in a disc that can burn. It does nothing in a world with no `[fire]`.
pub(crate) fn ignite(state: &mut State, disc: IgnitionDisc) -> Result<()> {
    let Some(uniform) = FireUniform::if_on(state) else { return Ok(()) };
    let bindings = uniform.bind(state).buffer("disc", &Buffer::structs(&state.gpu, "disc", &[disc]));
    let mut commands = Commands::new(&state.gpu);
    commands.run("fire/ignite", state.grid().size, &bindings);
    state.revision.fields += 1;
    commands.submit()
}

impl FireUniform {
    /// The fire's settings and the present weather, in the kernels' units.
    fn new(state: &State, settings: &FireSettings) -> Self {
        let environment = &state.config.environment;
        let linear = Self {
            rainfall: state.precipitation.rainfall(),
            wind_factor: (environment.site.wind * settings.wind as f32).into(),
            base_rate: settings.speed as f32,
            slope_factor: settings.slope as f32,
            time_lapse: settings.time_lapse as f32,
            recovery_rate: (environment.vegetation_years_per_hour / 3600.0 / settings.recovery) as f32,
            extinction_moisture: settings.too_moist as f32,
            soil_capacity: environment.soil_capacity,
            head_start_dt: 0.0,
            ..Default::default()
        };
        if settings.law == Law::Linear {
            return linear;
        }
        let [coefficient, exponent] = settings.wind_law();
        let midflame = f64::from(environment.site.wind.length()) * settings.midflame_wind;
        Self {
            wind_factor: (environment.site.wind.normalize_or_zero() * (coefficient * midflame.powf(exponent)) as f32)
                .into(),
            slope_factor: settings.slope_coefficient() as f32,
            wind_coefficient: coefficient as f32,
            wind_exponent: exponent as f32,
            ..linear
        }
    }

    /// The uniform for the world's `[fire]`, if that is on.
    fn if_on(state: &State) -> Option<Self> {
        Some(Self::new(state, state.config.active()?))
    }

    /// The simulated seconds in which a front that runs with the wind up a slope of 1 in 2 crosses one cell.
    fn cell_crossing_time(&self, state: &State) -> f32 {
        // The tip of a long ellipse advances along a diagonal in two moves, so it needs more of them.
        let (slope_term, moves) = if self.is_rothermel() { (0.25, 1.5) } else { (0.5, 1.0) };
        let factor = moves * (1.0 + Vec2::from(self.wind_factor).length() + slope_term * self.slope_factor);
        state.grid().shorter_side() as f32 / (self.base_rate * self.time_lapse * factor)
    }

    fn is_rothermel(&self) -> bool {
        self.wind_exponent > 0.0
    }

    /// Binds everything for a kernel that rewrites the burn field, and swaps that field's buffers.
    fn bind(&self, state: &mut State) -> Bindings {
        let bindings = state
            .bindings()
            .constants("fire", self)
            .flag("HAS_LAVA", state.fields.has::<Lava>())
            .flag("IS_ROTHERMEL", self.is_rothermel());
        state.fields.advance::<Burn>(bindings)
    }
}

/// Warns of each ignition at time 0 that left no cell burning near it.
fn warn_of_failed_ignitions(state: &State, settings: &FireSettings, inputs: &mut Inputs) -> Result<()> {
    if settings.ignitions.iter().all(|ignition| ignition.time > 0.0) {
        return Ok(());
    }
    let grid = state.grid();
    let burning = cells(grid.size).zip(state.fields.read::<Burn>()?).filter(|(_, burn)| burn.scar > 0.0);
    let burning: Vec<_> = burning.map(|(cell, _)| DVec2::from(grid.centre(cell))).collect();
    for (index, ignition) in settings.ignitions.iter().enumerate().filter(|(_, ignition)| ignition.time == 0.0) {
        let centre = grid.to_metres(ignition.at).into();
        let radius = ignition.radius + grid.cell[0] + grid.cell[1];
        if !burning.iter().any(|place| place.distance(centre) <= radius) {
            let cause = "nothing caught; the ground there is bare, too moist, or under water, snow or rain";
            inputs.warn(&format!("fire.ignitions.{index}"), cause);
        }
    }
    Ok(())
}
