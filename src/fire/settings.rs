//! The `[fire]` table.

use crate::settings::{choice, settings};

choice! {
    enum Law { Linear = "linear", Rothermel = "rothermel" }
}

settings! {
    struct FireSettings {
        /// Off puts every fire out and heals its scar, and keeps these values.
        enabled: bool = true;
        /// How many times faster than the water a fire advances.
        time_lapse: f64 = 1.0 => unit("×").limits(0.0, 1e4).log_slider(0.1, 100.0);
        /// The rate of spread in thick, dry fuel on level ground, with no wind.
        speed: f64 = 0.12 => unit("m/s").limits(1e-4, 100.0).log_slider(0.01, 2.0);
        /// How wind and slope speed a fire. `linear` is chosen for looks. `rothermel` has the terms of Rothermel
        /// (1972), and the ellipse of Anderson (1983).
        law: Law = Law::Linear;
        /// The surface area of the fuel's particles over their volume: 11,500 for short grass, and 5,700 for chaparral.
        surface_to_volume: f64 = 5700.0 => unit("1/m").limits(1000.0, 15_000.0).slider(3000.0, 12_000.0).needs("law", &["rothermel"]);
        /// The fraction of the fuel bed's volume that is fuel: 0.001 for grass, 0.004 for chaparral and 0.025 for
        /// litter.
        packing_ratio: f64 = 0.004 => limits(1e-4, 0.5).log_slider(5e-4, 0.05).needs("law", &["rothermel"]);
        /// The wind at half the height of the flames, as a fraction of `sky.wind_speed`.
        midflame_wind: f64 = 0.4 => range(0.0, 1.0).needs("law", &["rothermel"]);
        /// What each m/s of wind adds to the rate of spread downwind, as a fraction of `speed`.
        wind: f64 = 0.7 => range(0.0, 5.0).needs("law", &["linear"]);
        /// What a slope of 45° adds to the rate of spread uphill, as a multiple of `speed`.
        slope: f64 = 7.0 => range(0.0, 30.0).needs("law", &["linear"]);
        /// The moisture of extinction: the ground's moisture at which nothing burns.
        too_moist: f64 = 0.75 => limits(0.01, 100.0).slider(0.1, 2.0);
        /// How long a scar takes to heal, at the pace of `ecosystem.time_lapse`, or with no ecosystem that of
        /// `weather.time_lapse`.
        recovery: f64 = 12.0 => unit("years").limits(3.0, 1e6).log_slider(3.0, 100.0);
        /// How long the fires that are lit at time 0 have already burnt.
        head_start: f64 = 0.0 => unit("s").limits(0.0, 1e5).slider(0.0, 3600.0).at_start();
        /// Fires that are lit on purpose.
        ignitions: Vec<Ignition> = Vec::new() => at_most(256);
    }
}

settings! {
    struct Ignition {
        /// Where it is lit.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// The radius of the area that is lit.
        radius: f64 = 15.0 => unit("m").limits(0.0, 1e7).log_slider(1.0, 500.0);
        /// The simulated time at which it happens.
        time: f64 = 0.0 => unit("s").limits(0.0, 4e9).slider(0.0, 3600.0);
    }
}

impl FireSettings {
    /// The coefficient and the exponent of Rothermel's wind factor, for a midflame wind in m/s.
    pub(super) fn wind_law(&self) -> [f64; 2] {
        // His fits are in feet and minutes.
        let ratio = 0.3048 * self.surface_to_volume;
        let relative_packing = self.packing_ratio / (3.348 * ratio.powf(-0.8189));
        let exponent = 0.02526 * ratio.powf(0.54);
        let coefficient =
            7.47 * (-0.133 * ratio.powf(0.55)).exp() * relative_packing.powf(-0.715 * (-3.59e-4 * ratio).exp());
        [coefficient * (60.0 / 0.3048f64).powf(exponent), exponent]
    }

    /// The coefficient of the squared gradient in Rothermel's slope factor.
    pub(super) fn slope_coefficient(&self) -> f64 {
        5.275 * self.packing_ratio.powf(-0.3)
    }
}
