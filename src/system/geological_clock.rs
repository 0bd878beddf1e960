//! The clock of the systems that step through years. It runs on the CPU, as their steps' lengths follow from the
//! settings alone.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};

/// The seconds in a Julian year.
pub(crate) const YEAR: f64 = 31_557_600.0;
const MAX_YEARS: f64 = 1e10;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GeologicalClock {
    /// Whole seconds, so that runs add up exactly.
    seconds: u64,
    steps: u64,
    /// The length of the latest step, in seconds.
    #[serde(skip)]
    step_seconds: u64,
    /// Whether the land has evolved since the CPU's terrain, the plants and the snow were made for it.
    pub is_terrain_stale: bool,
    /// Whether an undo has brought back older land than that of the receivers.
    pub are_rivers_stale: bool,
    /// Whether the rivers are those of the routed discharge, and so must reach steady flow before a hydraulic step.
    pub is_water_routed: bool,
}

impl GeologicalClock {
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }

    pub fn years(&self) -> f64 {
        self.seconds as f64 / YEAR
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of the step that is being recorded, or else of the last.
    pub fn step_years(&self) -> f64 {
        self.step_seconds as f64 / YEAR
    }

    /// The time that is `years` later.
    pub fn after(&self, years: f64) -> Result<Duration> {
        if !(0.0..=MAX_YEARS - self.years()).contains(&years) {
            bail!("cannot advance by {years} years: geological time runs forward, for {MAX_YEARS:e} years in all");
        }
        Ok(Duration::from_secs(self.seconds + (years * YEAR).round() as u64))
    }

    /// Takes a step of at most `step_years` toward `end`. Steps end on multiples of their length, so runs that stop on
    /// those take the same steps as one long run.
    pub(super) fn tick(&mut self, step_years: f64, end: Duration) {
        let length = ((step_years * YEAR).round() as u64).max(1);
        let next = (self.seconds - self.seconds % length).saturating_add(length).min(end.as_secs());
        *self = Self { seconds: next, steps: self.steps + 1, step_seconds: next - self.seconds, ..*self };
        self.is_terrain_stale = true;
    }

    /// Whether a run could have reached these values. A saved world is refused otherwise.
    pub fn is_valid(&self) -> bool {
        self.years() <= MAX_YEARS && self.steps <= self.seconds
    }

    pub fn is_unstarted(&self) -> bool {
        *self == Self::default()
    }
}

/// The longest of 1, 2 or 5 times a power of ten years within `limit`, and at least a millionth of a year.
pub(crate) fn round_step(limit: f64) -> f64 {
    let power = 10f64.powf(limit.clamp(1e-6, MAX_YEARS).log10().floor());
    [5.0, 2.0].map(|digit| digit * power).into_iter().find(|years| *years <= limit).unwrap_or(power)
}
