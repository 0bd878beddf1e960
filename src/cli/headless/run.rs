//! `landform run`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use landform::{ErrorKind, Goal, Run, World};
use serde_json::Value;

use super::progress::{Progress, Span};
use super::{Options, Result, SCENE_HELP, build, interrupt, print, seconds, warn, years};

/// The most times that `--every` may write rasters in one run.
const MAX_SNAPSHOTS: u64 = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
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
    /// Also write numbered rasters, such as water_0001.tif, and save the world, at each multiple of this simulated time
    #[arg(long, value_name = "SECONDS", value_parser = interval, allow_negative_numbers = true, requires = "time")]
    every: Option<Duration>,
    /// Evolve the land for this many geological years first; the scene needs [evolution], [glaciers] or the like
    #[arg(long, value_name = "N", value_parser = years, allow_negative_numbers = true, default_value = "0")]
    years: f64,
    /// Save the world this often, in seconds of wall time, so that a run that is killed can be resumed; 0 never does
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, default_value = "180")]
    checkpoint: f64,
    /// Print each kernel's time, and put the cost of a step in the report
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    pub options: Options,
}

/// Builds the world, evolves it for `--years`, simulates it for `--time` or `--steps` or until a signal, and writes
/// the results into `--out`. It calls `handle_signals` once there is a world to save.
pub fn run(arguments: &Arguments, options: &Options, handle_signals: fn()) -> Result<ExitCode> {
    let began = Instant::now();
    let out = &arguments.out;
    let scene = options.scene(&arguments.scene)?;
    Run::check(&scene, out)?;
    scene.check_duration(arguments.time.unwrap_or(0.0))?;
    scene.check_years(arguments.years)?;
    let progress = Progress::new();
    let mut world = build(&options.gpu(&progress)?, &scene, &progress)?;
    // A resumed scene holds a whole copy of the world.
    drop(scene);
    interrupt::defer();
    handle_signals();
    let goal = match arguments.time {
        Some(seconds) => world.goal_after(seconds)?,
        None => Goal::Step(world.steps().saturating_add(arguments.steps.unwrap_or(0))),
    };
    if arguments.time.is_some() || arguments.steps.is_some() {
        world.warm_up()?;
    }
    let mut run = Run::start(&world, out, began)?;
    if arguments.time.is_some() || arguments.steps.is_some() {
        run.warnings().iter().for_each(|warning| warn(warning));
    }
    if arguments.profile {
        run.profile(&mut world)?;
    }
    let snapshots = snapshots(&world, goal, arguments.every)?;
    run.check_snapshots(&world, snapshots.iter().map(|(number, _)| *number))?;
    let mut saved_at = Instant::now();
    let mut checkpoint = |run: &mut Run, world: &World| {
        if arguments.checkpoint > 0.0 && saved_at.elapsed().as_secs_f64() >= arguments.checkpoint {
            // The run is worth more than its checkpoint, so it goes on.
            run.checkpoint(world).unwrap_or_else(|cause| warn(&format!("no checkpoint was saved: {cause}")));
            saved_at = Instant::now();
        }
    };
    let outcome = [world.goal_after_years(arguments.years)?, goal].into_iter().try_for_each(|goal| {
        let span = Span::to(&world, goal);
        let snapshots = snapshots.iter().filter(|_| matches!(goal, Goal::Time(_)));
        for (number, stage) in snapshots.map(|(number, stage)| (Some(*number), *stage)).chain([(None, goal)]) {
            if !interrupt::is_requested() {
                progress.run(&mut world, span, stage, |world| checkpoint(&mut run, world))?;
            }
            number.filter(|_| !interrupt::is_requested()).map_or(Ok(()), |number| run.snapshot(&world, number))?;
        }
        Ok(())
    });

    // Whatever stopped the run, its work so far is written if the GPU can still be read.
    progress.show_waiting("Writing the results");
    let written = run.finish(&mut world);
    progress.clear();
    match outcome.and(written) {
        // A signal cancels a planet's maps, which come after the saved world.
        Err(cause) if cause.kind() == ErrorKind::Cancelled => {}
        report => {
            let report: Value = serde_json::from_str(&report?)?;
            let evolved = format!("{} years in {} steps, then ", report["years"], report["geological_steps"]);
            let summary = format!(
                "Simulated {}{} s in {} steps, and wrote {}",
                if arguments.years > 0.0 { evolved.as_str() } else { "" },
                report["simulated_s"],
                report["steps"],
                out.display()
            );
            let text = if arguments.profile { format!("{}\n{summary}", profile_table(&report)) } else { summary };
            // After SIGHUP there may be no terminal to print on.
            print(&text).or_else(|cause| if interrupt::is_requested() { Ok(()) } else { Err(cause) })?;
        }
    }
    if interrupt::is_requested() {
        warn(&format!("stopped early; {} resumes from here", out.join("world.landform").display()));
        return Ok(interrupt::INTERRUPTED.into());
    }
    Ok(ExitCode::SUCCESS)
}

/// The number and the time of each multiple of `every` on the way to `goal`. They count from time 0, so that a resumed
/// run goes on with the next number.
fn snapshots(world: &World, goal: Goal, every: Option<Duration>) -> Result<Vec<(u64, Goal)>> {
    let (Some(every), Goal::Time(now), Goal::Time(end)) = (every, world.goal_after(0.0)?, goal) else {
        return Ok(Vec::new());
    };
    let [passed, last] = [now, end].map(|time| (time.as_nanos() / every.as_nanos()) as u64);
    if last - passed > MAX_SNAPSHOTS {
        return Err(
            format!("--every would write {} sets of rasters; the limit is {MAX_SNAPSHOTS}", last - passed).into()
        );
    }
    let time = |number: u64| Goal::Time(Duration::from_nanos_u128(u128::from(number) * every.as_nanos()));
    Ok((passed + 1..=last).map(|number| (number, time(number))).collect())
}

/// Parses a number of seconds that is more than 0.
fn interval(text: &str) -> Result<Duration, &'static str> {
    let interval = seconds(text).ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval.filter(|interval| !interval.is_zero()).ok_or("expected a number of seconds, more than 0")
}

/// The kernels' times in a run's report, as a table in milliseconds and in multiples of a texture copy.
fn profile_table(report: &Value) -> String {
    let number = |value: &Value| value.as_f64().unwrap_or(0.0);
    let steps = (number(&report["steps"]) + number(&report["geological_steps"])).max(1.0);
    let copy_ms = number(&report["copy_ms"]);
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
