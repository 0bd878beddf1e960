//! The hydraulic clock: simulated time, in whole nanoseconds.
//!
//! The GPU chooses each step from the CFL condition, `dt = CFL · Δx / s`, where `Δx` is a cell's shorter side in metres
//! and `s` is the fastest wave speed of the step before in m/s. The CPU reads the time back afterwards.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::COUPLING_STEPS;
use crate::error::{Error, Result, bail};
use crate::gpu::{Bindings, Buffer, Commands, Download, Gpu, Pending, shader_struct};

/// The Courant number: the fraction of a cell that the fastest wave may cross in one step.
pub(crate) const CFL: f64 = 0.5;
/// The steps of the flow from one run of erosion to the next.
pub(crate) const EROSION_STEPS: u64 = 8;
/// The greatest ratio of a step's length to that of the step before.
const MAX_GROWTH: f32 = 1.1;
/// The most steps in one plan. Each plan costs a round trip to the GPU.
const MAX_PLANNED_STEPS: u64 = 512;
/// A plan reaches its end time if that seems to be at most this many steps away.
const FINAL_STEPS: f64 = 32.0;
/// Any other plan covers this fraction of the steps that seem to be left, which leaves the steps room to grow.
const PLANNED_FRACTION: f64 = 0.75;
/// Where the 32-bit count of seconds ends, after 136 years.
const END_OF_TIME: Duration = Duration::from_secs(u32::MAX as u64);

shader_struct!("fields/time", ClockUniform);
shader_struct!("system/clock", StepControl);

/// The GPU's clock under the names that a saved world gives its members.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ClockUniform")]
struct SavedReading {
    seconds: u32,
    nanoseconds: u32,
    step: u32,
    dt: f32,
    #[serde(rename = "allowed")]
    stable_dt: f32,
    #[serde(rename = "batch")]
    erosion_interval: f32,
    #[serde(rename = "spell")]
    coupling_interval: f32,
}

/// Limits on a run of steps, beside stability.
#[derive(Clone, Copy)]
pub(crate) struct StepBounds {
    /// No step goes past this time.
    pub end: Duration,
    /// The longest step in seconds.
    pub max_dt: f32,
    /// No step before the one with this number reaches `end`.
    pub last_step: Option<u64>,
}

/// The steps toward an end time that the CPU records without looking at the clock. The GPU shortens them if it must, so
/// that every one of them happens, and its count of steps is always the CPU's.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Plan {
    end: Duration,
    last_step: u64,
}

impl StepBounds {
    pub const NONE: Self = Self { end: END_OF_TIME, max_dt: 1e9, last_step: None };

    /// Bounds that only stop at `end`, or an error if the clock cannot count that far.
    pub fn ending_at(end: Duration) -> Result<Self> {
        if end > END_OF_TIME {
            bail!("cannot run until {} s; the clock counts from 0 to {} s", end.as_secs(), END_OF_TIME.as_secs());
        }
        Ok(Self { end, ..Self::NONE })
    }
}

/// What a saved world holds of the clock.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct ClockState {
    steps: u64,
    #[serde(with = "SavedReading")]
    reading: ClockUniform,
    /// The fastest wave of the last step, in m/s.
    #[serde(rename = "fastest")]
    max_wave_speed: f32,
    /// The plan of a run that was interrupted, so that it can go on as if it had not been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<Plan>,
    #[serde(default)]
    is_wave_speed_stale: bool,
}

impl ClockState {
    /// The values that kernels read.
    #[cfg(test)]
    pub fn uniform(&self) -> ClockUniform {
        self.reading
    }

    /// Whether a run could have reached these values. A saved world is refused otherwise.
    pub fn is_valid(&self) -> bool {
        let ClockUniform { nanoseconds, step, dt, stable_dt, erosion_interval, coupling_interval, .. } = self.reading;
        let magnitudes = [dt, stable_dt, erosion_interval, coupling_interval, self.max_wave_speed];
        step == self.steps as u32
            && self.steps < 1 << 62
            && self.plan.is_none_or(|plan| (self.steps + 1..=self.steps + MAX_PLANNED_STEPS).contains(&plan.last_step))
            && nanoseconds < 1_000_000_000
            && magnitudes.iter().all(|value| (0.0..1e9).contains(value))
    }
}

