//! The land-surface model: snow and soil water, through which rain passes on its way to the rivers.
//!
//! ```text
//! T     = T₀ − Γ z + A_year cos(2π (d − 205) / 365.25) + A_day cos(2π (d − 0.625))
//! dS/dt = snowfall − f_T max(T, 0) − f_R R − f_W h
//! dW/dt = K + (i − K) (1 − W/C) − e W/C − t V min(2 W/C, 1) − k (W/C)⁴,   W ≤ C
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `T`, `Γ`, `A` | air temperature, its lapse rate, and its yearly and daily amplitudes | °C, °C/m, °C |
//! | `z`, `h`, `d` | height of the ground, depth of water on it, day of the year | m, m, days |
//! | `S`, `R` | snow water equivalent, and the fraction of full sun on the slope | m, 1 |
//! | `f_T`, `f_R`, `f_W` | melt for each degree, in full sun, and for each metre of water | m/s |
//! | `W`, `C` | soil water and the soil's capacity | m |
//! | `i`, `e`, `k` | infiltration, evaporation and drainage rates | m/s |
//! | `K`, `t`, `V` | conductivity, transpiration, and the cover of plants | m/s, m/s, 1 |
//!
//! Melt is the enhanced temperature-index model of Pellicciotti et al. (2005), and the soil is the bucket of Manabe
//! (1969). Both are integrated once in each coupling interval, over its seconds times `weather.time_lapse`. A coupling
//! interval is a run of at most `COUPLING_STEPS` water steps. Neither is calibrated, and there is no groundwater or
//! frozen soil.

use super::{MoistureSettings, SnowSettings, WeatherSettings};
use crate::error::Result;
use crate::fields::{CellField, Fields, Inputs, PlantCover, Snowpack, SoilWater, SurfaceWater, Values};
use crate::gpu::{Bindings, Commands, Pending, Texture, shader_struct};
use crate::raster::cell_count;
use crate::system::{
    ArchiveReader, ArchiveWriter, COUPLING_STEPS, Cadence, Calendar, Config, Declaration, LayerSpec, Occasion,
    PendingState, Rainfall, SavedState, Setup, Site, Stage, State, StepLimit, System,
};

/// The cells that one thread of `shaders/weather/column.wgsl` computes.
const STRIP: u32 = 8;
const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
/// The longest coupling interval in simulated seconds times the time-lapse. Rain, melt and drying each act once in an
/// interval, so it must be short beside the time that the soil takes to drain.
const MAX_INTERVAL: f64 = 2.0 * DAY;
/// The coupling intervals between two runs of the kernel that moves snow and soil water sideways.
const LATERAL_INTERVALS: u64 = 4;
/// A new world has snow where the day's mean temperature is under this, in °C.
const INITIAL_SNOW_TEMPERATURE: f64 = 3.8;
/// The key of `LandSurface::days` in a saved world's manifest. The saved format fixes the name.
const SAVED_DAYS: &str = "summary.almanac.days";
/// Four years of 365.25 days.
const DAYS_IN_FOUR_YEARS: f64 = 1461.0;

shader_struct!("weather/land_surface", LandSurfaceUniform);
shader_struct!("surface/initial_stores", Stores);

/// The system for `[weather]`, `[snow]` and `[moisture]`. It also brings the clouds' rain to the rivers.
#[derive(Clone, Copy, Default)]
pub(crate) struct LandSurface {
    /// Counts the days by which the time-lapse has moved the date.
    days: Calendar,
}

/// The three tables that this system reads.
#[derive(PartialEq)]
struct Tables {
    weather: WeatherSettings,
    snow: Option<SnowSettings>,
    moisture: Option<MoistureSettings>,
}

impl Tables {
    fn of(config: &Config) -> Self {
        let weather = config.table().cloned().unwrap_or_default();
        Self { weather, snow: config.active().cloned(), moisture: config.active().cloned() }
    }

    /// Whether snow or soil holds water. All rain then passes through them.
    fn has_storage(&self) -> bool {
        self.snow.is_some() || self.moisture.is_some()
    }
}

impl System for LandSurface {
    fn stage(&self) -> Stage {
        Stage::Weather
    }

