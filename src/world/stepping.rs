//! Advancing a world, in submissions that are short enough for no driver to time out.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::World;
use crate::error::Result;
use crate::system::{MAX_STEPS_PER_SUBMISSION, Pacing, StepBounds};

/// The most cells times steps in one submission to a discrete GPU, which takes it tens of milliseconds at most.
const DISCRETE_BUDGET: usize = 1 << 24;
/// The same for an integrated GPU or a software adapter.
const MODEST_BUDGET: usize = 1 << 22;
/// A frame's submission may be this many times larger, as its caller limits the steps by the frame's time.
const FRAME_BUDGETS: u64 = 4;
/// A swap chain lets the CPU run up to three frames ahead of the GPU, and one more is being recorded.
pub(super) const MAX_FRAMES_IN_FLIGHT: usize = 4;
/// A run shows its progress after this much wall time, if its batch has not ended before.
pub(super) const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// Where [`World::run_until`] stops. Each kind counts from the world's start, and not from the present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// After the step with this number.
    Step(u64),
    /// Exactly at this simulated time. [`World::goal_after`] makes one from a number of seconds.
    Time(Duration),
    /// Exactly at this geological time. [`World::goal_after_years`] makes one from a number of years.
    GeologicalTime(Duration),
}

/// Is shown the world between batches of steps, and may stop the run.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&World) -> ControlFlow<()>;

