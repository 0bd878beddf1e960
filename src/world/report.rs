//! The files that a run leaves: rasters, tables, the saved world, `report.json` and `report.html`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::balance::BalanceState;
use super::html::{self, Maps};
use super::{Balance, World};
use crate::error::Result;
use crate::fields::PlantCover;
use crate::files::{self, write_atomically};
use crate::gpu::Commands;
use crate::plants::Vegetation;
use crate::scene::Scene;
use crate::system::{GeologicalClock, System};
use crate::water::DISCHARGE_FILE;

/// One run of a world, which writes what `landform run` writes.
///
/// Start it, step the world in any way, and then finish it. Its report covers the steps in between.
#[must_use]
pub struct Run {
    folder: PathBuf,
    start: Moment,
    /// The wall time that passed before the first step.
    setup: Duration,
    stepping_began: Instant,
    warnings: Vec<String>,
}

const WORLD_FILE: &str = "world.landform";
const REPORT_FILE: &str = "report.json";
const PAGE_FILE: &str = "report.html";
/// The layers that sum up a whole run, and so are left out of its snapshots.
const SUMMARY_LAYERS: [&str; 4] = ["water_max", "speed_max", "hazard_max", "arrival"];
/// The layers that stay as they are unless the ground changes.
const GROUND_LAYERS: [&str; 4] = ["height", "drainage", "wear", "deposit"];

/// A point in a run, to report from or to.
struct Moment {
    steps: u64,
    time: Duration,
    geological_clock: GeologicalClock,
    balance: BalanceState,
}

impl Run {
    /// Makes those of [`start`](Self::start)'s checks that need no world, so that a mistake is reported before a long
    /// build. It writes nothing.
    pub fn check(scene: &Scene, folder: impl AsRef<Path>) -> Result<()> {
        [WORLD_FILE, REPORT_FILE, PAGE_FILE, "height.tif"]
            .iter()
            .try_for_each(|name| scene.check_output(folder.as_ref().join(name)))
    }

    /// Checks that `folder` can be written, making it if need be, and that no file of the run would replace one of the
    /// scene's inputs. Then it notes the world's present state.
    /// The report's `setup_s` is the wall time from `setup_began` until now.
    pub fn start(world: &World, folder: impl AsRef<Path>, setup_began: Instant) -> Result<Self> {
        world.protect_inputs_from_run(folder.as_ref())?;
        files::prepare_folder(folder.as_ref())?;
        let start = world.moment()?;
        let is_spared = world.scene.protect_inputs([folder.as_ref().join(DISCHARGE_FILE)]).is_err();
        let spared =
            is_spared.then(|| format!("{DISCHARGE_FILE} is one of the scene's inputs, so the outflow is not written"));
        Ok(Self {
            folder: folder.as_ref().to_owned(),
            start,
            setup: setup_began.elapsed(),
            stepping_began: Instant::now(),
            warnings: world.bare_heightmap_warning().into_iter().chain(spared).collect(),
        })
    }

    /// Notes on what the run does that its scene's author may not expect.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Saves the world as it is now into the run's folder, from which it can be resumed if the run never finishes. The
    /// time that this takes is left out of the report.
    pub fn checkpoint(&mut self, world: &World) -> Result<()> {
        let began = Instant::now();
        let saved = world.save(self.folder.join(WORLD_FILE));
        self.stepping_began += began.elapsed();
        saved
    }

    /// Refuses snapshots with these numbers if one would replace an input, so that this is reported before a long run.
    pub fn check_snapshots(&self, world: &World, numbers: impl IntoIterator<Item = u64>) -> Result<()> {
        let files = numbers.into_iter().flat_map(|number| self.snapshot_files(world, number));
        world.scene.protect_inputs(files.map(|(_, path)| path))
    }

    /// Writes each layer that changes with time under a number, such as `water_0001.tif`, and then a
    /// [`checkpoint`](Self::checkpoint). The time that this takes is left out of the report.
    pub fn snapshot(&mut self, world: &World, number: u64) -> Result<()> {
        let began = Instant::now();
        self.check_snapshots(world, [number])?;
        self.snapshot_files(world, number)
            .into_iter()
            .try_for_each(|(name, path)| world.layer_named(name)?.save(path))?;
        self.stepping_began += began.elapsed();
        self.checkpoint(world)
    }

