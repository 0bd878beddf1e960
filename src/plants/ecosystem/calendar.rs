//! The plants' years, against the water's clock.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Calendar {
    /// Lived so far, with those before the start.
    pub years: u32,
    /// A moment on the water's clock, in seconds, and the share of a year that had passed by then.
    since: f64,
    progress: f64,
}

impl Calendar {
    pub fn new(now: f64) -> Self {
        Self { since: now, ..Self::default() }
    }

    pub fn is_sound(&self) -> bool {
        self.since.abs() < 1e10 && self.progress.abs() < 1e13 && self.years < u32::MAX / 2
    }

    /// The years that are owed, whole and part. `time_lapse` is in years an hour.
    pub fn owed(&self, now: f64, time_lapse: f64) -> f64 {
        // The margin lets a year that ends with the run be counted, whichever way its seconds round.
        self.progress + (now - self.since) * time_lapse / 3600.0 + 1e-9
    }

    /// When the next year is owed, if ever.
    pub fn due(&self, time_lapse: f64) -> Option<f64> {
        (time_lapse > 0.0).then(|| self.since + (1.0 - self.progress) * 3600.0 / time_lapse)
    }

    /// Takes years off those that are owed.
    pub fn settle(&mut self, years: f64) {
        self.progress -= years;
    }

    /// Keeps what is owed, so that the time-lapse can change from now on.
    pub fn restart(&mut self, now: f64, time_lapse: f64) {
        (self.progress, self.since) = (self.owed(now, time_lapse), now);
    }
}
