//! Discharge hydrographs: what leaves the map, and what passes each section and culvert.
//!
//! The record holds cumulative volumes. A row of a hydrograph is the mean from halfway to the row before until halfway
//! to the next, so it is not delayed, loses no pulse, and integrates by the trapezoidal rule to exactly the volume.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};
use crate::system::{ArchiveReader, ArchiveWriter, SavedState};
use crate::table::write_series;

pub(crate) const DISCHARGE_FILE: &str = "discharge.csv";
pub(super) const CULVERT_FILE: &str = "culverts.csv";
/// Past either of these, the record keeps one row in `THINNING`.
const MAX_ROWS: usize = 250_000;
const MAX_VALUES: usize = 16_000_000;
/// It is odd, so that the times halfway between the new rows are among those halfway between the old.
const THINNING: u32 = 3;
const SAVED_KEY: &str = "discharge";

/// The discharge hydrograph of all that leaves the map, of a section or of a culvert.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DischargeRecord {
    /// `outflow`, or the name of the section or the culvert.
    pub name: String,
    /// The simulated times in seconds, `water.gauge_interval` apart but for the first and the last.
    pub times: Vec<f64>,
    /// The mean discharge around each time, in m³/s.
    pub flows: Vec<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DischargeTable {
    /// `outflow`, then the sections, and then the culverts. It is empty in a world that has had no water.
    pub names: Vec<String>,
    /// The number of names before the culverts'.
    pub first_culvert: usize,
    /// The time between the rows of a hydrograph.
    interval: Duration,
    start: Duration,
    /// The end of the last step.
    end: Duration,
    /// The volume in m³ that has passed each by then.
    pub volumes: Vec<f64>,
    /// The same volumes at each time that is halfway between two multiples of the interval, and after `start`.
    #[serde(skip)]
    history: Arc<Vec<f64>>,
}

impl DischargeTable {
    pub(super) fn new(sections: Vec<String>, culverts: Vec<String>, interval: f64, now: Duration) -> Self {
        let first_culvert = 1 + sections.len();
        let names = [vec!["outflow".to_owned()], sections, culverts].concat();
        let interval = Duration::from_secs_f64(interval);
        Self {
            volumes: vec![0.0; names.len()],
            names,
            first_culvert,
            interval,
            start: now,
            end: now,
            history: Arc::default(),
        }
    }

    /// The number of halfway times up to and including this one.
    fn marks_until(&self, time: Duration) -> u128 {
        (2 * time.as_nanos() + self.interval.as_nanos()) / (2 * self.interval.as_nanos())
    }

    /// The rows that `history` has at a time.
    fn rows_until(&self, time: Duration) -> u128 {
        self.marks_until(time) - self.marks_until(self.start)
    }

    /// The time in seconds of a row of `history`.
    fn mark(&self, row: usize) -> f64 {
        ((self.marks_until(self.start) + row as u128) as f64 + 0.5) * self.interval.as_secs_f64()
    }

    /// Adds a step that ended at `end`, in which these volumes passed.
    pub(super) fn add_step(&mut self, end: Duration, passed: impl Iterator<Item = f64> + Clone) {
        let count = self.names.len();
        while self.rows_until(end) > MAX_ROWS.min(MAX_VALUES / count) as u128 {
            let skipped =
                (THINNING / 2 + THINNING - (self.marks_until(self.start) % u128::from(THINNING)) as u32) % THINNING;
            let kept = self.history.chunks(count).skip(skipped as usize).step_by(THINNING as usize);
            self.history = Arc::new(kept.flatten().copied().collect());
            self.interval *= THINNING;
        }
        for row in self.history.len() / count..self.rows_until(end) as usize {
            let fraction = (self.mark(row) - self.end.as_secs_f64()) / (end - self.end).as_secs_f64();
            let volumes = self.volumes.iter().zip(passed.clone()).map(|(before, passed)| before + fraction * passed);
            Arc::make_mut(&mut self.history).extend(volumes);
        }
        self.volumes.iter_mut().zip(passed).for_each(|(volume, passed)| *volume += passed);
        self.end = end;
    }

    /// The volume that had passed a column by a time in seconds, by linear interpolation.
    fn volume_at(&self, column: usize, time: f64) -> f64 {
        let rows = self.history.len() / self.names.len();
        let next = (((time - self.mark(0)) / self.interval.as_secs_f64() + 1.0) as usize).min(rows);
        let known = |row: usize| [self.mark(row), self.history[row * self.names.len() + column]];
        let before = next.checked_sub(1).map_or([self.start.as_secs_f64(), 0.0], known);
        let after = if next < rows { known(next) } else { [self.end.as_secs_f64(), self.volumes[column]] };
        crate::settings::interpolate(&[before, after], time)
    }

