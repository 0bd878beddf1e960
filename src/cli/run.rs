//! `landform run`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::Value;

use super::progress::Progress;
use super::{Options, SCENE_HELP, print, seconds, warn};
use crate::error::Result;
use crate::files;
use crate::gpu::Profiler;
use crate::world::{Goal, Timings};

/// What shells report for Ctrl-C.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Simulate exactly this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, conflicts_with = "steps")]
    time: Option<f64>,
    /// Simulate this many steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Print each kernel's time, and put the cost of a step in the report
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<ExitCode> {
    let (began, out) = (Instant::now(), &arguments.out);
    let mut world = options.world(&arguments.scene)?;
    let goal = match arguments.time {
        Some(seconds) => Goal::Time(world.water.clock.after(seconds)?),
        None => Goal::Step(world.steps().saturating_add(arguments.steps.unwrap_or(0))),
    };
    files::prepare_folder(out)?;
    if arguments.time.is_some() || arguments.steps.is_some() {
        world.warm_up()?;
    }
    let start = world.mark()?;
    let setup_s = began.elapsed().as_secs_f64();

    world.profiler = arguments.profile.then(|| Profiler::new(&world.gpu, world.fields.grid.size)).transpose()?;
    let interrupted = interrupt_flag();
    let began = Instant::now();
    let outcome = Progress::new(&world, goal).run(&mut world, goal, interrupted);
    let overhead = world.profiler.as_ref().map(|profiler| profiler.overhead).unwrap_or_default();
    let timings = Timings { setup_s, stepping_s: (began.elapsed() - overhead).as_secs_f64() };

    // Whatever stopped the run, its work so far is kept if the GPU can still hand it over.
    let written = world.write_outputs(out, &start, &timings);
    let report = outcome.and(written)?;
    if arguments.profile {
        print(&profile_table(&report))?;
    }
    print(&format!("Simulated {} s in {} steps, and wrote {}", report["simulated_s"], report["steps"], out.display()))?;
    if interrupted.load(Ordering::Relaxed) {
        warn(&format!("stopped early; {} resumes from here", out.join("world.landform").display()));
        return Ok(INTERRUPTED.into());
    }
    Ok(ExitCode::SUCCESS)
}

/// Raised by the first Ctrl-C. A second one ends the process.
fn interrupt_flag() -> &'static AtomicBool {
    static FLAG: AtomicBool = AtomicBool::new(false);
    let on_interrupt = || {
        if FLAG.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    };
    if let Err(cause) = ctrlc::set_handler(on_interrupt) {
        warn(&format!("Ctrl-C will not save the world: {cause}"));
    }
    &FLAG
}

fn profile_table(report: &Value) -> String {
    let number = |value: &Value| value.as_f64().unwrap_or(0.0);
    let (steps, copy_ms) = (number(&report["steps"]).max(1.0), number(&report["copy_ms"]));
    let row = |name: &str, calls: f64, total_ms: f64| {
        format!(
            "{name:<16}{calls:>8}{:>12.4}{:>12.4}{:>9.2}",
            total_ms / calls,
            total_ms / steps,
            total_ms / steps / copy_ms
        )
    };
    let mut table =
        vec![format!("{:<16}{:>8}{:>12}{:>12}{:>9}", "kernel", "calls", "ms a call", "ms a step", "copies")];
    for (name, time) in report["kernels"].as_object().into_iter().flatten() {
        table.push(row(name, number(&time["calls"]), number(&time["total_ms"])));
    }
    table.push(row("whole step", steps, steps * number(&report["step_ms"])));
    table.push(format!("{:<24}{copy_ms:>12.4}", "texture copy"));
    table.join("\n")
}