    fn declare(&self, config: &Config) -> Declaration {
        let Tables { snow, moisture, .. } = Tables::of(config);
        Declaration {
            fields: vec![
                Snowpack::needed_if(snow.is_some()),
                SoilWater::needed_if(moisture.is_some()),
                PlantCover::needed_if(moisture.is_some_and(|soil| soil.transpiration > 0.0)),
            ],
            cadence: Cadence::CouplingInterval,
            private_bytes_per_cell: 0,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let tables = Tables::of(&state.config);
        let previous = setup.previous.map(Tables::of);
        if setup.occasion == Occasion::Change && previous.as_ref() == Some(&tables) {
            return Ok(());
        }
        for (index, strike) in tables.weather.strikes.iter().enumerate().filter(|_| state.config.environment.is_on_land)
        {
            state.grid().cell_at(strike.at, &format!("weather.strikes.{index}.at"))?;
        }
        // These files are read even when no field is new, so that a saved world holds them.
        let given = given_storage(state, &tables, &mut setup.inputs)?;

        let now = state.clock.wait_for_seconds()?;
        *self = setup.saved().copied().unwrap_or(*self);
        if let Some(previous) = previous.filter(|previous| previous.weather.time_lapse != tables.weather.time_lapse) {
            self.days.change_rate(now, previous.weather.days_per_hour());
        }
        state.revision.fields += 1;
        let written = WrittenFields { snow: setup.is_new::<Snowpack>(), soil: setup.is_new::<SoilWater>() };
        if written.snow || written.soil { self.fill_storage(state, &tables, &given, written) } else { Ok(()) }
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let snow = LayerSpec::of_field("snow", |cell: &Snowpack| cell.water_equivalent);
        let moisture = LayerSpec::of_field("moisture", |cell: &SoilWater| cell.depth);
        let layers =
            [state.fields.has::<Snowpack>().then_some(snow), state.fields.has::<SoilWater>().then_some(moisture)];
        layers.into_iter().flatten().collect()
    }

    /// The snow and the soil water become the surface rules' estimates for the new land.
    fn adopt_terrain(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        let tables = Tables::of(&state.config);
        if !tables.has_storage() {
            return Ok(());
        }
        let before = state.storage_totals()?;
        let given = given_storage(state, &tables, inputs)?;
        let written = WrittenFields { snow: tables.snow.is_some(), soil: tables.moisture.is_some() };
        self.fill_storage(state, &tables, &given, written)?;
        state.record_storage_change(before)
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let tables = Tables::of(&state.config);
        let interval = if tables.has_storage() { (MAX_INTERVAL / tables.weather.time_lapse) as f32 } else { f32::MAX };
        StepLimit { interval, ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        let tables = Tables::of(&state.config);
        let has_rivers = state.config.environment.has_surface_water;
        let rainfall = state.precipitation.rainfall();
        if !(tables.has_storage() || has_rivers && rainfall.from_clouds > 0.0) {
            return Ok(());
        }
        let uniform = self.uniform(&tables, state.config.environment.site, rainfall);
        let written = WrittenFields { snow: tables.snow.is_some(), soil: tables.moisture.is_some() };
        let bind = |state: &mut State| written.bind(state.bindings().constants("land", &uniform), &mut state.fields);

        let [columns, rows] = state.grid().padded_size();
        let bindings = bind(state).flag("HAS_RIVERS", has_rivers);
        let bindings = state.fields.advance::<SurfaceWater>(bindings);
        commands.run("weather/column", [columns, rows.div_ceil(STRIP)], &bindings);
        if tables.has_storage() && state.clock.steps().is_multiple_of(LATERAL_INTERVALS * COUPLING_STEPS) {
            commands.run("weather/lateral_flow", state.grid().size, &bind(state));
        }
        Ok(())
    }

    fn save(&self, _: &State) -> Option<PendingState> {
        Some(Pending::ready(*self).boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        let days: Calendar = archive.value(SAVED_DAYS)?;
        if !days.is_valid() {
            crate::error::bail!("manifest.json is damaged: its weather is impossible");
        }
        Ok(Some(Box::new(Self { days })))
    }
}

impl SavedState for LandSurface {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value(SAVED_DAYS, self.days)
    }
}

/// Where a date lies in the year's cycle of temperature. Temperatures are in °C.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct YearlyCycle {
    /// From -183 to 183.
    pub days_from_warmest: f32,
    pub mean_at_sea_level: f32,
    pub amplitude: f32,
    /// In °C/m.
    pub lapse_rate: f32,
}

impl LandSurface {
    /// The days by which the time-lapse has moved the date since time 0.
    pub fn days_elapsed(&self, state: &State) -> f64 {
        self.days.pending(state.clock.seconds(), Tables::of(&state.config).weather.days_per_hour())
    }

    /// The year's cycle of temperature, and the place in it of the date, in whole days since time 0.
    pub fn yearly_cycle(&self, state: &State) -> YearlyCycle {
        const YEAR: f64 = 365.25;
        let Site { day, latitude, heights: [lowest, _], snow_line, .. } = state.config.environment.site;
        let weather = Tables::of(&state.config).weather;
        let amplitude = weather.yearly_amplitude(latitude);
        let warmest = super::settings::WARMEST_DAY + if amplitude < 0.0 { YEAR / 2.0 } else { 0.0 };
        let days = day + self.days_elapsed(state).floor() - warmest;
        YearlyCycle {
            days_from_warmest: (days - YEAR * (days / YEAR).round()) as f32,
            mean_at_sea_level: weather.mean_at_sea_level(lowest, snow_line) as f32,
            amplitude: amplitude.abs() as f32,
            lapse_rate: (1e-3 * weather.lapse_rate) as f32,
        }
    }

    /// Today's mean air temperature in °C, at a height in metres.
    pub fn temperature(&self, state: &State, height: f64) -> f64 {
        let Site { day, latitude, heights: [lowest, _], snow_line, .. } = state.config.environment.site;
        let weather = Tables::of(&state.config).weather;
        let today = day + self.days_elapsed(state);
        weather.mean_at_sea_level(lowest, snow_line) + weather.seasonal_anomaly(today, latitude)
            - 1e-3 * weather.lapse_rate * height
    }

