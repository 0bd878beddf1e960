//! Live erosion, deposition and mass wasting, on the water's own fluxes (Vlček 2010; Šťava et al. 2008).
//!
//! ```text
//! τ = ρ g n² |u|² / h^(1/3)         C = c · h · (τ − τ_c) / (τ − τ_c + 400 Pa)
//! E = k · (|u| / L) · max(C − s, 0)         D = (w / h) · max(s − C, 0)
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `τ`, `τ_c` | bed shear stress, with the water's Manning `n`, and its critical value | Pa |
//! | `s`, `C` | suspended sediment and the transport capacity, as thicknesses of ground | m |
//! | `c`, `k` | the greatest concentration, and the bed's erodibility against 1 for soil | 1 |
//! | `E`, `D` | entrainment and deposition rates | m/s |
//! | `L`, `w` | the adaptation length, and the settling velocity | m, m/s |
//!
//! The rule `stream-power` has other rates, of the kind in Davy and Lague (2009):
//!
//! ```text
//! E = k · K · (1 − τ_c / τ) · (n q)^0.6 · S         D = s / (t_s · (1 + (S / S_f)²))
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `q`, `S` | discharge for each metre of width, and the slope of the water's surface | m²/s, 1 |
//! | `K` | the coefficient of incision | 1/s |
//! | `t_s`, `S_f` | the settling time, and the slope of fans | s, 1 |
//!
//! The published laws give the capacity as `C = q_s / ((1 − p) |u|)`, and both rates from the adaptation length:
//!
//! ```text
//! Meyer-Peter and Müller (1948):  q_s = 8 (θ − 0.047)^1.5 √(R g d³)
//! Engelund and Hansen (1967):     q_s = 0.05 |u|² θ^1.5 √(d / (R g)),   θ = τ / (ρ g R d)
//! ```
//!
//! `q_s` is the discharge of grains in m²/s, `d` their diameter, `R` = 1.65 their submerged density, and `p` = 0.4 the
//! bed's porosity.
//!
//! The water step advects the sediment. Every `EROSION_STEPS` steps, one kernel exchanges it with the bed, and another
//! moves ground between neighbours by talus sliding, bank erosion and smoothing. There is one grain size, and the
//! default rates are a time-lapse that is not calibrated to any soil. docs/erosion.md is its manual.

use super::forcing::{Roughness, manning_squared};
use super::{initial, water_settings};
use crate::error::Result;
use crate::fields::{CellField, Ground, Inputs, Scour, Scratch, Sediment, SurfaceWater};
use crate::gpu::{Commands, shader_struct};
use crate::settings::{Field, choice, settings};
use crate::system::{Cadence, Config, Declaration, EROSION_STEPS, LayerSpec, Setup, Stage, State, System};

/// The coefficient of the stream power rule at a strength and a time-lapse of 1, in 1/s.
const INCISION_RATE: f64 = 0.05;
/// The unit weight of soil, in kN/m³.
const SOIL_WEIGHT: f64 = 18.0;

choice! {
    enum Rule {
        Transport = "transport",
        Simple = "simple",
        StreamPower = "stream-power",
        MeyerPeterMuller = "meyer-peter-muller",
        EngelundHansen = "engelund-hansen",
    }
}

