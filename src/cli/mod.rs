//! The command line.

mod bench;
mod headless;
mod info;
mod plant;
mod signals;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Error;
use crate::scene::{Settings, presets};
use crate::settings;
use headless::{Options, Result, SCENE_HELP, export, interrupt, print, render, run, warn};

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
    /// Check this machine's GPU against known answers, and time steps, carving and frames on it
    Bench(bench::Arguments),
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

/// Runs the `landform` command on this process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // A run writes nothing until its world is built, and until then a signal may end it in the usual way.
    if !matches!(arguments.command, Some(Command::Run(_))) {
        signals::handle();
    }
    match dispatch(arguments) {
        Ok(code) => code,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
    }
}

/// Runs the command, or opens the window if there is none. `options` are those that came before the command's name.
fn dispatch(Arguments { scene, options, command }: Arguments) -> Result<ExitCode> {
    match command {
        None => {
            let shows_start_page = scene.is_none() && options.assignments.is_empty() && !options.erode;
            let scene = options.scene(&scene.unwrap_or(presets::DEFAULT.into()))?;
            interrupt::defer();
            open_window(scene, options.adapter, options.kernel, shows_start_page, interrupt::is_requested)?;
            if interrupt::is_requested() {
                return Ok(interrupt::INTERRUPTED.into());
            }
        }
        Some(_) if scene.is_some() => misplaced("the scene comes after the command"),
        Some(Command::Run(arguments)) => {
            return run::run(&arguments, &options.followed_by(&arguments.options), signals::handle);
        }
        Some(Command::Render(arguments)) => render::render(&arguments, &options.followed_by(&arguments.options))?,
        Some(Command::Export(arguments)) => export::export(&arguments, &options.followed_by(&arguments.options))?,
        Some(Command::Bench(_)) if options.erode || !options.assignments.is_empty() => {
            misplaced("bench has scenes of its own")
        }
        Some(Command::Bench(arguments)) => bench::bench(&arguments, &options)?,
        Some(_) if options.erode || options.kernel.is_some() || !options.assignments.is_empty() => {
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

#[cfg(feature = "app")]
use crate::app::open as open_window;

#[cfg(not(feature = "app"))]
fn open_window(
    _: crate::scene::Scene,
    _: Option<String>,
    _: Option<crate::gpu::WaterKernel>,
    _: bool,
    _: fn() -> bool,
) -> Result<()> {
    Err("this build has no window, as it lacks the `app` feature; `landform --help` lists its commands".into())
}

/// Exits with clap's usage error, for arguments that are in the wrong order.
fn misplaced(message: &str) -> ! {
    Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}