    /// Gives new snow and soil fields their first values: those in `given`, or else the surface rules' estimates.
    fn fill_storage(&self, state: &mut State, tables: &Tables, given: &Texture, written: WrittenFields) -> Result<()> {
        let degrees_above_snow = self.temperature(state, 0.0) - INITIAL_SNOW_TEMPERATURE;
        let stores = Stores {
            snow_line: (1e3 * degrees_above_snow / tables.weather.lapse_rate) as f32,
            capacity: state.config.environment.soil_capacity,
        };
        let bindings = state.config.environment.rules.bind(state.bind_rule_inputs(state.fields.bindings())?)?;
        let bindings = written.bind(bindings.constants("stores", &stores).texture("given", given), &mut state.fields);
        let mut commands = Commands::new(&state.gpu);
        commands.run("surface/initial_stores", state.grid().size, &bindings);
        commands.submit()
    }

    /// The settings in the kernels' units: metres, seconds, radians and °C. The date is in days.
    fn uniform(&self, tables: &Tables, site: Site, rainfall: Rainfall) -> LandSurfaceUniform {
        let weather = &tables.weather;
        let snow = tables.snow.clone().unwrap_or_default();
        let soil = tables.moisture.clone().unwrap_or_default();
        // The calendar counts from the simulated second at which the time-lapse last changed.
        let since = self.days.since().floor();
        let [hourly, daily] = [HOUR, DAY].map(|seconds| move |millimetres: f64| (1e-3 * millimetres / seconds) as f32);
        LandSurfaceUniform {
            // With no snow or soil, the water step adds the steady rain itself.
            rainfall: Rainfall { steady: rainfall.steady * f32::from(tables.has_storage()), ..rainfall },
            // Four years are a whole number of days, so wrapping there keeps both the season and the hour.
            day: (site.day + self.days.pending(since, weather.days_per_hour())).rem_euclid(DAYS_IN_FOUR_YEARS) as f32,
            since: since as u32,
            time_lapse: if tables.has_storage() { weather.time_lapse as f32 } else { 1.0 },
            wet_fraction: weather.wet_share as f32,
            mean_temperature: weather.mean_at_sea_level(site.heights[0], site.snow_line) as f32,
            lapse_rate: 1e-3 * weather.lapse_rate as f32,
            yearly_amplitude: weather.yearly_amplitude(site.latitude) as f32,
            daily_amplitude: weather.days as f32,
            latitude: site.latitude.to_radians() as f32,
            temperature_melt: daily(snow.melt),
            radiation_melt: hourly(snow.sun_melt),
            water_melt: hourly(snow.water_melt),
            snow_slope: snow.slide_angle.to_radians().tan().min(1e12) as f32,
            capacity: soil.capacity as f32,
            infiltration: hourly((soil.infiltration - soil.conductivity).max(0.0)),
            conductivity: hourly(soil.conductivity),
            transpiration: daily(soil.transpiration),
            drying: daily(soil.drying),
            seepage: daily(soil.seepage),
            spreading: daily(1e3 * soil.spreading),
            memory: (soil.memory * DAY).max(1e-6) as f32,
            seed: site.seed,
        }
    }
}

/// Which of the two fields a kernel writes.
#[derive(Clone, Copy)]
struct WrittenFields {
    snow: bool,
    soil: bool,
}

impl WrittenFields {
    /// Binds the snowpack and the soil water to read and write, and sets the flags that select the kernel's variant.
    fn bind(self, bindings: Bindings, fields: &mut Fields) -> Bindings {
        let bindings = bindings.flag("HAS_SNOW", self.snow).flag("HAS_SOIL", self.soil);
        let bindings = fields.advance_if::<Snowpack>(self.snow, bindings);
        fields.advance_if::<SoilWater>(self.soil, bindings)
    }
}

/// A texture of the starting snow water equivalent in metres and soil saturation that the scene gives, with -1 for
/// none.
fn given_storage(state: &State, tables: &Tables, inputs: &mut Inputs) -> Result<Texture> {
    let grid = state.grid();
    let depth = tables.snow.as_ref().and_then(|snow| snow.depth.as_ref());
    let depth = depth.map(|field| inputs.field::<SnowSettings>(grid, "snow.depth", field));
    let saturation = tables.moisture.as_ref().and_then(|moisture| moisture.saturation.as_ref());
    let saturation = saturation.map(|field| inputs.field::<MoistureSettings>(grid, "moisture.saturation", field));
    let values = [depth.transpose()?, saturation.transpose()?].map(|values| values.unwrap_or(Values::Uniform(-1.0)));
    let size = if values.iter().any(|values| matches!(values, Values::Cells(_))) { grid.size } else { [1; 2] };
    let texture = Texture::new(&state.gpu, "given", size, wgpu::TextureFormat::Rg32Float);
    let texels: Vec<_> = (0..cell_count(size)).map(|index| values.each_ref().map(|values| values.at(index))).collect();
    texture.write(&state.gpu, &texels)?;
    Ok(texture)
}
