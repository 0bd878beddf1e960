//! Stage hydrographs: the water level and the speed over time at chosen cells.
//!
//! The level is logged after every step and interpolated to evenly spaced times, so a gauge never changes the steps or
//! the result.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{WaterSettings, series, water_settings};
use crate::error::{Error, Result, bail};
use crate::gpu::{Buffer, Commands, Download, Pending, shader_struct};
use crate::series::Measure;
use crate::system::{
    ArchiveReader, ArchiveWriter, Cadence, Config, Declaration, LayerSpec, MAX_STEPS_PER_SUBMISSION, Occasion,
    PendingState, SavedState, Setup, Stage, State, System,
};
use crate::table::write_series;

/// The most times and levels that the record may hold.
const MAX_VALUES: usize = 50_000_000;

const LEVELS_FILE: &str = "gauges.csv";
const SPEEDS_FILE: &str = "gauge_speeds.csv";

shader_struct!("water/gauges", GaugeReading);

/// The stage hydrograph of one of the scene's `water.gauges`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GaugeRecord {
    /// The gauge's name in the scene.
    pub name: String,
    /// The simulated times of the readings in seconds, `water.gauge_interval` apart.
    pub times: Vec<f64>,
    /// The height of the water's surface at each time in metres, or of the ground where it is dry.
    pub levels: Vec<f64>,
    /// The water's depth-averaged speed at each time in m/s. It is NaN in the rows of a world that was saved with none.
    pub speeds: Vec<f64>,
}

/// The system that records the gauges.
#[derive(Default)]
pub(crate) struct Gauges {
    /// `None` if the scene has no gauges.
    logger: Option<Logger>,
    table: GaugeTable,
    /// Each gauge's measured levels, as seconds and metres. They are empty if it has none.
    pub observed: Arc<Vec<Vec<[f64; 2]>>>,
}

/// The GPU's side of the gauges.
struct Logger {
    cells: Buffer,
    /// A ring buffer with one row of entries for each step.
    log: Buffer,
    /// Each readback of the log that has not been collected and the steps that are new in it, oldest first.
    pending: VecDeque<(Download, RangeInclusive<u64>)>,
}

/// The gauges' levels at each multiple of `interval`.
#[derive(Clone, Default)]
pub(crate) struct GaugeTable {
    pub names: Vec<String>,
    /// Rows of a time in seconds followed by a level in metres for each gauge.
    pub values: Arc<Vec<f64>>,
    /// The speed in m/s at each gauge, for each of those rows.
    speeds: Arc<Vec<f32>>,
    /// The time after the last step that was collected, and the levels followed by the speeds.
    pub latest: Option<(Duration, Vec<f64>)>,
    interval: Duration,
    next_row: Duration,
}

/// The settings that the record depends on. When they change, it starts again.
fn dependencies(settings: &WaterSettings) -> impl PartialEq + '_ {
    (settings.gauges.iter().map(|gauge| (&gauge.name, gauge.at)).collect::<Vec<_>>(), settings.gauge_interval)
}

/// Refuses a run of `seconds` whose rows would not fit beside the `recorded` values.
pub(crate) fn check_gauge_capacity(settings: &WaterSettings, recorded: usize, seconds: f64) -> Result<()> {
    let columns = settings.gauges.len() as f64 + 1.0;
    let rows = (MAX_VALUES.saturating_sub(recorded) as f64 / columns).floor();
    if settings.gauges.is_empty() || seconds / settings.gauge_interval < rows {
        return Ok(());
    }
    let message = format!(
        "in {seconds} s the gauges would pass their limit of {MAX_VALUES} values; raise `water.gauge_interval` to {:.4} s or more",
        1.01 * seconds / rows.max(1.0) + 1e-4
    );
    Err(Error::at_key("water.gauge_interval", message))
}

impl System for Gauges {
    fn stage(&self) -> Stage {
        Stage::Measurement
    }

