//! The command line.

mod export;
mod info;
mod plant;
mod progress;
mod render;
mod run;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::carve::CarveSettings;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Scene, Settings, presets};
use crate::settings::{self, Slot};
use crate::world::{Forming, World};

const SCENE_HELP: &str = "A preset's name, a .toml scene, a heightmap, or a saved .landform world";

/// A real-time landscape simulator. With no command, opens the scene in a window.
#[derive(Parser)]
#[command(name = "landform", version)]
struct Arguments {
    #[arg(help = format!("{SCENE_HELP} [default: {}]", presets::DEFAULT))]
    scene: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Options {
    /// Override a scene key, such as water.rain=20; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
    /// Carve gullies and valleys into the terrain for 20,000 years, in place of its own [carve]
    #[arg(long)]
    erode: bool,
    /// Use the GPU whose name contains this, instead of the best one
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate with no window, and write rasters, a report and the saved world
    Run(run::Arguments),
    /// Draw a scene to a PNG
    Render(render::Arguments),
    /// Write heights, maps and plants for a game engine, Blender or a GIS
    Export(export::Arguments),
    /// Grow one plant, and write its word, a drawing, a picture or a mesh; only a coral needs a GPU
    Plant(plant::Arguments),
    /// Describe a heightmap; needs no GPU
    Info(info::Arguments),
    /// List the presets, or print one as a commented scene
    Presets {
        /// The preset to print
        name: Option<String>,
    },
    /// Print the JSON Schema of scenes, for an editor to check and complete them by
    Schema,
    /// Print the script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Options {
    /// Options given before the command come first.
    fn followed_by(mut self, later: &Self) -> Self {
        self.assignments.extend_from_slice(&later.assignments);
        Self { adapter: later.adapter.clone().or(self.adapter), erode: self.erode || later.erode, ..self }
    }

    fn scene(&self, source: &std::path::Path) -> Result<Scene> {
        let mut scene = Scene::open(source)?;
        if self.erode {
            let carve = settings::value_text(Slot::Table(&mut CarveSettings::weathering()));
            scene
                .set(&format!("carve={carve}"))
                .map_err(|_| Error::in_file(source, "--erode cannot carve a world that has started"))?;
        }
        self.assignments.iter().try_for_each(|assignment| scene.set(assignment))?;
        Ok(scene)
    }

    fn world(&self, source: &std::path::Path) -> Result<World> {
        let scene = self.scene(source)?;
        let spinner = progress::spinner("Building the world");
        let mut watch = |forming: &Forming| {
            spinner.set_message(format!("Carving: {:.0}%", 100.0 * forming.progress()));
            std::ops::ControlFlow::Continue(())
        };
        let world = Gpu::headless(self.adapter.as_deref()).and_then(|gpu| World::watched(&gpu, &scene, &mut watch));
        spinner.finish_and_clear();
        world.inspect(|world| world.warnings().iter().for_each(|warning| warn(warning)))
    }
}

/// Runs the `landform` command on this process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(code) => code,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
    }
}

fn dispatch(Arguments { scene, options, command }: Arguments) -> Result<ExitCode> {
    match command {
        None => {
            let greets = scene.is_none() && options.assignments.is_empty() && !options.erode;
            crate::app::open(options.scene(&scene.unwrap_or(presets::DEFAULT.into()))?, options.adapter, greets)?;
        }
        Some(_) if scene.is_some() => misplaced("the scene comes after the command"),
        Some(Command::Run(arguments)) => return run::run(&arguments, &options.followed_by(&arguments.options)),
        Some(Command::Render(arguments)) => render::render(&arguments, &options.followed_by(&arguments.options))?,
        Some(Command::Export(arguments)) => export::export(&arguments, &options.followed_by(&arguments.options))?,
        Some(_) if options.erode || !options.assignments.is_empty() => {
            misplaced("this command takes only its own options, and they come after it")
        }
        Some(Command::Schema) => print(&format!("{:#}", settings::json_schema(&mut Settings::default())))?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "landform", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())?;
        }
        Some(Command::Plant(arguments)) => plant::plant(&arguments, options.adapter.as_deref())?,
        Some(Command::Info(arguments)) => info::info(&arguments)?,
        Some(Command::Presets { name: None }) => {
            print(&presets::ALL.map(|preset| format!("{:<18}{}", preset.name, preset.summary())).join("\n"))?;
        }
        Some(Command::Presets { name: Some(name) }) => {
            let preset = presets::find(&name)
                .ok_or_else(|| Error::new(format!("there is no preset `{name}`; {}", presets::hint(&name))))?;
            print(preset.text.trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn misplaced(message: &str) -> ! {
    Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

/// Prints a result. A reader that has left, as `head` does, is no failure.
fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print: {cause}")))
        }
        _ => Ok(()),
    }
}

fn warn(warning: &str) {
    // `eprintln!` would panic on a closed pipe.
    writeln!(std::io::stderr(), "warning: {warning}").ok();
}

/// Two whole numbers, as in `3x2`.
fn pair(text: &str) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×'])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected a number of seconds, 0 or more")
}