#[derive(Clone)]
pub(crate) struct Clock {
    gpu: Gpu,
    buffer: Buffer,
    /// Kernels raise this to the speed of their fastest wave, and each tick clears it.
    max_wave_speed: Buffer,
    /// The steps that have been recorded, whether or not the GPU has run them.
    steps: u64,
    /// The GPU's clock as it was last read back.
    reading: ClockUniform,
    /// The readbacks that follow the submissions in flight, oldest first.
    pending: VecDeque<Download>,
    /// `None` once its last step has been recorded.
    plan: Option<Plan>,
    /// Whether a brush or a setting has changed the water since its fastest wave was measured.
    pub is_wave_speed_stale: bool,
    /// The latest readbacks that `poll` leaves in flight, as a GPU that is so many frames behind would.
    #[cfg(test)]
    pub simulated_queue_depth: usize,
}

impl Clock {
    pub(super) fn new(gpu: &Gpu, saved: ClockState) -> Self {
        let ClockState { steps, reading, max_wave_speed, plan, is_wave_speed_stale } = saved;
        Self {
            gpu: gpu.clone(),
            buffer: Buffer::structs(gpu, "clock", &[reading]),
            max_wave_speed: Buffer::array(gpu, "max_wave_speed", &[max_wave_speed]),
            steps,
            reading,
            pending: VecDeque::new(),
            plan,
            is_wave_speed_stale,
            #[cfg(test)]
            simulated_queue_depth: 0,
        }
    }

    /// Starts to read back the clock's state, to be saved.
    pub fn save(&self) -> Pending<ClockState> {
        let [reading, speed] = [&self.buffer, &self.max_wave_speed].map(|buffer| buffer.download(&self.gpu));
        let Self { steps, plan, is_wave_speed_stale, .. } = *self;
        Pending::new(move |gpu| {
            let (reading, max_wave_speed) = (reading.wait(gpu)?[0], speed.wait(gpu)?[0]);
            Ok(ClockState { steps, reading, max_wave_speed, plan, is_wave_speed_stale })
        })
    }

    /// The number of steps since time 0.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The simulated time as it was last read back. While a window plays, it is a few submissions behind the GPU.
    pub fn time(&self) -> Duration {
        Duration::new(self.reading.seconds.into(), self.reading.nanoseconds)
    }

    /// The simulated time as it was last read back, in seconds.
    pub fn seconds(&self) -> f64 {
        self.time().as_nanos() as f64 / 1e9
    }

    /// Waits for any steps in flight, and returns the exact simulated time in seconds.
    pub fn wait_for_seconds(&mut self) -> Result<f64> {
        self.wait_until_in_flight(0)?;
        Ok(self.seconds())
    }

    /// The last step that stability allowed, in seconds; 0 before the first.
    pub fn stable_step(&self) -> f32 {
        self.reading.stable_dt
    }

    /// The simulated time `seconds` from now, or an error if the clock cannot count to it.
    pub fn after(&self, seconds: f64) -> Result<Duration> {
        let end = Duration::try_from_secs_f64(seconds).ok().and_then(|span| span.checked_add(self.time()));
        end.filter(|end| *end <= END_OF_TIME).ok_or_else(|| {
            Error::new(format!("cannot run for {seconds} s; the clock counts from 0 to {} s", END_OF_TIME.as_secs()))
        })
    }

    /// The number of the last step to record toward `end` before the clock is read again, if no step is longer than
    /// `max_dt` seconds. It follows from the clock alone, so the steps do not depend on how they are batched. No step
    /// may be in flight.
    pub fn plan_steps(&mut self, end: Duration, max_dt: f32) -> u64 {
        let remaining = end.saturating_sub(self.time());
        if remaining.is_zero() {
            return self.steps;
        }
        if let Some(plan) = self.plan.filter(|plan| plan.end == end) {
            return plan.last_step;
        }
        let expected = match f64::from(self.reading.stable_dt.min(max_dt)) {
            // The stable step is unknown until one step has run.
            0.0 => 1.0,
            // The least step leaves a margin for the clock's rounding to whole nanoseconds.
            dt => remaining.as_secs_f64() / dt.max(4e-9),
        };
        let planned = if expected > FINAL_STEPS { PLANNED_FRACTION * expected } else { expected };
        let last_step = self.steps + (planned.ceil() as u64).min(MAX_PLANNED_STEPS);
        self.plan.insert(Plan { end, last_step }).last_step
    }

