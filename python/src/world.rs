//! Devices and worlds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Instant;

use landform::{Balance, Brush, Camera, Error, Goal, Renderer, Run};
use pyo3::prelude::*;

use crate::error::{LandformError, OrRaise, unknown};
use crate::export::ExportOptions;
use crate::progress::{Callback, observed, report};
use crate::raster::Raster;
use crate::scene::{Held, Scene};

#[pyclass(frozen, module = "landform._native")]
pub struct Gpu(pub landform::Gpu);

#[pymethods]
impl Gpu {
    #[new]
    fn new(py: Python, worker: usize, name: Option<&str>) -> PyResult<Self> {
        Ok(Self(py.detach(|| landform::Gpu::for_worker(worker, name)).or_raise()?.with_progress(report)))
    }

    fn with_kernel(&self, kernel: &str) -> PyResult<Self> {
        Ok(Self(self.0.with_kernel(kernel.parse().or_raise()?)))
    }
}

#[pyclass(frozen, module = "landform._native")]
pub struct World {
    world: Mutex<landform::World>,
    /// It is made for the first picture, and keeps its caches for the next.
    renderer: Mutex<Option<Renderer>>,
}

/// What to change in the scene's camera, by name.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct CameraOptions {
    map: bool,
    target: Option<[f64; 2]>,
    distance: Option<f64>,
    heading: Option<f64>,
    pitch: Option<f64>,
}

