//! Water levels over time. They are read after every step and interpolated to even times,
//! so a gauge never changes the steps or the result.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::WaterSettings;
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, Commands, Gpu};
use crate::raster::Raster;

/// The steps that the GPU's log holds. It divides 2³², so the step count may wrap.
pub(crate) const LOG_STEPS: u64 = 256;
pub(crate) const MAX_RECORDED: usize = 50_000_000;

pub(crate) struct Gauges {
    names: Vec<String>,
    interval: Duration,
    cells: Buffer,
    pub(super) log: Buffer,
    /// The time and levels after the last step collected.
    latest: Option<(Duration, Vec<f64>)>,
    next_row: Duration,
    /// Rows of a time and a level for each gauge.
    pub record: Vec<f64>,
}

/// What the gauges depend on. When it changes, their record starts again.
pub(crate) fn recipe(settings: &WaterSettings) -> impl PartialEq + '_ {
    (&settings.gauges, settings.gauge_interval)
}

impl Gauges {
    /// Continues `record` from `now`.
    pub(super) fn new(
        gpu: &Gpu,
        settings: &WaterSettings,
        grid: &Grid,
        heights: &Raster,
        now: Duration,
        record: Vec<f64>,
    ) -> Result<Self> {
        let (mut names, mut cells) = (Vec::new(), Vec::new());
        for (index, gauge) in settings.gauges.iter().enumerate() {
            let key = |name: &str| format!("water.gauges.{index}.{name}");
            let [column, row] = grid.cell_at(gauge.at, &key("at"))?;
            if heights.at(column, row).is_nan() {
                return Err(Error::at_key(key("at"), "this gauge lies in a wall of nodata"));
            }
            if gauge.name.is_empty() || gauge.name == "time" || names.contains(&gauge.name) {
                return Err(Error::at_key(key("name"), "each gauge needs a name of its own, other than `time`"));
            }
            names.push(gauge.name.clone());
            cells.push([column, row]);
        }
        let interval = Duration::from_secs_f64(settings.gauge_interval);
        let first_row = if record.is_empty() {
            now.as_nanos().div_ceil(interval.as_nanos())
        } else {
            now.as_nanos() / interval.as_nanos() + 1
        };
        Ok(Self {
            interval,
            cells: Buffer::array(gpu, "gauge_cells", &cells),
            log: Buffer::zeroed(gpu, "readings", LOG_STEPS as usize * names.len().max(1) * size_of::<[u32; 4]>()),
            latest: None,
            next_row: Duration::from_nanos_u128(first_row * interval.as_nanos()),
            record,
            names,
        })
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Each gauge's name and present level.
    pub fn levels(&self) -> impl Iterator<Item = (&String, &f64)> {
        self.names.iter().zip(self.latest.iter().flat_map(|(_, levels)| levels))
    }

    pub(super) fn read(&self, commands: &mut Commands, state: Bindings) {
        commands.run(
            "water/gauges",
            [self.count() as u32, 1],
            &state.buffer("gauge_cells", &self.cells).buffer("readings", &self.log),
        );
    }

    /// Takes in the log's rows for `steps`.
    pub(super) fn collect(&mut self, log: &[[u32; 4]], steps: RangeInclusive<u64>) -> Result<()> {
        for step in steps {
            let readings = &log[(step % LOG_STEPS) as usize * self.count()..][..self.count()];
            let now = Duration::new(readings[0][0].into(), readings[0][1]);
            let levels: Vec<f64> = readings
                .iter()
                .map(|&[.., ground, depth]| [ground, depth].map(f32::from_bits).map(f64::from).iter().sum())
                .collect();
            let (then, before) = self.latest.take().unwrap_or_else(|| (now, levels.clone()));
            while self.next_row <= now {
                if self.record.len() >= MAX_RECORDED {
                    return Err(Error::at_key(
                        "water.gauge_interval",
                        format!("the gauges have recorded their limit of {MAX_RECORDED} values; raise the interval"),
                    ));
                }
                let back = if now > then { (now - self.next_row).div_duration_f64(now - then) } else { 0.0 };
                self.record.push(self.next_row.as_nanos() as f64 / 1e9);
                self.record.extend(levels.iter().zip(&before).map(|(level, before)| level + (before - level) * back));
                self.next_row += self.interval;
            }
            self.latest = Some((now, levels));
        }
        Ok(())
    }

    pub fn write_csv(&self, out: &mut impl Write) -> std::io::Result<()> {
        let headings: Vec<_> = self.names.iter().map(|name| crate::table::text_cell(name)).collect();
        writeln!(out, "time,{}", headings.join(","))?;
        for row in self.record.chunks(self.count() + 1) {
            write!(out, "{}", row[0])?;
            row[1..].iter().try_for_each(|level| write!(out, ",{level:.7}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