    /// How many steps certainly start before `end`, even if each grows by `MAX_GROWTH`. No step may be in flight.
    pub fn steps_before(&self, end: Duration) -> u64 {
        let remaining = end.saturating_sub(self.time()).as_secs_f64();
        // The margins cover f32 rounding, and the shortest step of a nanosecond.
        let growth = f64::from(MAX_GROWTH) * 1.001;
        match f64::from(self.reading.stable_dt) {
            _ if remaining == 0.0 => 0,
            0.0 => 1,
            dt => ((1.0 + remaining * (growth - 1.0) / (dt.max(1e-9) * growth)).log(growth) as u64).max(1),
        }
    }

    /// Binds the clock, and the counter to which kernels report their fastest wave.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("clock", &self.buffer).buffer("max_wave_speed", &self.max_wave_speed)
    }

    /// Records a tick that sets `dt` to 0 and leaves the time alone, so that a step kernel only measures the waves.
    pub fn tick_zero_length(&self, commands: &mut Commands) {
        self.record_tick(commands, StepBounds { max_dt: 0.0, ..StepBounds::NONE }, 0.0, 0.0);
    }

    /// Records the kernel that chooses the next step and advances the time. `cell_side` is in metres, and
    /// `max_stable_dt` is the longest stable step in seconds, which applies where waves are slow or absent.
    pub(super) fn tick(&mut self, commands: &mut Commands, bounds: StepBounds, cell_side: f64, max_stable_dt: f64) {
        self.record_tick(commands, bounds, CFL * cell_side, max_stable_dt);
        self.steps += 1;
        self.plan.take_if(|plan| bounds.last_step != Some(plan.last_step) || self.steps >= plan.last_step);
    }

    /// Records the clock's kernel. `max_travel` is the metres that the fastest wave may cover in one step.
    fn record_tick(&self, commands: &mut Commands, bounds: StepBounds, max_travel: f64, max_stable_dt: f64) {
        let control = StepControl {
            end_seconds: bounds.end.as_secs() as u32,
            end_nanoseconds: bounds.end.subsec_nanos(),
            max_travel: max_travel as f32,
            max_stable_dt: max_stable_dt as f32,
            max_dt: bounds.max_dt,
            max_growth: MAX_GROWTH,
            erosion_steps: EROSION_STEPS as u32,
            coupling_steps: COUPLING_STEPS as u32,
            is_planned: bounds.last_step.is_some().into(),
            last_step: bounds.last_step.unwrap_or_default() as u32,
        };
        commands.run("system/clock", [1, 1], &self.bind(Bindings::new()).constants("control", &control));
    }

    /// Zeroes the seconds since the slow systems last ran, after they have been run ahead of their turn.
    pub(super) fn restart_coupling_interval(&self) {
        self.buffer.write(&self.gpu, std::mem::offset_of!(ClockUniform, coupling_interval), 0.0f32);
    }

    /// Starts to read the clock back, as it is after all that has been submitted.
    pub(super) fn request_readback(&mut self) {
        self.pending.push_back(self.buffer.download(&self.gpu));
    }

    /// The submissions of steps whose readbacks have not been taken in.
    pub fn in_flight(&self) -> usize {
        self.pending.len()
    }

    /// Takes in the readbacks that have arrived. It never waits.
    pub(super) fn poll(&mut self) -> Result<()> {
        while let Some(reading) = self.pending.front().and_then(|oldest| oldest.poll(&self.gpu)) {
            #[cfg(test)]
            if self.pending.len() <= self.simulated_queue_depth {
                break;
            }
            self.pending.pop_front();
            self.reading = reading?[0];
        }
        Ok(())
    }

    /// Waits until at most `most` submissions are in flight, and takes in the readback of the last before them.
    pub(super) fn wait_until_in_flight(&mut self, most: usize) -> Result<()> {
        let done = self.pending.len().saturating_sub(most);
        if let Some(latest) = self.pending.drain(..done).next_back() {
            self.reading = if most == 0 { latest.wait(&self.gpu) } else { latest.wait_in_queue(&self.gpu) }?[0];
        }
        Ok(())
    }
}
