//! The losses of a storm to the ground, by Green and Ampt (1911) or by curve numbers (USDA NRCS 2004).
//!
//! ```text
//! Green-Ampt:    dF/dt = K (1 + ψ Δθ / F),   while there is water to take
//! curve number:  F = P − (P − λ S)² / (P − λ S + S),   S = 254 mm · (100 / CN − 1)
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `F`, `P` | the water that has soaked in, and the rain that has fallen | m |
//! | `K`, `ψ`, `Δθ` | saturated conductivity, suction at the wetting front, and moisture deficit | m/s, m, 1 |
//! | `S`, `λ` | potential retention, and the initial abstraction as a fraction of it | m, 1 |
//!
//! The water step withholds rain at a predicted rate, and a kernel settles the difference once in each coupling
//! interval. The water leaves the map, and the ground never dries again, so this is a model of one storm.

use super::{WaterSettings, flow};
use crate::error::{Error, Result};
use crate::fields::{CellField, Inputs, Snowpack, SoilWater, SurfaceWater, Values, field};
use crate::gpu::{Bindings, Commands, shader_struct};
use crate::settings::{Field, choice, settings};
use crate::system::{
    COUPLING_STEPS, Cadence, Config, Declaration, LayerSpec, MM_PER_HOUR, Occasion, Setup, Stage, State, System,
};

/// The cells that one thread of `shaders/water/infiltration.wgsl` computes.
const STRIP: u32 = 8;

/// No published table has a lower one.
const LOWEST_CURVE_NUMBER: f32 = 25.0;

choice! {
    enum Method { GreenAmpt = "green-ampt", CurveNumber = "curve-number" }
}

settings! {
    struct InfiltrationSettings {
        /// Off lets nothing soak in and forgets what has, and keeps these values.
        enabled: bool = true;
        /// `green-ampt` takes in rain and standing water, ever more slowly. `curve-number` keeps back a part of the
        /// rain.
        method: Method = Method::GreenAmpt;
        /// The saturated hydraulic conductivity: 0.3 for clay, 3.4 for loam, 11 for sandy loam and 118 for sand.
        conductivity: Field = Field::uniform(3.4) => unit("mm/h").limits(0.0, 1e6).slider(0.0, 120.0).needs("method", &["green-ampt"]);
        /// The suction head at the wetting front: 316 for clay, 89 for loam, 110 for sandy loam and 50 for sand.
        suction: Field = Field::uniform(89.0) => unit("mm").limits(0.0, 1e5).slider(0.0, 400.0).needs("method", &["green-ampt"]);
        /// The fraction of the soil's volume that is pores with no water in them at the start.
        deficit: Field = Field::uniform(0.3) => limits(0.0, 1.0).slider(0.0, 0.5).needs("method", &["green-ampt"]);
        /// From about 40 for woods on sand to 98 for pavement.
        curve_number: Field = Field::uniform(75.0) => limits(1.0, 100.0).slider(30.0, 100.0).needs("method", &["curve-number"]);
        /// The rain that falls before any runs off, as a fraction of the potential retention.
        abstraction: f64 = 0.2 => limits(0.0, 1.0).slider(0.0, 0.3).needs("method", &["curve-number"]);
    }
}

field! {
    /// The totals of a storm at a cell, in metres.
    struct Infiltrated {
        /// The water that has soaked in.
        depth,
        /// The rain that has fallen.
        rain,
    }
    name: "infiltrated",
    ghost_cells: false,
    buffering: SharedScratch,
    persistence: Saved,
    stores: Nothing,
}

field! {
    /// What the water step withholds of the rain until the next coupling interval.
    struct RainLoss {
        /// The greatest rate in m/s, or under curve numbers the fraction.
        value,
    }
    name: "rain_loss",
    ghost_cells: false,
    buffering: Single,
    persistence: Saved,
    stores: Nothing,
}

shader_struct!("water/infiltration", InfiltrationUniform);

/// The system for `[infiltration]`.
#[derive(Default)]
pub(crate) struct Infiltration {
    /// The textures of the soil's properties.
    soil: Bindings,
}

