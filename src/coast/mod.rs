//! Coasts: waves cut cliffs and platforms, and the sand drifts into the bays.
//!
//! ```text
//! R = R₀ · E / σ,    E = Σ_rays w(θ) · min(fetch / 10 km, 1) · exp(−∫ dx / L(depth))
//! ```
//!
//! `R` is the retreat in metres a year, `R₀` that of a straight, open coast, and `σ` the rock's strength. The exposure `E`
//! is 1 on such a coast. `w` weights the waves' direction, and shallow water damps them over a length `L`, so a widening
//! platform slows the retreat.
//!
//! A height field has no overhang, so each cell keeps the depth of its notch, and the face above fails to the cliff's
//! angle. Sheltered shores take sand up to the profile of Dean (1977), `depth = 0.1·y^(2/3)`. Waves do not refract,
//! the drift is a diffusion along the surf zone, and there is no tide. docs/landforms.md is its manual.

use crate::error::Result;
use crate::fields::{CellField, Sand, Scratch, field};
use crate::gpu::{Commands, Texture, shader_struct};
use crate::settings::{Field, settings};
use crate::system::{
    Booking, Cadence, Config, Declaration, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System, round_step,
};

/// An open coast retreats by at most this many cells in a step.
const MAX_RETREAT_CELLS: f64 = 0.4;
const DRIFT_PASSES: u32 = 4;

settings! {
    struct CoastSettings {
        /// Off leaves the coast as it is, and keeps these values.
        enabled: bool = true;
        /// How fast a straight cliff that faces the open sea retreats. The sea is at `water.level`, or else at 0.
        retreat: f64 = 0.1 => unit("m/yr").limits(0.0, 1000.0).slider(0.0, 2.0);
        /// The compass direction that most waves come from. By default they come evenly from all.
        waves_from: Option<f64> = None => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0).suggest(&[270.0]);
        /// The rock's resistance, which divides the retreat.
        strength: Field = Field::uniform(1.0) => limits(0.01, 1e6).log_slider(0.1, 100.0);
        /// How much that differs from place to place. Hard rock is left as headlands and stacks.
        variation: f64 = 0.0 => range(0.0, 1.0);
        /// The slope of a cliff's face.
        cliff_angle: f64 = 70.0 => unit("°").limits(10.0, 89.0).slider(30.0, 85.0);
        /// The fraction of the fallen rock that becomes the sand of beaches.
        beaches: f64 = 0.3 => range(0.0, 1.0);
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 200.0 => unit("yr/s").limits(1e-3, 1e9).log_slider(10.0, 1e4);
    }
}

field! {
    /// The state of the shore.
    struct Shore {
        /// How far the waves have cut into the cell, in metres.
        notch,
        /// The running average of the exposure, before shallow water damps it.
        exposure,
        /// The sand that is adrift, in metres.
        load,
        /// The running average of the distance to land, in metres.
        offshore,
    }
    name: "shore",
    ghost_cells: false,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Nothing,
}

shader_struct!("coast/model", CoastStep);

/// The system for `[coast]`.
#[derive(Default)]
pub(crate) struct Coast {
    /// `coast.strength`, or `None` while the system is off.
    strength: Option<Texture>,
}

impl System for Coast {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<CoastSettings>();
        let is_on = settings.is_some();
        Declaration {
            fields: vec![Shore::needed_if(is_on), Sand::needed_if(is_on), Scratch::needed_if(is_on)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: 4 * u64::from(settings.is_some_and(|own| own.strength.varies())),
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = state.config.active::<CoastSettings>();
        if setup.occasion == Occasion::Change && setup.previously_active() == settings {
            return Ok(());
        }
        let upload = |own: &CoastSettings| {
            state.upload_field::<CoastSettings>(&mut setup.inputs, "coast.strength", &own.strength)
        };
        self.strength = settings.map(upload).transpose()?;
        if settings.is_some() && f64::from(state.terrain.height_range[0]) >= sea_level(state) {
            setup
                .inputs
                .warn("coast", "no ground is below the sea, so there are no waves; `water.level` sets its height");
        }
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layer = LayerSpec::of_field("wave_exposure", |cell: &Shore| cell.exposure);
        Vec::from_iter(state.fields.has::<Shore>().then_some(layer))
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let Some(settings) = state.config.active::<CoastSettings>() else { return StepLimit::NONE };
        let weakest = if settings.strength.varies() { 1.0 } else { settings.strength.scale };
        let years = MAX_RETREAT_CELLS * state.grid().shorter_side() * weakest / settings.retreat;
        StepLimit { geological_step: round_step(years.min(1e4)), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let (Some(settings), Some(strength)) = (state.config.active::<CoastSettings>(), &self.strength) else {
            return Ok(());
        };
        let toward_waves = |from: f64| [from.to_radians().sin() as f32, -from.to_radians().cos() as f32];
        let step = CoastStep {
            toward_waves: settings.waves_from.map_or([0.0; 2], toward_waves),
            retreat: (settings.retreat * state.geological_clock.step_years()) as f32,
            sea_level: sea_level(state) as f32,
            variation: settings.variation as f32,
            cliff_slope: settings.cliff_angle.to_radians().tan() as f32,
            beaches: settings.beaches as f32,
            number: state.geological_clock.steps() as u32,
            seed: state.config.environment.site.seed,
            ..Default::default()
        };
        let drifts = (0..DRIFT_PASSES).map(|pass| ("coast/drift", pass));
        for (kernel, pass) in [("coast/waves", 0), ("coast/erode", 0)].into_iter().chain(drifts) {
            let step = CoastStep { drift_pass: pass, ..step };
            let bindings = state.fields.bindings().constants("coast", &step).texture("strength", strength);
            commands.run(kernel, state.grid().size, &state.fields.advance::<Shore>(bindings));
        }
        state.raise_ground(commands, Booking::ByCell);
        Ok(())
    }
}

fn sea_level(state: &State) -> f64 {
    state.config.environment.sea_level.unwrap_or(0.0)
}