    /// The times of a hydrograph in seconds: the record's two ends, and the multiples of its interval between them. If
    /// those are more than `most`, every so many are taken.
    pub fn times(&self, most: usize) -> Vec<f64> {
        let stride = self.rows_until(self.end).div_ceil(most as u128).max(1);
        let [start, end, interval] = [self.start, self.end, self.interval * stride as u32].map(|time| time.as_nanos());
        let between = (start / interval + 1..end.div_ceil(interval)).map(|multiple| multiple * interval);
        std::iter::once(start)
            .chain(between)
            .chain((end > start).then_some(end))
            .map(|time| time as f64 / 1e9)
            .collect()
    }

    /// A column's discharge in m³/s at each of `times`.
    pub fn flows(&self, column: usize, times: &[f64]) -> Vec<f64> {
        let around = |row: usize| {
            let [from, to] =
                [row.saturating_sub(1), (row + 1).min(times.len() - 1)].map(|other| times[row].midpoint(times[other]));
            if to > from { (self.volume_at(column, to) - self.volume_at(column, from)) / (to - from) } else { 0.0 }
        };
        (0..times.len()).map(around).collect()
    }

    pub fn records(&self) -> Vec<DischargeRecord> {
        let record = |(column, name): (usize, &String)| {
            let times = self.times(usize::MAX);
            DischargeRecord { name: name.clone(), flows: self.flows(column, &times), times }
        };
        self.names.iter().enumerate().map(record).collect()
    }

    /// Writes `CULVERT_FILE` or `DISCHARGE_FILE` into a folder.
    pub fn write_csv(&self, folder: &Path, name: &str) -> Result<()> {
        let columns = if name == CULVERT_FILE { self.first_culvert..self.names.len() } else { 0..self.first_culvert };
        let times = self.times(usize::MAX);
        let flows: Vec<_> = columns.clone().map(|column| self.flows(column, &times)).collect();
        let rows =
            times.iter().enumerate().map(|(row, time)| (*time, flows.iter().map(move |flows| Significant(flows[row]))));
        write_series(&folder.join(name), &self.names[columns], rows)
    }

    /// Reads what `write` wrote. A world of the first release has none.
    pub(super) fn load(archive: &mut ArchiveReader) -> Result<Option<Self>> {
        let Some(mut table) = archive.value::<Option<Self>>(SAVED_KEY)? else { return Ok(None) };
        let count = table.names.len();
        let is_valid = (1..=count).contains(&table.first_culvert)
            && table.volumes.len() == count
            && (1e-5..1e11).contains(&table.interval.as_secs_f64())
            && table.start <= table.end
            && table.end.as_secs() <= u32::MAX.into()
            && table.rows_until(table.end) <= (MAX_VALUES / count) as u128;
        if !is_valid {
            bail!("manifest.json is damaged: its record of discharges is impossible");
        }
        table.history = archive.array(SAVED_KEY, &[table.rows_until(table.end) as usize, count])?.into();
        Ok(Some(table))
    }

    /// Whether it can go on at a time, with the same columns as another.
    pub(super) fn can_continue_as(&self, fresh: &Self) -> bool {
        (&self.names, self.first_culvert) == (&fresh.names, fresh.first_culvert) && self.end <= fresh.end
    }
}

impl SavedState for DischargeTable {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value(SAVED_KEY, self)?;
        archive.array(SAVED_KEY, &[self.history.len() / self.names.len(), self.names.len()], &self.history)
    }
}

/// Shows a discharge to the seven digits that it is good to, whether it is a tank's or a river's.
struct Significant(f64);

impl std::fmt::Display for Significant {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", if self.0.abs() < 1e-15 { 0.0 } else { self.0 as f32 })
    }
}

#[test]
fn a_hydrograph_integrates_to_its_volume_however_it_is_thinned() {
    for (interval, start) in [(7.0, 0.0), (0.3, 11.1), (1e-4, 2.00037), (500.0, 3.0)] {
        let mut table = DischargeTable::new(Vec::new(), Vec::new(), interval, Duration::from_secs_f64(start));
        // The volume is the square of the time since the start, so the discharge is twice that time.
        for step in 1..=1000 {
            let [before, after] = [step - 1, step].map(|step| 0.1 * f64::from(step));
            table.add_step(Duration::from_secs_f64(start + after), std::iter::once(after * after - before * before));
        }
        let [DischargeRecord { times, flows, .. }] = &table.records()[..] else { panic!() };
        let area: f64 =
            (1..times.len()).map(|row| (times[row] - times[row - 1]) * flows[row].midpoint(flows[row - 1])).sum();
        assert!((area / 1e4 - 1.0).abs() < 1e-9 && times.len() <= MAX_ROWS + 2, "{interval}: {area}");
        let mut inner = times.iter().zip(flows).skip(2).take(times.len().saturating_sub(4));
        assert!(inner.all(|(time, flow)| (flow - 2.0 * (time - start)).abs() < 0.11), "{interval}");
    }
}