    fn declare(&self, config: &Config) -> Declaration {
        let has_gauges = config.active::<WaterSettings>().is_some_and(|water| !water.gauges.is_empty());
        Declaration { cadence: Cadence::Steps(1).when(has_gauges), ..Declaration::PASSIVE }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = water_settings(&state.config);
        let is_same =
            setup.previous.is_some_and(|previous| dependencies(&water_settings(previous)) == dependencies(&settings));
        let has_same_series = setup.previous.is_some_and(|previous| water_settings(previous).gauges == settings.gauges);
        if is_same && has_same_series && setup.occasion == Occasion::Change {
            return Ok(());
        }
        let mut observed = Vec::new();
        for (index, gauge) in settings.gauges.iter().enumerate() {
            let key = format!("water.gauges.{index}.observed");
            let points =
                gauge.observed.as_ref().map(|series| series::points(series, Measure::Level, &key, &mut setup.inputs));
            observed.push(points.transpose()?.unwrap_or_default());
        }
        if is_same && setup.occasion == Occasion::Change {
            self.observed = observed.into();
            return Ok(());
        }
        let logger = (!settings.gauges.is_empty()).then(|| Logger::new(state, &settings)).transpose()?;
        let saved = setup.saved::<GaugeTable>().filter(|_| is_same);
        state.clock.wait_for_seconds()?;
        let table = saved.cloned().unwrap_or_default().continuing(&settings, state.clock.time());
        *self = Self { logger, table, observed: observed.into() };

        // The first reading is of the present moment, so that the next step has one to interpolate from.
        let Some(logger) = &self.logger else { return Ok(()) };
        let mut commands = Commands::new(&state.gpu);
        self.record_reading(&mut commands, state);
        commands.submit()?;
        self.table.ingest(&logger.log.read(&state.gpu)?, state.clock.steps()..=state.clock.steps())
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        Vec::new()
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        self.record_reading(commands, state);
        Ok(())
    }

    fn after_edit(&mut self, commands: &mut Commands, state: &mut State) {
        self.record_reading(commands, state);
    }

    fn request_readback(&mut self, state: &State, steps: RangeInclusive<u64>) {
        if let Some(logger) = &mut self.logger {
            logger.pending.push_back((logger.log.download(&state.gpu), steps));
        }
    }

    fn collect_readback(&mut self) -> Result<()> {
        let Some(logger) = &mut self.logger else { return Ok(()) };
        while let Some((log, steps)) = logger.pending.pop_front_if(|(log, _)| log.has_arrived()) {
            self.table.ingest(&log.arrived()?, steps)?;
        }
        Ok(())
    }

    fn save(&self, _: &State) -> Option<PendingState> {
        Some(self.download_table().boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        let names: Vec<_> = water_settings(archive.config).gauges.into_iter().map(|gauge| gauge.name).collect();
        let shape = [archive.value::<usize>("gauge_rows")?, 1 + names.len()];
        if shape[0].saturating_mul(shape[1]) > 2 * MAX_VALUES {
            bail!("manifest.json is damaged: its count of gauge rows is impossible");
        }
        let speeds = match archive.value::<Option<bool>>("has_gauge_speeds")? {
            Some(true) => archive.array("gauge_speeds", &[shape[0], names.len()])?,
            _ => vec![f32::NAN; shape[0] * names.len()],
        };
        Ok(Some(Box::new(GaugeTable {
            names,
            values: Arc::new(archive.array("gauges", &shape)?),
            speeds: Arc::new(speeds),
            ..GaugeTable::default()
        })))
    }

    fn output_files(&self, _: &State) -> Vec<&'static str> {
        self.logger.iter().flat_map(|_| [LEVELS_FILE, SPEEDS_FILE]).collect()
    }

    fn write_outputs(&self, state: &State, folder: &Path) -> Result<()> {
        if self.logger.is_none() {
            return Ok(());
        }
        let table = self.download_table().wait(&state.gpu)?;
        let rows = table.rows().map(|row| (row[0], row[1..].iter().map(|level| format!("{level:.7}"))));
        write_series(&folder.join(LEVELS_FILE), &table.names, rows)?;
        let cell = |speed: &f32| if speed.is_nan() { String::new() } else { format!("{speed:.6}") };
        let rows = table.rows().zip(table.speeds.chunks(table.names.len()));
        write_series(
            &folder.join(SPEEDS_FILE),
            &table.names,
            rows.map(|(row, speeds)| (row[0], speeds.iter().map(cell))),
        )
    }
}

impl Gauges {
    /// A copy that shares the record so far, and adds nothing to it.
    pub fn record_only(&self) -> Self {
        Self { logger: None, table: self.table.clone(), observed: Arc::clone(&self.observed) }
    }

    /// The levels as far as they have been read back. It never waits.
    pub fn table(&self) -> &GaugeTable {
        &self.table
    }

    /// The levels up to the last submitted step.
    pub fn download_table(&self) -> Pending<GaugeTable> {
        let mut table = self.table.clone();
        let logs = self.logger.as_ref().map(|logger| logger.pending.clone()).unwrap_or_default();
        Pending::new(move |gpu| {
            for (log, steps) in logs {
                table.ingest(&log.wait(gpu)?, steps)?;
            }
            Ok(table)
        })
    }

    /// Records the kernel that writes each gauge's level into the log's row for the present step.
    fn record_reading(&self, commands: &mut Commands, state: &State) {
        let Some(Logger { cells, log, .. }) = &self.logger else { return };
        let bindings = state.bindings().buffer("gauge_cells", cells).buffer("readings", log);
        commands.run("water/gauges", [self.table.names.len() as u32, 1], &bindings);
    }
}

