//! The `[weather]`, `[snow]` and `[moisture]` tables.

use std::f64::consts::TAU;

use crate::settings::{Field, settings};

/// The most snow that a cell holds, in metres of water, as in `shaders/fields/stores.wgsl`.
const MAX_STORAGE: f64 = 12.0;
/// The warmest day of the northern year, in late July.
pub(super) const WARMEST_DAY: f64 = 205.0;
/// The annual mean temperature at the snow line in °C, unless the scene gives a temperature.
const SNOW_LINE_TEMPERATURE: f64 = -4.0;

settings! {
    struct WeatherSettings {
        /// The speed of changes in snow and soil water, as a multiple of the surface water's. The date advances at this
        /// speed too, from `sky.day`.
        time_lapse: f64 = 1.0 => unit("×").limits(1.0, 1e7).log_slider(1.0, 100_000.0);
        /// The fraction of the time skipped by the time-lapse during which the present rain falls.
        wet_share: f64 = 0.02 => limits(0.0, 1.0).log_slider(0.001, 1.0);
        /// The annual mean on the lowest ground. It affects only snow, soil water and `picture.seasons`. By default it
        /// is -4 °C at the surface rules' snow line.
        temperature: Option<f64> = None => unit("°C").limits(-100.0, 100.0).slider(-25.0, 35.0).suggest(&[8.0]);
        /// How much colder it is for each kilometre up.
        lapse_rate: f64 = 6.5 => unit("°C/km").limits(0.01, 1000.0).slider(1.0, 15.0);
        /// The amplitude of the annual temperature cycle. This fades from a latitude of 40° to the equator.
        seasons: f64 = 9.0 => unit("°C").limits(0.0, 100.0).slider(0.0, 25.0);
        /// The amplitude of the daily temperature cycle.
        days: f64 = 4.0 => unit("°C").limits(0.0, 100.0).slider(0.0, 15.0);
        /// Strikes of lightning on the map. If there are clouds, only those under cloud happen. By default 4 with
        /// `[fire]`, and otherwise none.
        lightning: Option<f64> = None => unit("/h").limits(0.0, 3600.0).log_slider(0.1, 3600.0).suggest(&[60.0]);
        /// Strikes at chosen places, whatever the sky.
        strikes: Vec<Strike> = Vec::new() => at_most(256);
    }
}

settings! {
    struct Strike {
        /// Where it meets the ground.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// The simulated time at which it happens.
        time: f64 = 0.0 => unit("s").limits(0.0, 4e9).slider(0.0, 3600.0);
    }
}

settings! {
    struct SnowSettings {
        /// Off takes the snow away, and keeps these values.
        enabled: bool = true;
        /// The snow water equivalent at the start. By default it lies above the season's snow line.
        depth: Option<Field> = None => unit("m").limits(0.0, MAX_STORAGE).slider(0.0, 2.0).suggest(&[0.3]).amount().at_start();
        /// The degree-day factor: the daily melt for each degree above freezing.
        melt: f64 = 2.5 => unit("mm/°C/day").limits(0.0, 1e4).slider(0.0, 10.0);
        /// The melt rate in full sun, unless the air is well below freezing.
        sun_melt: f64 = 2.5 => unit("mm/h").limits(0.0, 1e4).slider(0.0, 10.0);
        /// The melt rate under a metre of water.
        water_melt: f64 = 500.0 => unit("mm/h").limits(0.0, 1e6).slider(0.0, 2000.0);
        /// Snow slides off ground that is steeper than this.
        slide_angle: f64 = 42.0 => unit("°").range(5.0, 90.0);
    }
}

settings! {
    struct MoistureSettings {
        /// Off takes the soil's water away, and keeps these values.
        enabled: bool = true;
        /// The fraction of the soil's capacity that is filled at the start. By default the surface rules' estimate.
        saturation: Option<Field> = None => range(0.0, 1.0).suggest(&[0.5]).at_start();
        /// The depth of water that the soil can hold.
        capacity: f64 = 0.15 => unit("m").limits(0.001, 4.0).log_slider(0.01, 1.0);
        /// How fast dry soil takes water in. It slows as the soil fills.
        infiltration: f64 = 20.0 => unit("mm/h").limits(0.0, 1e5).slider(0.0, 200.0);
        /// The rate at which the intake levels off as the soil fills. What full soil takes in percolates out of the
        /// map.
        conductivity: f64 = 0.0 => unit("mm/h").limits(0.0, 1e5).slider(0.0, 100.0);
        /// How fast a full cover of plants draws on moist soil on a warm day.
        transpiration: f64 = 0.0 => unit("mm/day").limits(0.0, 1e5).slider(0.0, 10.0);
        /// How fast saturated soil dries on a warm day.
        drying: f64 = 4.0 => unit("mm/day").limits(0.0, 1e5).slider(0.0, 20.0);
        /// How fast saturated soil drains to the rivers. Half full, it drains a sixteenth as fast.
        seepage: f64 = 12.0 => unit("mm/day").limits(0.0, 1e5).slider(0.0, 100.0);
        /// How fast soil water would flow down a slope of 45°.
        spreading: f64 = 2.0 => unit("m/day").limits(0.0, 1e6).slider(0.0, 50.0);
        /// The time constant of the mean moisture that the surface rules and the plants read.
        memory: f64 = 200.0 => unit("days").limits(0.0, 1e6).log_slider(0.1, 1000.0);
    }
}

impl WeatherSettings {
    /// The days by which the date moves in one simulated hour.
    pub fn days_per_hour(&self) -> f64 {
        self.time_lapse * 3600.0 / 86_400.0
    }

    /// The year's mean temperature at height 0 in °C, given the heights of the lowest ground and of the snow line.
    pub(super) fn mean_at_sea_level(&self, lowest: f64, snow_line: f64) -> f64 {
        let (temperature, height) =
            self.temperature.map_or((SNOW_LINE_TEMPERATURE, snow_line), |temperature| (temperature, lowest));
        temperature + 1e-3 * self.lapse_rate * height
    }

    /// Half the seasonal range of temperature at a latitude, in °C. It is negative in the south, whose seasons are
    /// reversed.
    pub(super) fn yearly_amplitude(&self, latitude: f64) -> f64 {
        let mid_latitude_amplitude = self.seasons;
        mid_latitude_amplitude * (latitude / 40.0).clamp(-1.0, 1.0)
    }

    /// How far the mean temperature of a day of the year is above the year's mean, in °C.
    pub(super) fn seasonal_anomaly(&self, day: f64, latitude: f64) -> f64 {
        self.yearly_amplitude(latitude) * (TAU * (day - WARMEST_DAY) / 365.25).cos()
    }
}