impl System for Infiltration {
    fn stage(&self) -> Stage {
        Stage::Weather
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<InfiltrationSettings>();
        let maps = settings.map_or([false; 2], |soil| match soil.method {
            Method::GreenAmpt => [soil.conductivity.varies(), soil.suction.varies() || soil.deficit.varies()],
            Method::CurveNumber => [false, soil.curve_number.varies()],
        });
        Declaration {
            fields: vec![Infiltrated::needed_if(settings.is_some()), RainLoss::needed_if(settings.is_some())],
            cadence: Cadence::CouplingInterval.when(settings.is_some() && config.environment.has_surface_water),
            private_bytes_per_cell: maps.into_iter().map(|varies| 4 * u64::from(varies)).sum(),
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<InfiltrationSettings>().cloned() else {
            self.soil = Bindings::new();
            return Ok(());
        };
        check_other_losses(state, &settings, &mut setup.inputs)?;
        let previous = setup.previously_active::<InfiltrationSettings>();
        let has_changed = previous != Some(&settings);
        if has_changed || setup.occasion != Occasion::Change {
            self.soil = bind_soil(state, &settings, &mut setup.inputs)?;
        }
        if !has_changed {
            return Ok(());
        }
        let mut commands = Commands::new(&state.gpu);
        self.record(&mut commands, state, false);
        commands.submit()
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layer = || LayerSpec::of_field("infiltration", |cell: &Infiltrated| cell.depth);
        Vec::from_iter(state.fields.has::<Infiltrated>().then(layer))
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        self.record(commands, state, true);
        Ok(())
    }
}

impl Infiltration {
    /// Records the kernel. Unless `has_elapsed`, it only predicts the loss of the coming steps.
    fn record(&self, commands: &mut Commands, state: &mut State, has_elapsed: bool) {
        let Some(settings) = state.config.active::<InfiltrationSettings>() else { return };
        let uniform = InfiltrationUniform {
            rain: flow::direct_rain(state),
            horizon: (COUPLING_STEPS as f64 * flow::dry_step(state.grid(), 0.0)) as f32,
            abstraction: settings.abstraction as f32,
            elapsed: has_elapsed.into(),
        };
        let bindings = (state.bindings().and(&self.soil).constants("soil", &uniform))
            .flag("IS_CURVE_NUMBER", settings.method == Method::CurveNumber);
        let bindings = state.fields.advance::<SurfaceWater>(bindings);
        let [columns, rows] = state.grid().padded_size();
        commands.run(
            "water/infiltration",
            [columns, rows.div_ceil(STRIP)],
            &state.fields.advance::<Infiltrated>(bindings),
        );
    }
}

/// Refuses or warns of other tables that keep the rain from this one.
fn check_other_losses(state: &State, settings: &InfiltrationSettings, inputs: &mut Inputs) -> Result<()> {
    let has_soil_water = state.fields.has::<SoilWater>();
    if settings.method == Method::CurveNumber && (has_soil_water || state.fields.has::<Snowpack>()) {
        let problem = "a curve number acts on the rain as it falls, but `[snow]` and `[moisture]` take that first; use \"green-ampt\", or turn them off";
        return Err(Error::at_key("infiltration.method", problem));
    }
    if settings.method == Method::GreenAmpt && settings.curve_number != InfiltrationSettings::default().curve_number {
        inputs.warn("infiltration.curve_number", "it is not used without `method = \"curve-number\"`");
    }
    if has_soil_water {
        inputs.warn("`[infiltration]`", "`[moisture]` takes water in too, so the two losses add up");
    }
    if state.config.active::<WaterSettings>().is_none() {
        inputs.warn("`[infiltration]`", "there is no `[water]`, so nothing soaks in");
    }
    Ok(())
}

/// Binds the conductivity in m/s, and the retention in metres.
fn bind_soil(state: &State, settings: &InfiltrationSettings, inputs: &mut Inputs) -> Result<Bindings> {
    let grid = state.grid();
    let mut read =
        |name: &str, field| inputs.field::<InfiltrationSettings>(grid, &format!("infiltration.{name}"), field);
    let derived = |sources: &[&Values], value: &dyn Fn(usize) -> f32| {
        let varies = sources.iter().any(|values| matches!(values, Values::Cells(_)));
        let values =
            if varies { Values::Cells((0..grid.cell_count()).map(value).collect()) } else { Values::Uniform(value(0)) };
        values.upload(&state.gpu, grid)
    };
    let (conductivity, retention) = match settings.method {
        Method::GreenAmpt => {
            let conductivity = read("conductivity", &settings.conductivity)?;
            let (suction, deficit) = (read("suction", &settings.suction)?, read("deficit", &settings.deficit)?);
            (
                derived(&[&conductivity], &|cell| conductivity.at(cell) * MM_PER_HOUR as f32)?,
                derived(&[&suction, &deficit], &|cell| 1e-3 * suction.at(cell) * deficit.at(cell))?,
            )
        }
        Method::CurveNumber => {
            let numbers = read("curve_number", &settings.curve_number)?;
            if (0..grid.cell_count()).any(|cell| numbers.at(cell) < LOWEST_CURVE_NUMBER) {
                let doubt = "some are lower than any ground has; if they are class codes, write `{ file, classes }`";
                inputs.warn("infiltration.curve_number", doubt);
            }
            (derived(&[], &|_| 0.0)?, derived(&[&numbers], &|cell| 0.254 * (100.0 / numbers.at(cell) - 1.0))?)
        }
    };
    Ok(Bindings::new().texture("conductivity", &conductivity).texture("retention", &retention))
}