impl Logger {
    /// Finds each gauge's cell. Refuses a gauge that is off the map, in a wall, or not uniquely named.
    fn new(state: &State, settings: &WaterSettings) -> Result<Self> {
        let mut cells = Vec::new();
        for (index, gauge) in settings.gauges.iter().enumerate() {
            let key = |name: &str| format!("water.gauges.{index}.{name}");
            let [column, row] = state.grid().cell_at(gauge.at, &key("at"))?;
            if state.terrain.heights.at(column, row).is_nan() {
                return Err(Error::at_key(key("at"), "this gauge lies in a wall of nodata"));
            }
            if state.buildings.covers(state.grid().index([column, row])) {
                return Err(Error::at_key(key("at"), "this gauge lies in a building"));
            }
            let is_taken = settings.gauges[..index].iter().any(|other| other.name == gauge.name);
            if gauge.name.is_empty() || gauge.name == "time" || is_taken {
                return Err(Error::at_key(key("name"), "each gauge needs a name of its own, other than `time`"));
            }
            cells.push([column, row]);
        }
        let log_bytes = MAX_STEPS_PER_SUBMISSION as usize * cells.len() * size_of::<GaugeReading>();
        Ok(Self {
            cells: Buffer::array(&state.gpu, "gauge_cells", &cells),
            log: Buffer::zeroed(&state.gpu, "readings", log_bytes),
            pending: VecDeque::new(),
        })
    }
}

impl GaugeTable {
    /// A table that holds these rows, and adds its next one at the first multiple of the interval from `now` that they
    /// lack.
    fn continuing(self, settings: &WaterSettings, now: Duration) -> Self {
        let interval = Duration::from_secs_f64(settings.gauge_interval);
        let next_index = if self.values.is_empty() {
            now.as_nanos().div_ceil(interval.as_nanos())
        } else {
            now.as_nanos() / interval.as_nanos() + 1
        };
        Self {
            names: settings.gauges.iter().map(|gauge| gauge.name.clone()).collect(),
            values: self.values,
            speeds: self.speeds,
            latest: None,
            interval,
            next_row: Duration::from_nanos_u128(next_index * interval.as_nanos()),
        }
    }

    /// Each row: a time followed by a level for each gauge.
    pub fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.values.chunks(self.names.len() + 1)
    }

    /// One record for each gauge.
    pub fn records(&self) -> Vec<GaugeRecord> {
        let column = |index: usize| self.rows().map(|row| row[index]).collect();
        let record = |(name, index): (&String, usize)| GaugeRecord {
            name: name.clone(),
            times: column(0),
            levels: column(index),
            speeds: self.speeds.chunks(self.names.len()).map(|row| row[index - 1].into()).collect(),
        };
        self.names.iter().zip(1..).map(record).collect()
    }

    /// Adds a row for each multiple of the interval that `steps` passed, interpolated linearly between their entries in
    /// `log`.
    fn ingest(&mut self, log: &[GaugeReading], steps: RangeInclusive<u64>) -> Result<()> {
        let count = self.names.len();
        for step in steps {
            let entries = &log[(step % MAX_STEPS_PER_SUBMISSION) as usize * count..][..count];
            let now = Duration::new(entries[0].seconds.into(), entries[0].nanoseconds);
            let levels = entries.iter().map(|entry| f64::from(entry.ground) + f64::from(entry.depth));
            let readings: Vec<f64> = levels.chain(entries.iter().map(|entry| entry.speed.into())).collect();
            let (then, before) = self.latest.take().unwrap_or_else(|| (now, readings.clone()));
            while self.next_row <= now {
                if self.values.len() >= MAX_VALUES {
                    return Err(Error::at_key(
                        "water.gauge_interval",
                        format!("the gauges have recorded their limit of {MAX_VALUES} values; raise the interval"),
                    ));
                }
                let earlier_weight = if now > then { (now - self.next_row).div_duration_f64(now - then) } else { 0.0 };
                let values = Arc::make_mut(&mut self.values);
                values.push(self.next_row.as_nanos() as f64 / 1e9);
                let mut row =
                    readings.iter().zip(&before).map(|(value, before)| value + (before - value) * earlier_weight);
                values.extend(row.by_ref().take(count));
                Arc::make_mut(&mut self.speeds).extend(row.map(|speed| speed as f32));
                self.next_row += self.interval;
            }
            self.latest = Some((now, readings));
        }
        Ok(())
    }
}

impl SavedState for GaugeTable {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value("gauge_rows", self.rows().len())?;
        if !self.names.is_empty() {
            archive.value("has_gauge_speeds", true)?;
            archive.array("gauge_speeds", &[self.rows().len(), self.names.len()], &self.speeds)?;
        }
        archive.array("gauges", &[self.rows().len(), self.names.len() + 1], &self.values)
    }
}