    fn snapshot_files(&self, world: &World, number: u64) -> Vec<(&'static str, PathBuf)> {
        let is_ground_fixed = world.settings().erosion().is_none();
        let changes = |name: &&str| !(SUMMARY_LAYERS.contains(name) || is_ground_fixed && GROUND_LAYERS.contains(name));
        let names = world.output_layers().into_iter().filter(changes);
        names.map(|name| (name, self.folder.join(format!("{name}_{number:04}.tif")))).collect()
    }

    /// Times each kernel from now on, and adds those times to the report. Stepping is slower while it does.
    pub fn profile(&mut self, world: &mut World) -> Result<()> {
        world.set_profiling(true)?;
        self.stepping_began = Instant::now();
        Ok(())
    }

    /// Writes the saved world, the layers, the systems' tables, `report.html` and `report.json`, each atomically.
    /// Returns the report's JSON.
    pub fn finish(self, world: &mut World) -> Result<String> {
        let overhead = world.profiler().map(|profiler| profiler.overhead).unwrap_or_default();
        let stepping = self.stepping_began.elapsed().saturating_sub(overhead);
        world.finish_steps()?;
        world.save(self.folder.join(WORLD_FILE))?;
        // A change of settings since the start may have added files.
        world.protect_inputs_from_run(&self.folder)?;
        let mut maps = Maps::default();
        for name in world.output_layers() {
            let layer = world.layer_named(name)?;
            layer.save(self.folder.join(format!("{name}.tif")))?;
            maps.add(world, name, &layer)?;
        }
        world.scheduler.systems().try_for_each(|system| system.write_outputs(&world.state, &self.folder))?;
        // Earlier releases wrote no such file, so a scene may have its inflow under that name.
        let may_write_outflow = world.scene.protect_inputs([self.folder.join(DISCHARGE_FILE)]).is_ok();
        if world.settings().water().is_some()
            && world.flow_system().structures().sections.is_empty()
            && may_write_outflow
        {
            world.flow_system().discharges().write_csv(&self.folder, DISCHARGE_FILE)?;
        }
        files::write(&self.folder.join(PAGE_FILE), html::page(world, &maps, &self.warnings)?.as_bytes())?;
        let report = format!("{:#}", self.report(world, stepping.as_secs_f64())?);
        write_atomically(&self.folder.join(REPORT_FILE), |out| Ok(writeln!(out, "{report}")?))?;
        world.set_profiling(false)?;
        Ok(report)
    }

    /// The contents of `report.json`, for a run whose steps took `stepping_s` of wall time.
    fn report(&self, world: &World, stepping_s: f64) -> Result<Value> {
        let end = world.moment()?;
        let time_0 = Moment {
            steps: 0,
            time: Duration::ZERO,
            geological_clock: GeologicalClock::default(),
            balance: world.initial_balance_state(),
        };
        let mut report = world.report_between(&self.start, &end);
        report["adapter"] = world.gpu().name().into();
        report["kernel"] = world.kernel().to_string().into();
        report["cells"] = json!(world.size());
        report["cell_size"] = json!(world.cell_size());
        report["setup_s"] = self.setup.as_secs_f64().into();
        report["stepping_s"] = stepping_s.into();
        report["since_time_0"] = world.report_between(&time_0, &end);
        if let Some(profiler) = world.profiler() {
            let steps = ["steps", "geological_steps"].iter().filter_map(|key| report[key].as_u64()).sum::<u64>();
            report["gpu_bytes"] = world.gpu().bytes_in_use().map(|bytes| bytes - profiler.bytes()).into();
            report["copy_ms"] = profiler.copy_ms().into();
            report["step_ms"] = (steps > 0).then(|| 1e3 * stepping_s / steps as f64).into();
            report["kernels"] = profiler
                .kernels
                .iter()
                .map(|(name, time)| (*name, json!({ "calls": time.calls, "total_ms": time.total_ms })))
                .collect();
        }
        Ok(report)
    }
}

