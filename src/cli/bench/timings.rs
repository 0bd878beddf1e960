//! Times steps, carving and frames. Each grows until it would take too long or not fit, so any GPU ends in minutes.

use std::time::{Duration, Instant};

use super::Result;
use crate::error::ErrorKind;
use crate::gpu::{Gpu, WaterKernel};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::world::World;

/// The sides of the grids, from the one that `--quick` stops at.
const SIDES: [u32; 4] = [256, 1024, 2048, 4096];
/// The sizes of the pictures, from the one that `--quick` stops at.
const PICTURES: [[u32; 2]; 2] = [[480, 270], [1920, 1080]];
/// A larger case is left out if one step of it would take longer than this many milliseconds.
const MAX_MS: f64 = 1000.0;
/// The same for a carving.
const MAX_CARVING_MS: f64 = 30_000.0;
/// The steps that are timed together are doubled until they take this long.
const MIN_STEPPING: Duration = Duration::from_millis(250);

pub(super) struct Timing {
    pub name: String,
    /// The cells along each side of the grid.
    pub side: u32,
    pub ms: f64,
}

type Report<'a> = &'a mut dyn FnMut(Timing) -> Result<()>;

pub(super) fn run(gpu: &Gpu, kernels: &[WaterKernel], is_quick: bool, report: Report) -> Result<()> {
    let sides = &SIDES[..if is_quick { 1 } else { SIDES.len() }];
    for (name, tables) in [("Water step", ""), ("Water and erosion step", "[erosion]")] {
        for kernel in kernels {
            let time = |side| time_step(&gpu.with_kernel(*kernel), side, tables);
            on_growing_grids(gpu, &format!("{name} ({kernel})"), sides, MAX_MS, time, report)?;
        }
    }
    on_growing_grids(gpu, "Geological step", sides, MAX_MS, |side| time_geological_step(gpu, side), report)?;
    // The first carving compiles the kernels.
    time_carving(gpu, 16)?;
    on_growing_grids(gpu, "Carving", sides, MAX_CARVING_MS, |side| time_carving(gpu, side), report)?;
    time_frames(gpu, is_quick, report)
}

/// Reports `time` on each grid in turn, until the next would pass `max_ms` or has no room.
fn on_growing_grids(
    gpu: &Gpu,
    name: &str,
    sides: &[u32],
    max_ms: f64,
    time: impl Fn(u32) -> crate::error::Result<f64>,
    report: Report,
) -> Result<()> {
    let mut ms_per_cell = 0.0;
    for &side in sides {
        let cells = f64::from(side).powi(2);
        if ms_per_cell * cells > max_ms {
            break;
        }
        let ms = match gpu.traced("bench", &format!("{name}, {side}"), || time(side)) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && side > SIDES[0] => break,
            timed => timed?,
        };
        report(Timing { name: name.into(), side, ms })?;
        ms_per_cell = ms / cells;
    }
    Ok(())
}

/// The milliseconds of a step, with rain on every cell so that none sleeps.
fn time_step(gpu: &Gpu, side: u32, tables: &str) -> crate::error::Result<f64> {
    let storm = format!("terrain.cells = [{side}, {side}]\nwater = {{ rain = 50, depth = 0.05 }}\n{tables}");
    let mut world = World::new(gpu, &Scene::from_toml(&storm)?)?;
    world.warm_up()?;
    // A whole number of erosion intervals is timed.
    let mut steps = crate::system::EROSION_STEPS;
    world.step(steps)?;
    loop {
        let began = Instant::now();
        world.step(steps)?;
        if began.elapsed() >= MIN_STEPPING {
            return Ok(1e3 * began.elapsed().as_secs_f64() / steps as f64);
        }
        steps *= 2;
    }
}

/// The milliseconds of a step of an empty `[evolution]`. The work at the end of a run is timed apart, and taken off.
fn time_geological_step(gpu: &Gpu, side: u32) -> crate::error::Result<f64> {
    let land = format!("terrain = {{ cells = [{side}, {side}], cell_size = 60 }}\nevolution.time_step = 1000");
    let mut world = World::new(gpu, &Scene::from_toml(&land)?)?;
    let mut time = |steps: u32| {
        let began = Instant::now();
        world.evolve(1e3 * f64::from(steps)).map(|()| began.elapsed())
    };
    time(1)?;
    let mut steps = 4;
    loop {
        let (long, short) = (time(1 + steps)?, time(1)?);
        if long >= 2 * short + MIN_STEPPING {
            return Ok(1e3 * (long - short).as_secs_f64() / f64::from(steps));
        }
        steps *= 2;
    }
}

/// The milliseconds that building a world with an empty `[carve]` takes.
fn time_carving(gpu: &Gpu, side: u32) -> crate::error::Result<f64> {
    let scene = Scene::from_toml(&format!("terrain.cells = [{side}, {side}]\n[carve]"))?;
    let began = Instant::now();
    World::new(gpu, &scene)?;
    Ok(1e3 * began.elapsed().as_secs_f64())
}

/// Times the window's frames of `alpine`, uncarved, both paused and playing.
fn time_frames(gpu: &Gpu, is_quick: bool, report: Report) -> Result<()> {
    let is_small = is_quick || gpu.is_software();
    let side = SIDES[usize::from(!is_small)];
    let quality = if is_small { "draft" } else { "high" };
    let mut scene = Scene::open("alpine")?;
    for assignment in
        ["carve.enabled=false", "stack=[]", "water.flowing=false", &format!("picture.quality='{quality}'")]
    {
        scene.set(assignment)?;
    }
    scene.set(&format!("terrain.cells=[{side},{side}]"))?;
    if is_quick {
        scene.set("ecosystem.enabled=false")?;
    }
    let mut world = World::new(gpu, &scene)?;
    let mut renderer = Renderer::new(gpu);
    for [width, height] in PICTURES.into_iter().take(if is_quick { 1 } else { PICTURES.len() }) {
        for (state, plays) in [("paused", false), ("playing", true)] {
            let name = format!("Frame of {width} × {height}, {quality}, {state}");
            let ms = gpu.traced("bench", &name, || renderer.time_frames(&mut world, width, height, plays))?;
            report(Timing { name, side, ms })?;
        }
    }
    Ok(())
}
