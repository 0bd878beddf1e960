//! Progress on standard error: a bar in a terminal, and otherwise a line now and then.

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use landform::{Error, Goal, World};

use super::interrupt;

/// The bar's position when it is full.
const TICKS: u64 = 10_000;
/// The time before a log's first line. Each later wait is twice as long, up to `MAX_LOG_INTERVAL`.
const FIRST_LOG_INTERVAL: Duration = Duration::from_secs(10);
const MAX_LOG_INTERVAL: Duration = Duration::from_secs(60);

/// Shows one task at a time. Clones share the display, which is cleared when the last is dropped.
#[derive(Clone)]
pub(super) struct Progress(Arc<Mutex<Display>>);

struct Display {
    /// The task that is shown, and its bar.
    shown: Option<(String, ProgressBar)>,
    /// When the next line of the log is due, and the wait that came before it. A terminal has no log.
    log: Option<(Instant, Duration)>,
}

/// The whole way from a world's present to a goal.
#[derive(Clone, Copy)]
pub(super) struct Span {
    goal: Goal,
    /// The steps or the simulated seconds that it holds.
    total: f64,
}

impl Progress {
    pub fn new() -> Self {
        let log = (!std::io::stderr().is_terminal()).then(|| (Instant::now() + FIRST_LOG_INTERVAL, FIRST_LOG_INTERVAL));
        Self(Arc::new(Mutex::new(Display { shown: None, log })))
    }

    /// Shows a spinner, for work of unknown length.
    pub fn show_waiting(&self, task: &str) {
        self.display().bar(task, "{spinner} {prefix}");
    }

    /// Shows that `fraction` of a task is done. It breaks if a signal has asked to stop.
    pub fn show(&self, task: &str, fraction: f64, detail: &str) -> ControlFlow<()> {
        let mut display = self.display();
        let bar = display.bar(task, "{prefix} {bar:32} {percent:>3}%  {msg}  {eta} left");
        bar.set_position((TICKS as f64 * fraction) as u64);
        bar.set_message(detail.to_owned());
        if let Some((due, interval)) = display.log.as_mut().filter(|(due, _)| *due <= Instant::now()) {
            *interval = (2 * *interval).min(MAX_LOG_INTERVAL);
            *due = Instant::now() + *interval;
            writeln!(std::io::stderr(), "{}", format!("{task}: {:.0}%  {detail}", 100.0 * fraction).trim_end()).ok();
        }
        if interrupt::is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Removes the bar, so that a message can be printed.
    pub fn clear(&self) {
        self.display().clear();
    }

    /// Runs the world to `stage`, which is the span's goal or one on the way to it, unless a signal stops it first.
    /// `between` sees the world between batches of steps.
    pub fn run(
        &self,
        world: &mut World,
        span: Span,
        stage: Goal,
        mut between: impl FnMut(&World),
    ) -> Result<(), Error> {
        world.run_until(stage, |world| {
            between(world);
            let detail = match stage {
                Goal::GeologicalTime(_) => format!("{:.0} years", world.years()),
                _ => format!("{:.1} s in {} steps", world.time(), world.steps()),
            };
            if span.total > 0.0 {
                self.show("Simulating", 1.0 - remaining(world, span.goal) / span.total, &detail)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    fn display(&self) -> std::sync::MutexGuard<'_, Display> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Display {
    /// The bar of a task, which replaces that of any other.
    fn bar(&mut self, task: &str, template: &str) -> &ProgressBar {
        if self.shown.as_ref().is_some_and(|(shown, _)| shown != task) {
            self.clear();
        }
        let start = || {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::new(TICKS).with_style(style).with_prefix(task.to_owned());
            bar.enable_steady_tick(Duration::from_millis(100));
            (task.to_owned(), bar)
        };
        &self.shown.get_or_insert_with(start).1
    }

    fn clear(&mut self) {
        self.shown.take().into_iter().for_each(|(_, bar)| bar.finish_and_clear());
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Span {
    pub fn to(world: &World, goal: Goal) -> Self {
        Self { goal, total: remaining(world, goal) }
    }
}

/// The steps or the simulated seconds from the world's present to the goal.
fn remaining(world: &World, goal: Goal) -> f64 {
    if let Goal::Step(last) = goal {
        last.saturating_sub(world.steps()) as f64
    } else if let Goal::Time(end) = goal {
        end.as_secs_f64() - world.time()
    } else if let (Goal::GeologicalTime(end), Ok(Goal::GeologicalTime(now))) = (goal, world.goal_after_years(0.0)) {
        end.saturating_sub(now).as_secs_f64()
    } else {
        0.0
    }
}
