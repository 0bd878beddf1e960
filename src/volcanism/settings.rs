//! The `[volcanism]` table.

use crate::settings::{Field, settings};

settings! {
    struct VolcanismSettings {
        /// Off leaves the lava as rock, and keeps these values.
        enabled: bool = true;
        /// With none, one vent is open in the middle of the map.
        vents: Vec<Vent> = Vec::new() => at_most(Vent::MAX_COUNT);
        /// The fraction of what is erupted that falls as cinders, and builds a cone. The rest is lava.
        tephra: f64 = 0.4 => range(0.0, 1.0);
        /// The volume of one eruption. The next breaks out on another side of the cone.
        eruption_volume: f64 = 3e6 => unit("m³").limits(1.0, 1e13).log_slider(1e5, 1e9);
        /// How fast a vent erupts. It sets the lava's own clock, which skips the quiet years between eruptions.
        effusion: f64 = 40.0 => unit("m³/s").limits(1e-3, 1e6).log_slider(1.0, 1000.0);
        /// The stress under which hot lava does not flow. More makes flows thicker and shorter.
        yield_strength: Field = Field::uniform(8000.0) => unit("Pa").limits(0.0, 1e7).log_slider(500.0, 1e5);
        /// How much that differs from place to place, which splits a flow into lobes.
        variation: f64 = 0.5 => range(0.0, 1.0);
        /// The viscosity of hot lava.
        viscosity: f64 = 1e5 => unit("Pa·s").limits(1.0, 1e12).log_slider(1e3, 1e9);
        /// The time on the lava's clock in which a flow 5 m thick sets. A thicker one takes longer.
        cooling_time: f64 = 40.0 => unit("h").limits(1e-2, 1e12).log_slider(1.0, 1000.0);
        /// The time in which new rock weathers, and plants come back.
        weathering_time: f64 = 300.0 => unit("yr").limits(1e-3, 1e9).log_slider(10.0, 1e4);
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 3.0 => unit("yr/s").limits(1e-3, 1e9).log_slider(0.1, 1000.0);
    }
}

settings! {
    struct Vent {
        /// Its place, in map coordinates.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// What it erupts, on average over the years.
        rate: f64 = 1e5 => unit("m³/yr").limits(0.0, 1e10).log_slider(1e3, 1e7);
        /// The year in which it opens.
        since: f64 = 0.0 => unit("yr").limits(0.0, 1e10);
        /// The year in which it closes. By default it never does.
        until: Option<f64> = None => unit("yr").limits(0.0, 1e10).suggest(&[100.0]);
    }
}

impl Vent {
    pub const MAX_COUNT: usize = 64;

    /// The volume that it has erupted by a year, in m³.
    pub(super) fn erupted_by(&self, year: f64) -> f64 {
        self.rate * (self.until.map_or(year, |until| until.min(year)) - self.since).max(0.0)
    }
}
