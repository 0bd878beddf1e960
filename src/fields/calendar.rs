//! A slow system's years, days or ticks, against the water's clock.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Every `pace` is its units in an hour of the water's time.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Calendar {
    /// Lived so far, with those before the start.
    pub count: u32,
    /// A moment on the water's clock, in seconds, and what was owed by then.
    since: f64,
    progress: f64,
}

impl Calendar {
    pub fn new(now: f64) -> Self {
        Self { since: now, ..Self::default() }
    }

    pub fn is_sound(&self) -> bool {
        (0.0..1e10).contains(&self.since) && self.progress.abs() < 1e13 && self.count < u32::MAX / 2
    }

    pub fn since(&self) -> f64 {
        self.since
    }

    /// Whole and part.
    pub fn owed(&self, now: f64, pace: f64) -> f64 {
        // The margin lets one that ends with the run be counted, whichever way its seconds round.
        self.progress + (now - self.since) * pace / 3600.0 + 1e-9
    }

    /// When the next is owed, if ever.
    pub fn due(&self, pace: f64) -> Option<Duration> {
        Duration::try_from_secs_f64(self.since + (1.0 - self.progress) * 3600.0 / pace).ok()
    }

    /// Takes some off those that are owed.
    pub fn settle(&mut self, count: f64) {
        self.progress -= count;
    }

    /// Keeps what is owed, so that the pace can change from now on.
    pub fn restart(&mut self, now: f64, pace: f64) {
        (self.progress, self.since) = (self.owed(now, pace), now);
    }
}
