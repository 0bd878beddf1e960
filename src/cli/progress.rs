//! Progress on standard error, when that is a terminal.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Result;
use crate::world::{Goal, World};

const TICKS: u64 = 10_000;

pub(super) fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// A bar over the whole way from a world's present to a goal.
pub(super) struct Progress {
    bar: ProgressBar,
    goal: Goal,
    start: f64,
}

impl Progress {
    pub fn new(world: &World, goal: Goal) -> Self {
        let style =
            ProgressStyle::with_template("{bar:32} {percent:>3}%  {msg}  {eta} left").expect("the template is valid");
        Self { bar: ProgressBar::new(TICKS).with_style(style), goal, start: remaining(world, goal) }
    }

    /// `frame` counts from 0.
    pub fn show_drawing(&self, frame: u32, frames: u32) {
        self.bar.set_position(self.bar.position().max(TICKS * u64::from(frame) / u64::from(frames)));
        self.bar.set_message(format!("drawing picture {} of {frames}", frame + 1));
    }

    /// Runs to `stage`, a goal on the way, unless `stop` is raised first.
    pub fn run(&self, world: &mut World, stage: Goal, stop: &AtomicBool) -> Result<()> {
        world.run_to(stage, |world| {
            let done = (TICKS as f64 * (1.0 - remaining(world, self.goal) / self.start)) as u64;
            self.bar.set_position(self.bar.position().max(done));
            self.bar.set_message(format!("{:.1} s in {} steps", world.time(), world.steps()));
            if stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn remaining(world: &World, goal: Goal) -> f64 {
    match goal {
        Goal::Step(last) => (last - world.steps()) as f64,
        Goal::Time(end) => end.as_secs_f64() - world.time(),
    }
}
