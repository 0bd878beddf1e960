//! Advancing a world, in submissions short enough that no driver gives up on them.

use std::ops::ControlFlow;
use std::time::Duration;

use super::World;
use crate::error::Result;
use crate::gpu::Commands;
use crate::water::{Bounds, LOG_STEPS};

/// Cells times steps in one submission.
const HARDWARE_BUDGET: usize = 1 << 26;
const SOFTWARE_BUDGET: usize = 1 << 23;

const TICKS_BETWEEN_LOOKS: u32 = 8;
const YEARS_BETWEEN_LOOKS: u32 = 16;

/// Where a run stops.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Step(u64),
    Time(Duration),
}

impl World {
    /// Runs this many steps, each as long as stability allows.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.run_to(Goal::Step(self.steps().saturating_add(steps)), |_| ControlFlow::Continue(()))
    }

    /// Runs for exactly this many simulated seconds.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.collect(true)?;
        self.run_to(Goal::Time(self.water.clock.after(seconds)?), |_| ControlFlow::Continue(()))
    }

    /// `watch` sees the world after each submission, and may stop the run there.
    pub(crate) fn run_to(&mut self, goal: Goal, mut watch: impl FnMut(&Self) -> ControlFlow<()>) -> Result<()> {
        let first = self.steps();
        loop {
            self.collect(true).map_err(|error| self.scene.origins.locate(error))?;
            let (steps, bounds) = match goal {
                Goal::Step(last) => (last.saturating_sub(self.steps()), Bounds::NONE),
                Goal::Time(end) => (self.water.clock.steps_before(end), Bounds { end, ..Bounds::NONE }),
            };
            self.live_years(YEARS_BETWEEN_LOOKS, false)?;
            self.keep_appointments(TICKS_BETWEEN_LOOKS, false)?;
            let is_behind = self.years_owed().max(self.ticks_owed()) >= 1.0;
            if watch(self).is_break() || (steps == 0 && !is_behind) {
                // A count of steps leaves a spell open, so that more steps go on exactly as one run would.
                let ends_on_time = matches!(goal, Goal::Time(_)) && steps == 0 && self.steps() > first;
                return if ends_on_time { self.catch_up() } else { Ok(()) };
            }
            if !is_behind {
                // A year or a tick passes right after the step in which it ends, however the steps are submitted.
                let undisturbed = self
                    .next_year()
                    .into_iter()
                    .chain(self.next_appointment())
                    .min()
                    .map_or(u64::MAX, |end| self.water.clock.steps_before(end).max(1));
                self.submit_steps(steps.min(undisturbed).min(self.steps_per_submission()), bounds)?;
            }
        }
    }

    /// Starts on about `seconds` of simulation in at most `most_steps`, and does not wait.
    /// Returns the steps started, which is none while earlier ones are still running.
    pub(crate) fn play(&mut self, seconds: f64, most_steps: u64) -> Result<u64> {
        if !self.collect(false)? {
            return Ok(0);
        }
        self.live_years(1, true)?;
        self.keep_appointments(2, true)?;
        let needed = match self.water.clock.stable_step().min(self.kept_short(Bounds::NONE).longest) {
            0.0 => 1,
            stable => (seconds / f64::from(stable)).ceil() as u64,
        };
        let steps = needed.min(most_steps).clamp(1, self.steps_per_submission());
        self.submit_steps(steps, Bounds { longest: (seconds / steps as f64).max(1e-9) as f32, ..Bounds::NONE })?;
        Ok(steps)
    }

    /// Brings the clock and the gauges up to date. Returns false if that would mean waiting and `wait` is off.
    pub(crate) fn collect(&mut self, wait: bool) -> Result<bool> {
        let Some(outcome) = self.pending.take() else { return Ok(true) };
        let arrived = self.water.collect(&self.gpu, &outcome, wait)?;
        if !arrived {
            self.pending = Some(outcome);
        }
        Ok(arrived)
    }

    fn steps_per_submission(&self) -> u64 {
        let budget = if self.gpu.is_software() { SOFTWARE_BUDGET } else { HARDWARE_BUDGET };
        ((budget / self.fields.grid.cell_count()) as u64).clamp(1, LOG_STEPS)
    }

    fn submit_steps(&mut self, steps: u64, bounds: Bounds) -> Result<()> {
        let (first, bounds) = (self.steps() + 1, self.kept_short(bounds));
        let (mut commands, settings) = (Commands::new(&self.gpu), self.settings().clone());
        for _ in 0..steps {
            self.water.step(&mut commands, &mut self.fields, settings.erosion(), bounds);
            self.step_weather(&mut commands, &settings)?;
        }
        match &mut self.profiler {
            Some(profiler) => profiler.submit(commands)?,
            None => commands.submit()?,
        }
        self.revision.fields += 1;
        self.pending = Some(self.water.request(&self.gpu, first));
        Ok(())
    }
}