impl World {
    /// Has the driver compile the step's kernels now. It otherwise does so in the first steps, which then seem slow.
    pub fn warm_up(&self) -> Result<()> {
        // Some drivers compile a kernel only when it first runs.
        self.scheduler.step_miniature(&self.state).and_then(|()| self.gpu().wait())
    }

    /// Compiles the kernels that a step needs under the present settings. It does not wait for the GPU.
    pub(crate) fn compile_steps(&self) -> Result<()> {
        if !self.settings().is_on_land() {
            return Ok(());
        }
        if self.ecosystem().is_some() || self.fields().has::<PlantCover>() {
            let inputs = self.bind_rule_inputs(self.fields().bindings())?;
            self.state.config.environment.rules.habitat(&mut Commands::new(self.gpu()), &inputs, [1; 2])?;
        }
        if self.settings().has_geology() {
            // Each table's kernels are in the folder of its name.
            let folders = self.settings().geological_tables().map(|(table, _)| table).chain(["system"]);
            self.gpu().precompile(&folders.collect::<Vec<_>>())?;
        }
        self.scheduler.step_miniature(&self.state)
    }

    /// Writes `plants.csv` and `populations.csv` into a folder, atomically. With no ecosystem it writes nothing.
    pub fn write_plants(&self, folder: impl AsRef<Path>) -> Result<()> {
        let (vegetation, folder) = (self.scheduler.get::<Vegetation>(), folder.as_ref());
        self.scene.protect_inputs(vegetation.output_files(&self.state).iter().map(|name| folder.join(name)))?;
        vegetation.write_outputs(&self.state, folder)
    }

    fn protect_inputs_from_run(&self, folder: &Path) -> Result<()> {
        let layers = self.output_layers().into_iter().map(|name| folder.join(format!("{name}.tif")));
        let others = self.scheduler.systems().flat_map(|system| system.output_files(&self.state));
        self.scene.protect_inputs(
            layers.chain(others.chain([WORLD_FILE, REPORT_FILE, PAGE_FILE]).map(|name| folder.join(name))),
        )
    }

    /// Says what a bare heightmap's scene does unasked, if it still does any of it.
    fn bare_heightmap_warning(&self) -> Option<String> {
        let settings = Some(self.settings()).filter(|_| self.scene.is_bare_heightmap)?;
        let habits = [
            settings.water().is_some_and(|water| water.flowing).then_some("starts with its rivers and lakes full"),
            settings.erosion().map(|_| "erodes as it runs"),
        ];
        let habits = habits.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        (!habits.is_empty()).then(|| {
            format!("a bare heightmap {habits}; for a flood study on dry, fixed ground, name it as `terrain.file` in a .toml scene")
        })
    }

    fn moment(&self) -> Result<Moment> {
        Ok(Moment {
            steps: self.steps(),
            time: self.state.clock.time(),
            geological_clock: self.state.geological_clock,
            balance: self.balance_state()?,
        })
    }

    /// The steps, the simulated seconds and the mass balance from one moment to another, as JSON.
    fn report_between(&self, start: &Moment, end: &Moment) -> Value {
        let balance = self.balance_between(&start.balance, &end.balance);
        let terms = |Balance { start, added, removed, end }| json!({ "start": start, "added": added, "removed": removed, "end": end });
        let mut water = terms(balance.water);
        water["skipped"] = balance.water_skipped.into();
        let mut report = json!({
            "steps": end.steps.saturating_sub(start.steps),
            "simulated_s": end.time.saturating_sub(start.time).as_nanos() as f64 / 1e9,
            "water": water,
            "ground": terms(balance.ground),
        });
        if self.settings().has_geology() {
            let [start, end] = [start, end].map(|moment| moment.geological_clock);
            report["years"] = (end.years() - start.years()).into();
            report["geological_steps"] = end.steps().saturating_sub(start.steps()).into();
        }
        report
    }
}
