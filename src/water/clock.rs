//! Simulated time. The GPU chooses each step, and the CPU learns of it afterwards.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, mirror};

/// Slow terms are applied once in this many steps.
pub(super) const BATCH_STEPS: u64 = 8;
/// And the weather and fire once in this many.
pub(crate) const SPELL_STEPS: u64 = 2 * BATCH_STEPS;
/// The most that one step may outlast the one before.
const GROWTH: f32 = 1.1;
/// Where the 32-bit count of seconds ends, after 136 years.
pub(crate) const END_OF_TIME: Duration = Duration::from_secs(u32::MAX as u64);

mirror! {
    #[derive(Default, Serialize, Deserialize)]
    pub(crate) struct Reading {
        seconds: u32,
        nanoseconds: u32,
        step: u32,
        dt: f32,
        allowed: f32,
        batch: f32,
        spell: f32,
    }
}

mirror! {
    struct Pace {
        end_seconds: u32,
        end_nanoseconds: u32,
        reach: f32,
        dry_step: f32,
        longest: f32,
        growth: f32,
        batch_steps: u32,
    }
}

/// What a run of steps must keep within.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub end: Duration,
    /// Seconds for one step.
    pub longest: f32,
}

impl Bounds {
    pub const NONE: Self = Self { end: END_OF_TIME, longest: 1e9 };
    pub(super) const STANDSTILL: Self = Self { longest: 0.0, ..Self::NONE };
}

/// All of the clock that a saved world needs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct ClockState {
    pub steps: u64,
    reading: Reading,
    /// The fastest wave of the last step, in m/s.
    fastest: f32,
}

impl ClockState {
    pub fn is_sound(&self) -> bool {
        let Reading { nanoseconds, step, dt, allowed, batch, spell, .. } = self.reading;
        step == self.steps as u32
            && self.steps < 1 << 62
            && nanoseconds < 1_000_000_000
            && [dt, allowed, batch, spell, self.fastest].iter().all(|value| (0.0..1e9).contains(value))
    }
}

pub(crate) struct Clock {
    pub(super) buffer: Buffer,
    fastest: Buffer,
    /// Counts steps as they are recorded.
    pub steps: u64,
    /// As last collected.
    pub(super) reading: Reading,
}

impl Clock {
    pub(super) fn new(gpu: &Gpu, ClockState { steps, reading, fastest }: ClockState) -> Self {
        Self {
            buffer: Buffer::structs(gpu, "clock", &[reading]),
            fastest: Buffer::array(gpu, "fastest", &[fastest]),
            steps,
            reading,
        }
    }

    pub fn state(&self, gpu: &Gpu) -> Result<ClockState> {
        Ok(ClockState { steps: self.steps, reading: self.buffer.read(gpu)?[0], fastest: self.fastest.read(gpu)?[0] })
    }

    pub fn time(&self) -> Duration {
        Duration::new(self.reading.seconds.into(), self.reading.nanoseconds)
    }

    /// The last step that stability allowed, in seconds; 0 before the first.
    pub fn stable_step(&self) -> f32 {
        self.reading.allowed
    }

    /// The time `seconds` from now.
    pub fn after(&self, seconds: f64) -> Result<Duration> {
        let end = Duration::try_from_secs_f64(seconds).ok().and_then(|span| span.checked_add(self.time()));
        end.filter(|end| *end <= END_OF_TIME).ok_or_else(|| {
            Error::new(format!("cannot run for {seconds} s; the clock counts from 0 to {END_OF_TIME:?}"))
        })
    }

    /// How many steps can be recorded with no risk that one falls wholly past `end`. So every
    /// recorded step happens, and the CPU's count is always the GPU's.
    pub fn steps_before(&self, end: Duration) -> u64 {
        let left = end.saturating_sub(self.time()).as_secs_f64();
        // The margins cover f32 rounding, and the least step of a nanosecond.
        let growth = f64::from(GROWTH) * 1.001;
        match f64::from(self.reading.allowed) {
            _ if left == 0.0 => 0,
            0.0 => 1,
            allowed => ((1.0 + left * (growth - 1.0) / (allowed.max(1e-9) * growth)).log(growth) as u64).max(1),
        }
    }

    /// Notes that the seconds of the present spell so far have been spent.
    pub fn restart_spell(&self, gpu: &Gpu) {
        self.buffer.write(gpu, std::mem::offset_of!(Reading, spell), 0.0f32);
    }

    pub(super) fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("clock", &self.buffer).buffer("fastest", &self.fastest)
    }

    /// `reach` is how far a wave may go in a step, and `dry_step` the step when there is none.
    pub(super) fn tick(&self, commands: &mut Commands, bounds: Bounds, reach: f64, dry_step: f64) {
        let pace = Pace {
            end_seconds: bounds.end.as_secs() as u32,
            end_nanoseconds: bounds.end.subsec_nanos(),
            reach: reach as f32,
            dry_step: dry_step as f32,
            longest: bounds.longest,
            growth: GROWTH,
            batch_steps: BATCH_STEPS as u32,
        };
        commands.run("water/clock", [1, 1], &self.bind(Bindings::new()).constants("pace", &pace));
    }
}
