//! Live erosion (Vlček 2010; Šťava 2008), on the water's own fluxes.
//!
//! Sediment travels in the water step. Once a batch, `dissolve` trades it with the bed, and
//! `slide` moves ground between neighbours. docs/erosion.md gives the equations.

use crate::fields::Fields;
use crate::gpu::{Bindings, Commands, mirror};
use crate::settings::{Field, choice, settings};

choice! {
    enum Rule { Transport = "transport", Simple = "simple" }
}

settings! {
    struct ErosionSettings {
        /// Off leaves the ground and its sediment as they are, and keeps these values.
        enabled: bool = true;
        /// `transport` carries what it dissolves and drops it downstream. `simple` is Vlček's rule: ground vanishes under fast water and is smoothed under still water.
        rule: Rule = Rule::Transport;
        /// How many times faster than the water the ground changes.
        time_lapse: f64 = 20.0 => unit("×").limits(0.0, 1000.0).slider(0.0, 100.0);
        /// The most sediment that a torrent holds, as a share of its water, before the time-lapse.
        capacity: f64 = 0.05 => limits(0.0, 1.0).slider(0.0, 0.3);
        /// The shear stress under which water lifts nothing.
        threshold: f64 = 5.0 => unit("Pa").limits(0.0, 1e5).slider(0.0, 200.0);
        /// The share of the water's pull that a closed wood takes off the ground, if there is an ecosystem. Turf takes less.
        roots: f64 = 0.8 => range(0.0, 1.0);
        /// The share of its threshold and of its talus slope that soil loses when it is soaked, if there is `[moisture]`.
        soaked_weakening: f64 = 0.3 => range(0.0, 1.0);
        /// How far clear water runs over soil before it is mostly loaded. Shorter dissolves the ground faster.
        uptake_length: f64 = 200.0 => unit("m").limits(1e-3, 1e7).log_slider(1.0, 5000.0);
        /// How fast sediment that the water cannot hold sinks.
        settling: f64 = 0.003 => unit("m/s").limits(0.0, 10.0).slider(0.0, 0.05);
        /// How strongly rivers cut their banks from the side, which widens valleys.
        bank_cutting: f64 = 0.02 => limits(0.0, 10.0).slider(0.0, 0.2);
        /// How fast the bed of still water is smoothed, for each metre of water over it.
        smoothing: f64 = 0.001 => unit("m/s").limits(0.0, 10.0).slider(0.0, 0.02);
        /// Soil slides on slopes steeper than this. 90 turns it off.
        talus_angle: f64 = 35.0 => unit("°").range(0.0, 90.0);
        /// Bedrock crumbles on slopes steeper than this. 90 turns it off.
        rock_angle: f64 = 55.0 => unit("°").range(0.0, 90.0);
        /// How fast too steep a slope gives way.
        sliding: f64 = 0.004 => unit("m²/s").limits(0.0, 1e4).slider(0.0, 0.2);
        /// How easily soft bedrock wears, against 1 for soil.
        rock_erodibility: f64 = 0.25 => range(0.0, 1.0);
        /// How much less the hard beds of the bedrock wear than the soft ones.
        strata_contrast: f64 = 0.7 => range(0.0, 1.0);
        /// The thickness of one bed.
        strata_thickness: f64 = 12.0 => unit("m").limits(1e-3, 1e5).log_slider(0.5, 200.0);
        /// Loose soil over the bedrock, beside what carving laid down. It thins to nothing on slopes near the talus angle.
        soil: Field = Field::uniform(1.5) => unit("m").limits(0.0, 1e4).slider(0.0, 20.0).at_start();
        /// Protects ground from all wear: 1 keeps a road or a dam whole.
        hardness: Field = Field::uniform(0.0) => range(0.0, 1.0);
    }
}

mirror! {
    pub(super) struct Erosion {
        capacity: f32,
        threshold: f32,
        uptake_length: f32,
        settling: f32,
        rock_erodibility: f32,
        strata_contrast: f32,
        strata_thickness: f32,
        bank_cutting: f32,
        smoothing: f32,
        sliding: f32,
        soil_slope: f32,
        rock_slope: f32,
        roots: f32,
        weakening: f32,
        soil_room: f32,
        simple_rule: u32,
    }
}

/// Finite even at 90°, where no slope reaches it.
pub(super) fn tangent(degrees: f64) -> f32 {
    degrees.to_radians().tan().min(1e12) as f32
}

impl ErosionSettings {
    pub(super) fn constants(&self, soil_room: f32) -> Erosion {
        let lapsed = |rate: f64| (rate * self.time_lapse) as f32;
        Erosion {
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
            soil_room,
            simple_rule: (self.rule == Rule::Simple).into(),
        }
    }
}

/// Applies a batch's erosion. The ground goes out to a scratch texture and back.
pub(super) fn erode(
    commands: &mut Commands,
    fields: &mut Fields,
    settings: &ErosionSettings,
    soil_room: f32,
    clock: &Bindings,
) {
    fields.provide_spare(commands.gpu());
    let shared = fields
        .bindings()
        .and(clock)
        .constants("erosion", &settings.constants(soil_room))
        .texture("stir", &fields.spare);
    let dissolved = fields.water.scratch();
    let bindings = shared.clone().texture("ground_next", dissolved).advance("sediment", &mut fields.sediment);
    commands.run("water/dissolve", fields.grid.size, &bindings);

    let bindings = shared.texture("ground", dissolved).texture("ground_next", &fields.ground);
    commands.run("water/slide", fields.grid.size, &bindings);
    commands.run("water/bed", fields.grid.ringed_size(), &fields.bindings().advance("water", &mut fields.water));
}