impl World {
    /// Runs this many steps, each as long as stability allows.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.run(Goal::Step(self.steps().saturating_add(steps)), None)
    }

    /// Runs for exactly this many simulated seconds.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.finish_steps()?;
        self.run(self.goal_after(seconds)?, None)
    }

    /// The goal that is `seconds` later than [`time`](Self::time). It fails past the clock's end, after 136 years.
    pub fn goal_after(&self, seconds: f64) -> Result<Goal> {
        self.state.clock.after(seconds).map(Goal::Time)
    }

    /// Runs to a goal, and shows `progress` the world after each batch of steps. If `progress` breaks, the run stops
    /// there with no error, and a later call can go on from that point.
    pub fn run_until(&mut self, goal: Goal, mut progress: impl FnMut(&Self) -> ControlFlow<()>) -> Result<()> {
        self.run(goal, Some(&mut progress))
    }

    fn run(&mut self, goal: Goal, mut observer: Option<Observer>) -> Result<()> {
        if let Goal::GeologicalTime(end) = goal {
            return self.run_geological(end, observer);
        }
        let first_step = self.steps();
        loop {
            self.finish_steps().map_err(|error| self.scene.origins.locate(error))?;
            if self.must_resume_hydraulics() && !self.has_reached(goal) {
                self.resume_hydraulics()?;
            }
            // Events are work that falls due at a set time, such as a year of plant growth. A backlog is any that is
            // still due after this batch.
            let has_backlog = self.scheduler.run_due_events(&mut self.state, Pacing::Exact)?;
            let (last_step, bounds) = self.plan_steps(goal)?;
            let has_arrived = last_step <= self.steps();
            let is_stopped = observer.as_mut().is_some_and(|observer| observer(self).is_break());
            if is_stopped || (has_arrived && !has_backlog) {
                // Slow systems run only once in several steps. A run to an exact time brings them up to that time. A
                // count of steps does not, so that more steps go on exactly as one run would.
                let ends_on_time = matches!(goal, Goal::Time(_)) && has_arrived && self.steps() > first_step;
                return if ends_on_time { self.scheduler.flush_coupling_interval(&mut self.state) } else { Ok(()) };
            }
            if !has_backlog {
                let submitted = self.submit_batch(last_step, bounds, observer.is_some());
                submitted.map_err(|error| self.scene.origins.locate(error))?;
            }
        }
    }

    fn has_reached(&self, goal: Goal) -> bool {
        match goal {
            Goal::Step(step) => self.steps() >= step,
            Goal::Time(time) => self.state.clock.time() >= time,
            Goal::GeologicalTime(time) => self.state.geological_clock.time() >= time,
        }
    }

    /// The number of the last step that can be recorded toward `goal` without reading the clock, and the steps' bounds.
    fn plan_steps(&mut self, goal: Goal) -> Result<(u64, StepBounds)> {
        match goal {
            Goal::Step(last_step) => Ok((last_step, StepBounds::NONE)),
            Goal::GeologicalTime(_) => Ok((self.steps(), StepBounds::NONE)),
            Goal::Time(end) => {
                let bounds = StepBounds::ending_at(end)?;
                let max_dt = self.scheduler.limit_time_step(&self.state).interval;
                let last_step = self.state.clock.plan_steps(end, max_dt);
                Ok((last_step, StepBounds { last_step: Some(last_step), ..bounds }))
            }
        }
    }

    /// Submits the steps up to `last_step` or the next event, and records each submission while the one before it runs.
    /// A batch that `is_observed` ends sooner.
    fn submit_batch(&mut self, last_step: u64, bounds: StepBounds, is_observed: bool) -> Result<()> {
        // An event runs right after the step in which it falls due, however the steps are batched.
        let next_event = self.scheduler.next_event(&self.state);
        let before_event = next_event.map_or(u64::MAX, |time| self.state.clock.steps_before(time).max(1));
        let most = if is_observed { MAX_STEPS_PER_SUBMISSION } else { u64::MAX };
        let last_step = last_step.min(self.steps().saturating_add(before_event.min(most)));
        let began = Instant::now();
        while self.steps() < last_step && !(is_observed && began.elapsed() > PROGRESS_INTERVAL) {
            self.submit_steps((last_step - self.steps()).min(self.steps_per_submission()), bounds)?;
            self.scheduler.wait_until_in_flight(&mut self.state, 1)?;
        }
        Ok(())
    }

    /// Submits about `seconds` of simulation in at most `max_steps` but at least one step, for a frame of a game, and
    /// returns without waiting. It returns the number of steps submitted, which is 0 while those of four earlier calls are
    /// still running.
    ///
    /// Less time passes if the steps would not be stable. [`time`](Self::time) lags by the calls in flight, and slow systems skip
    /// what they cannot keep up with, so unlike [`advance`](Self::advance) the result is not repeatable.
    pub fn play(&mut self, seconds: f64, max_steps: u64) -> Result<u64> {
        self.goal_after(seconds)?;
        self.resume_hydraulics()?;
        self.poll_steps()?;
        if self.state.clock.in_flight() >= MAX_FRAMES_IN_FLIGHT {
            return Ok(0);
        }
        self.scheduler.run_due_events(&mut self.state, Pacing::RealTime)?;
        let needed = match self.state.clock.stable_step().min(self.scheduler.limit_time_step(&self.state).interval) {
            // The stable step is unknown until one step has run.
            0.0 => 1,
            stable => (seconds / f64::from(stable)).ceil() as u64,
        };
        let steps =
            needed.min(max_steps).clamp(1, (FRAME_BUDGETS * self.steps_per_submission()).min(MAX_STEPS_PER_SUBMISSION));
        let max_dt = (seconds / steps as f64).max(1e-9) as f32;
        self.submit_steps(steps, StepBounds { max_dt, ..StepBounds::NONE })?;
        Ok(steps)
    }

    /// Waits for the steps in flight, and brings the clock and the gauges up to date.
    pub(crate) fn finish_steps(&mut self) -> Result<()> {
        self.scheduler.wait_until_in_flight(&mut self.state, 0)
    }

    /// Brings the clock and the gauges up to the steps that are done, and returns whether all are. It never waits.
    pub(crate) fn poll_steps(&mut self) -> Result<bool> {
        self.scheduler.poll(&mut self.state)?;
        Ok(self.state.clock.in_flight() == 0)
    }

    /// Makes the clock come back from the GPU this many frames late.
    #[cfg(test)]
    pub(crate) fn simulate_queue(&mut self, depth: usize) {
        self.state.clock.simulated_queue_depth = depth;
    }

    /// The most steps that one submission may hold on this grid and adapter.
    pub(super) fn steps_per_submission(&self) -> u64 {
        let budget = if self.gpu().is_discrete() { DISCRETE_BUDGET } else { MODEST_BUDGET };
        ((budget / self.grid().cell_count()) as u64).clamp(1, MAX_STEPS_PER_SUBMISSION)
    }

    fn submit_steps(&mut self, steps: u64, bounds: StepBounds) -> Result<()> {
        self.scheduler.submit_steps(&mut self.state, steps, bounds, self.profiler.as_mut())
    }
}
