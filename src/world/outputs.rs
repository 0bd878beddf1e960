//! The files that a run leaves.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::World;
use crate::error::Result;
use crate::fields::{Account, Totals};
use crate::files::write_atomically;

/// A moment to report from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub steps: u64,
    time: std::time::Duration,
    volumes: [f64; 2],
    ledger: Totals,
}

/// Wall times of a run.
pub(crate) struct Timings {
    pub setup_s: f64,
    pub stepping_s: f64,
}

impl World {
    pub(crate) fn mark(&self) -> Result<Mark> {
        Ok(Mark {
            steps: self.steps(),
            time: self.water.clock.time(),
            volumes: self.volumes()?,
            ledger: self.fields.ledger.totals(&self.gpu)?,
        })
    }

    /// Writes every file of the systems that run, and returns the report on the time since `start`.
    pub(crate) fn write_outputs(&self, folder: &Path, start: &Mark, timings: &Timings) -> Result<Value> {
        self.save(folder.join("world.landform"))?;
        self.layers().try_for_each(|(name, layer)| self.layer(layer)?.save(folder.join(format!("{name}.tif"))))?;
        self.write_plants(folder)?;
        self.write_cluster(folder)?;
        self.planet.as_ref().map_or(Ok(()), |planet| planet.write(&self.gpu, folder))?;
        if self.water.gauges.count() > 0 {
            write_atomically(&folder.join("gauges.csv"), |out| Ok(self.water.gauges.write_csv(out)?))?;
        }
        let report = self.report(start, timings)?;
        write_atomically(&folder.join("report.json"), |out| Ok(writeln!(out, "{report:#}")?))?;
        Ok(report)
    }

    fn report(&self, start: &Mark, timings: &Timings) -> Result<Value> {
        let end = self.mark()?;
        let mut report = self.between(start, &end);
        report["adapter"] = self.gpu.name().into();
        report["cells"] = json!(self.planet.as_ref().map_or(self.fields.grid.size, |planet| planet.settings.cells));
        report["cell_size"] = json!(self.planet.is_none().then_some(self.fields.grid.cell));
        report["setup_s"] = timings.setup_s.into();
        report["stepping_s"] = timings.stepping_s.into();
        report["since_time_0"] = self.between(&Mark { volumes: self.first_volumes, ..Mark::default() }, &end);
        if let Some(profiler) = &self.profiler {
            report["gpu_bytes"] = self.gpu.bytes_in_use().map(|bytes| bytes - profiler.bytes()).into();
            report["copy_ms"] = profiler.copy_ms().into();
            report["step_ms"] =
                (end.steps > start.steps).then(|| 1e3 * timings.stepping_s / (end.steps - start.steps) as f64).into();
            report["kernels"] = profiler
                .kernels
                .iter()
                .map(|(name, time)| (*name, json!({ "calls": time.calls, "total_ms": time.total_ms })))
                .collect();
        }
        Ok(report)
    }

    fn between(&self, start: &Mark, end: &Mark) -> Value {
        let booked =
            |account| (end.ledger.metres(account) - start.ledger.metres(account)) * self.fields.grid.cell_area();
        let ledger = |index: usize, added, removed| json!({ "start": start.volumes[index], "added": booked(added), "removed": booked(removed), "end": end.volumes[index] });
        let mut water = ledger(0, Account::WaterAdded, Account::WaterRemoved);
        water["skipped"] = booked(Account::WaterSkipped).into();
        json!({
            "steps": end.steps - start.steps,
            "simulated_s": (end.time - start.time).as_nanos() as f64 / 1e9,
            "water": water,
            "ground": ledger(1, Account::GroundAdded, Account::GroundRemoved),
        })
    }
}
