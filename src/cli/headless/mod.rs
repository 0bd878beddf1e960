//! The commands `run`, `render` and `export`.
//!
//! They use only the public API, which they name as `landform`. `tests/main` compiles this folder outside the crate to
//! prove that.

pub mod export;
pub mod interrupt;
mod progress;
pub mod render;
pub mod run;

use std::io::Write;
use std::path::Path;

use landform::{Gpu, Scene, WaterKernel, World};
use progress::Progress;

pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

pub const SCENE_HELP: &str = "A preset's name, a .toml scene, a heightmap, or a saved .landform world";

/// The options of every command that opens a scene.
#[derive(clap::Args)]
pub struct Options {
    /// Override a scene key, such as water.rain=20; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,
    /// Carve gullies and valleys into the terrain for 20,000 years, in place of its own [carve]
    #[arg(long)]
    pub erode: bool,
    /// Use the GPU whose name contains this, instead of the best one
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// The variant of the water step: auto, tiled or march [default: auto, the faster on this GPU]
    #[arg(long, value_name = "VARIANT")]
    pub kernel: Option<WaterKernel>,
}

impl Options {
    /// These options, which came before the command's name, followed by those that came after it.
    pub fn followed_by(mut self, later: &Self) -> Self {
        self.assignments.extend_from_slice(&later.assignments);
        Self {
            adapter: later.adapter.clone().or(self.adapter),
            kernel: later.kernel.or(self.kernel),
            erode: self.erode || later.erode,
            ..self
        }
    }

    /// Opens a scene, and applies `--erode` and then each `--set`.
    pub fn scene(&self, source: &Path) -> Result<Scene> {
        let mut scene = Scene::open(source)?;
        if self.erode {
            scene
                .erode()
                .map_err(|_| format!("{}: --erode cannot carve a world that has started", source.display()))?;
        }
        self.assignments.iter().try_for_each(|assignment| scene.set(assignment))?;
        Ok(scene)
    }

    /// Opens the chosen adapter, whose long tasks show on `progress` and stop at a signal.
    fn gpu(&self, progress: &Progress) -> Result<Gpu> {
        let progress = progress.clone();
        let show = move |task: &str, fraction: f32| progress.show(task, fraction.into(), "");
        let gpu = self.adapter.as_deref().map_or_else(Gpu::new, Gpu::named)?.with_progress(show);
        Ok(self.kernel.iter().fold(gpu, |gpu, kernel| gpu.with_kernel(*kernel)))
    }
}

/// Builds a scene's world, and prints its warnings.
fn build(gpu: &Gpu, scene: &Scene, progress: &Progress) -> Result<World> {
    progress.show_waiting("Building the world");
    let world = World::with_progress(gpu, scene, |fraction| progress.show("Carving", fraction.into(), ""));
    progress.clear();
    Ok(world.inspect(|world| world.warnings().iter().for_each(|warning| warn(warning)))?)
}

/// Prints a result on standard output. A pipe whose reader has closed it, as `head` does, is not a failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => Err(format!("cannot print: {cause}").into()),
        _ => Ok(()),
    }
}

/// Prints a warning on standard error.
pub fn warn(warning: &str) {
    // `eprintln!` would panic on a closed pipe.
    writeln!(std::io::stderr(), "warning: {warning}").ok();
}

/// Parses two whole numbers, as in `3x2`.
fn pair(text: &str) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// Parses a finite number of seconds that is not negative.
fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected a number of seconds, 0 or more")
}

/// Parses a finite number of years that is not negative.
fn years(text: &str) -> Result<f64, &'static str> {
    seconds(text).map_err(|_| "expected a number of years, 0 or more")
}