settings! {
    struct ErosionSettings {
        /// Off leaves the ground and its sediment as they are, and keeps these values.
        enabled: bool = true;
        /// `transport` entrains sediment and deposits it downstream. `simple` is Vlček's rule: ground vanishes under
        /// fast water and is smoothed under still water. `stream-power` cuts gullies and builds fans
        /// fast enough to watch. `meyer-peter-muller` is the published law for a bed of gravel, and `engelund-hansen`
        /// that for sand.
        rule: Rule = Rule::Transport;
        /// For the published laws: the median diameter of the bed's grains.
        grain_size: f64 = 2.0 => unit("mm").limits(0.01, 2000.0).log_slider(0.1, 200.0).needs("rule", &["meyer-peter-muller", "engelund-hansen"]);
        /// For `stream-power`: how fast running water cuts.
        strength: f64 = 1.0 => unit("×").limits(0.0, 1000.0).log_slider(0.1, 10.0).needs("rule", &["stream-power"]);
        /// For `stream-power`: how long sediment stays in the water on level ground. A longer time carries it further.
        settling_time: f64 = 80.0 => unit("s").limits(1e-3, 1e9).log_slider(10.0, 2000.0).needs("rule", &["stream-power"]);
        /// For `stream-power`: the slope on which sediment settles half as fast. Fans start at about this slope.
        fan_angle: f64 = 4.5 => unit("°").limits(0.01, 90.0).slider(0.5, 15.0).needs("rule", &["stream-power"]);
        /// For `stream-power`: noise in the erodibility, which makes gullies wind and branch. 1 leaves crags.
        variation: f64 = 0.3 => limits(0.0, 3.0).slider(0.0, 1.5).needs("rule", &["stream-power"]);
        /// How many times faster than the water the ground changes.
        time_lapse: f64 = 20.0 => unit("×").limits(0.0, 1000.0).slider(0.0, 100.0);
        /// The transport capacity of a torrent, as a fraction of its water's volume, before the time-lapse.
        capacity: f64 = 0.05 => limits(0.0, 1.0).slider(0.0, 0.3);
        /// The critical shear stress, below which water entrains nothing.
        threshold: f64 = 5.0 => unit("Pa").limits(0.0, 1e5).slider(0.0, 200.0);
        /// The fraction of the bed shear stress that a dense forest absorbs, if there is an ecosystem. Grass absorbs
        /// less.
        roots: f64 = 0.8 => range(0.0, 1.0);
        /// The cohesion that a dense forest's roots give the soil against sliding, if there is an ecosystem. Measured
        /// values run from 2 to 20.
        root_cohesion: f64 = 0.0 => unit("kPa").limits(0.0, 1000.0).slider(0.0, 20.0);
        /// The fraction of its critical shear stress and talus slope that saturated soil loses, if there is
        /// `[moisture]`.
        soaked_weakening: f64 = 0.3 => range(0.0, 1.0);
        /// The adaptation length: how far clear water runs over soil before it nears its capacity. A shorter length
        /// erodes faster.
        uptake_length: f64 = 200.0 => unit("m").limits(1e-3, 1e7).log_slider(1.0, 5000.0);
        /// The settling velocity of sediment beyond the transport capacity.
        settling: f64 = 0.003 => unit("m/s").limits(0.0, 10.0).slider(0.0, 0.05);
        /// How strongly rivers cut their banks from the side, which widens valleys.
        bank_cutting: f64 = 0.02 => limits(0.0, 10.0).slider(0.0, 0.2);
        /// How fast the bed of still water is smoothed, for each metre of water over it.
        smoothing: f64 = 0.001 => unit("m/s").limits(0.0, 10.0).slider(0.0, 0.02);
        /// Soil slides on slopes steeper than this. 90 turns it off.
        talus_angle: f64 = 35.0 => unit("°").range(0.0, 90.0);
        /// Bedrock crumbles on slopes steeper than this. 90 turns it off.
        rock_angle: f64 = 55.0 => unit("°").range(0.0, 90.0);
        /// The diffusivity of slopes that are too steep, which sets how fast they slide.
        sliding: f64 = 0.004 => unit("m²/s").limits(0.0, 1e4).slider(0.0, 0.2);
        /// The erodibility of soft bedrock, relative to soil.
        rock_erodibility: f64 = 0.25 => range(0.0, 1.0);
        /// How much less the hard beds of the bedrock erode than the soft ones.
        strata_contrast: f64 = 0.7 => range(0.0, 1.0);
        /// The thickness of one bed.
        strata_thickness: f64 = 12.0 => unit("m").limits(1e-3, 1e5).log_slider(0.5, 200.0);
        /// Loose soil over the bedrock, in addition to carving's deposits. It thins to nothing on slopes near the talus
        /// angle.
        soil: Field = Field::uniform(1.5) => unit("m").limits(0.0, 1e4).slider(0.0, 20.0).at_start();
        /// Protects ground from all erosion: 1 keeps a road or a dam whole.
        hardness: Field = Field::uniform(0.0) => range(0.0, 1.0);
    }
}

shader_struct!("water/erosion", ErosionUniform);

/// The tangent of an angle in degrees. It is finite even at 90°, where no slope reaches it.
pub(super) fn tangent(degrees: f64) -> f32 {
    degrees.to_radians().tan().min(1e12) as f32
}