/// A name, its times, and the values of each of `N` quantities at those times.
type Hydrograph<const N: usize> = (String, Vec<f64>, [Vec<f64>; N]);

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, gpu: &Gpu, scene: &Scene, progress: Callback) -> PyResult<Self> {
        let build = || landform::World::with_progress(&gpu.0, &scene.0, |fraction| report("Building", fraction));
        Ok(Self { world: observed(py, progress, || build().or_raise())?.into(), renderer: Mutex::default() })
    }

    /// The seconds, the steps and the years.
    fn clocks(&self) -> PyResult<(f64, u64, f64)> {
        self.lock().map(|world| (world.time(), world.steps(), world.years()))
    }

    fn size(&self) -> PyResult<[u32; 2]> {
        Ok(self.lock()?.size())
    }

    fn cell_size(&self) -> PyResult<Option<[f64; 2]>> {
        Ok(self.lock()?.cell_size())
    }

    fn map_point(&self, cells: [f64; 2]) -> PyResult<[f64; 2]> {
        Ok(self.lock()?.map_point(cells))
    }

    fn adapter(&self) -> PyResult<String> {
        Ok(self.lock()?.gpu().name())
    }

    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.lock()?.warnings().to_vec())
    }

    fn get(&self, key: &str) -> PyResult<Option<String>> {
        self.lock()?.get(key).or_raise()
    }

    fn set(&self, py: Python, assignment: &str, held: Held) -> PyResult<()> {
        self.work(py, None, |world| {
            held.iter().try_for_each(|(name, raster)| world.hold(name, &raster.get().0))?;
            world.set(assignment)
        })
    }

    fn field(&self, py: Python, key: &str) -> PyResult<Raster> {
        self.work(py, None, |world| world.field(key).map(Raster))
    }

    fn advance(&self, py: Python, seconds: f64, progress: Callback) -> PyResult<()> {
        self.work(py, progress, |world| advance(world, seconds))
    }

    fn step(&self, py: Python, steps: u64, progress: Callback) -> PyResult<()> {
        self.work(py, progress, |world| {
            let goal = Goal::Step(world.steps().saturating_add(steps));
            run_until(world, goal, "Simulating", steps as f64, |world| world.steps() as f64)
        })
    }

    fn evolve(&self, py: Python, years: f64, progress: Callback) -> PyResult<()> {
        self.work(py, progress, |world| {
            run_until(world, world.goal_after_years(years)?, "Evolving", years, landform::World::years)
        })
    }

    /// Returns the report's JSON, and the run's warnings.
    fn run(&self, py: Python, folder: PathBuf, seconds: f64, progress: Callback) -> PyResult<(String, Vec<String>)> {
        self.work(py, progress, |world| {
            world.goal_after(seconds)?;
            let run = Run::start(world, folder, Instant::now())?;
            let warnings = run.warnings().to_vec();
            // Whatever stops the run, its work so far is written.
            advance(world, seconds).and(run.finish(world)).map(|report| (report, warnings))
        })
    }

    fn layer_names(&self) -> PyResult<Vec<&'static str>> {
        Ok(self.lock()?.layer_names())
    }

    fn layer(&self, py: Python, name: &str) -> PyResult<Raster> {
        self.work(py, None, |world| world.layer_named(name).map(Raster))
    }

    fn set_layer(&self, py: Python, name: &str, raster: &Raster) -> PyResult<()> {
        self.work(py, None, |world| world.set_layer(name, &raster.0))
    }

    /// Each gauge's levels and speeds.
    fn gauges(&self, py: Python) -> PyResult<Vec<Hydrograph<2>>> {
        let records = self.work(py, None, |world| world.gauges())?;
        Ok(records.into_iter().map(|gauge| (gauge.name, gauge.times, [gauge.levels, gauge.speeds])).collect())
    }

    fn discharges(&self, py: Python) -> PyResult<Vec<Hydrograph<1>>> {
        let records = self.work(py, None, |world| world.discharges())?;
        Ok(records.into_iter().map(|section| (section.name, section.times, [section.flows])).collect())
    }

    /// The terms of the water and of the ground, and the water that was skipped.
    fn mass_balance(&self, py: Python) -> PyResult<([BTreeMap<&'static str, f64>; 2], f64)> {
        let balance = self.work(py, None, |world| world.mass_balance())?;
        let terms = |Balance { start, added, removed, end, .. }| {
            BTreeMap::from([("start", start), ("added", added), ("removed", removed), ("end", end)])
        };
        Ok(([balance.water, balance.ground].map(terms), balance.water_skipped))
    }

    fn brush(&self, py: Python, tool: &str, amount: f64, at: [f64; 2], radius: f64) -> PyResult<()> {
        let brush = match tool.to_lowercase().as_str() {
            "raise" => Brush::Raise(amount),
            "lower" => Brush::Raise(-amount),
            "smooth" => Brush::Smooth(amount),
            "flatten" => Brush::Flatten(amount),
            "roughen" => Brush::Roughen(amount),
            "pour" => Brush::Pour(amount),
            "wave" => Brush::Wave(amount),
            _ => return Err(unknown("brush", tool, "raise, lower, smooth, flatten, roughen, pour or wave")),
        };
        self.work(py, None, |world| world.brush(brush, at, radius))
    }

    fn ignite(&self, py: Python, at: [f64; 2], radius: f64) -> PyResult<()> {
        self.work(py, None, |world| world.ignite(at, radius))
    }

    /// Returns the pixels as RGBA bytes.
    fn render(&self, py: Python, width: u32, height: u32, options: CameraOptions) -> PyResult<Vec<u8>> {
        self.work(py, None, |world| {
            let mut camera = if options.map { Camera::map() } else { Camera::of(world) };
            camera = options.target.into_iter().fold(camera, Camera::target);
            camera = options.distance.into_iter().fold(camera, Camera::distance);
            camera = options.heading.into_iter().fold(camera, Camera::heading);
            camera = options.pitch.into_iter().fold(camera, Camera::pitch);
            let mut renderer = self.renderer.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let renderer = renderer.get_or_insert_with(|| Renderer::new(world.gpu()));
            renderer.render_from(world, &camera, width, height).map(Vec::into_flattened)
        })
    }

    fn export(&self, py: Python, folder: PathBuf, options: ExportOptions, progress: Callback) -> PyResult<String> {
        let export = options.to_export()?;
        self.work(py, progress, |world| export.write(world, folder))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.work(py, None, |world| world.save(path))
    }
}

impl World {
    /// Never waits, since the call that holds the world may be the one whose progress function is asking.
    fn lock(&self) -> PyResult<MutexGuard<'_, landform::World>> {
        self.world.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => LandformError::new_err("this world is busy in another call"),
            TryLockError::Poisoned(_) => LandformError::new_err("this world was lost to an earlier fault"),
        })
    }

    /// Works on the world without the GIL.
    fn work<T: Send>(
        &self,
        py: Python,
        progress: Callback,
        work: impl FnOnce(&mut landform::World) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        observed(py, progress, || work(&mut *self.lock()?).or_raise())
    }
}

fn advance(world: &mut landform::World, seconds: f64) -> Result<(), Error> {
    run_until(world, world.goal_after(seconds)?, "Simulating", seconds, landform::World::time)
}

/// Runs to a goal that is `span` ahead on a `clock`, and reports on the way.
fn run_until(
    world: &mut landform::World,
    goal: Goal,
    task: &str,
    span: f64,
    clock: fn(&landform::World) -> f64,
) -> Result<(), Error> {
    let start = clock(world);
    world.run_until(goal, |world| report(task, if span > 0.0 { ((clock(world) - start) / span) as f32 } else { 1.0 }))
}