impl ErosionSettings {
    /// The settings in the kernels' units, with the time-lapse applied to the capacity and to the rates.
    fn uniform(&self, config: &Config) -> ErosionUniform {
        let lapsed = |rate: f64| (rate * self.time_lapse) as f32;
        ErosionUniform {
            capacity: lapsed(self.capacity),
            threshold: self.threshold as f32,
            uptake_length: self.uptake_length as f32,
            settling: self.settling as f32,
            rock_erodibility: self.rock_erodibility as f32,
            strata_contrast: self.strata_contrast as f32,
            strata_thickness: self.strata_thickness as f32,
            bank_cutting: if self.rule == Rule::Simple { 0.0 } else { lapsed(self.bank_cutting) },
            smoothing: lapsed(self.smoothing),
            sliding: lapsed(self.sliding),
            soil_slope: tangent(self.talus_angle),
            rock_slope: tangent(self.rock_angle),
            roots: self.roots as f32,
            weakening: self.soaked_weakening as f32,
            soil_capacity: config.environment.soil_capacity,
            manning_squared: manning_squared(&water_settings(config)),
            incision: lapsed(INCISION_RATE * self.strength),
            settling_time: self.settling_time as f32,
            fan_slope: tangent(self.fan_angle),
            variation: self.variation as f32,
            seed: config.environment.site.seed,
            simple_rule: (self.rule == Rule::Simple).into(),
            is_bedload: (self.rule == Rule::MeyerPeterMuller).into(),
            grain_size: 1e-3 * self.grain_size as f32,
            time_lapse: self.time_lapse as f32,
            root_cohesion: (self.root_cohesion / SOIL_WEIGHT) as f32,
        }
    }
}

/// The system for `[erosion]`. With no such table it still gives a new world its ground and its soil.
#[derive(Default)]
pub(crate) struct Erosion;

impl System for Erosion {
    fn stage(&self) -> Stage {
        Stage::Flow
    }

    fn declare(&self, config: &Config) -> Declaration {
        let is_on = config.active::<ErosionSettings>().is_some();
        Declaration {
            fields: vec![
                Ground::needed_if(true),
                Sediment::needed_if(true),
                Scratch::needed_if(is_on),
                Scour::needed_if(is_on && config.environment.reads_scour_rate),
            ],
            cadence: Cadence::Steps(EROSION_STEPS).when(is_on),
            private_bytes_per_cell: 0,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let table = |config: &Config| config.table::<ErosionSettings>().cloned().unwrap_or_default();
        let settings = table(&state.config);
        let Some(previous) = setup.previous else { return initial::fill_ground(state, &settings, &mut setup.inputs) };
        if setup.is_new::<Scour>() {
            restart_scour_rate(state)?;
        }
        if table(previous).hardness == settings.hardness {
            return Ok(());
        }
        let hardness = initial::hardness(state, &settings, &mut setup.inputs)?;
        let mut ground = state.fields.read::<Ground>()?;
        ground.iter_mut().zip(hardness).for_each(|(cell, hardness)| cell.hardness = hardness);
        state.fields.write(&ground)
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let is_on = state.config.active::<ErosionSettings>().is_some();
        vec![LayerSpec::of_field("sediment", |cell: &Sediment| cell.thickness).output_if(is_on)]
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let Some(settings) = state.config.active::<ErosionSettings>() else { return Ok(()) };
        let shared = (state.bindings().constants("erosion", &settings.uniform(&state.config)))
            .flag("HAS_ROUGHNESS_MAP", state.fields.has::<Roughness>())
            .flag("HAS_TRANSPORT_LAW", matches!(settings.rule, Rule::MeyerPeterMuller | Rule::EngelundHansen))
            .flag("HAS_ROOT_COHESION", settings.root_cohesion > 0.0 && state.config.environment.has_root_cohesion);
        let exchange = if settings.rule == Rule::StreamPower { "water/stream_power" } else { "water/entrainment" };
        let fields = &mut state.fields;
        // The ground has no back buffer, so it passes through the water's, which the last kernel then overwrites.
        let entrained = fields.pair::<SurfaceWater>().back_buffer().clone();
        let bindings = fields.advance::<Sediment>(shared.clone().texture("ground_next", &entrained));
        commands.run(exchange, fields.grid.size, &bindings);
        let bindings = shared.texture("ground", &entrained).texture("ground_next", fields.texture::<Ground>());
        commands.run("water/mass_wasting", fields.grid.size, &bindings);
        commands.run("water/bed", fields.grid.padded_size(), &fields.advance::<SurfaceWater>(fields.bindings()));
        record_scour_rate(commands, state, false);
        Ok(())
    }

    fn adopt_terrain(&mut self, state: &mut State, _: &mut Inputs) -> Result<()> {
        restart_scour_rate(state)
    }

    fn miniature(&self, _: &State) -> Result<Option<Box<dyn System>>> {
        Ok(Some(Box::new(Self)))
    }
}

fn record_scour_rate(commands: &mut Commands, state: &mut State, is_start: bool) {
    if state.fields.has::<Scour>() {
        let bindings = state.bindings().flag("IS_START", is_start);
        commands.run("water/scour_rate", state.fields.grid.size, &state.fields.advance::<Scour>(bindings));
    }
}

fn restart_scour_rate(state: &mut State) -> Result<()> {
    let mut commands = Commands::new(&state.gpu);
    record_scour_rate(&mut commands, state, true);
    commands.submit()
}
