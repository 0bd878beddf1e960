//! Decides how much simulated time, and how many steps, each frame of a playing window gets.

/// A frame that takes longer than this many seconds is slow. It allows for 30 frames a second under vertical sync.
pub(in crate::app) const SLOW_FRAME: f64 = 0.036;
/// The software adapter is slow to draw at all, so it allows longer frames before it cuts the steps.
const SLOW_SOFTWARE_FRAME: f64 = 0.15;
/// However slow a frame is, it may update this many cells, counted over all its steps.
const MIN_CELL_STEPS: f64 = (1 << 20) as f64;
/// The most real seconds whose simulation is made up for, after frames in which the GPU's queue was full.
const MAX_BACKLOG: f64 = 0.25;

pub(in crate::app) struct Pacer {
    /// The simulated seconds that pass in each real second, as a moving average.
    pub achieved_pace: f64,
    /// The number of steps that fit in a frame, as estimated from the frames so far.
    step_allowance: f64,
    /// The real seconds whose simulation could not be submitted yet.
    backlog: f64,
    /// The world's simulated time in the last frame.
    last_time: f64,
    slow_frame: f64,
}

impl Pacer {
    pub fn new(is_software: bool) -> Self {
        let slow_frame = if is_software { SLOW_SOFTWARE_FRAME } else { SLOW_FRAME };
        Self { achieved_pace: 0.0, step_allowance: 1.0, backlog: 0.0, last_time: 0.0, slow_frame }
    }

    /// Goes on with another world, whose simulated time is this.
    pub fn restart_at(&mut self, time: f64) {
        self.last_time = time;
        self.backlog = 0.0;
    }

    /// The real seconds to simulate in a frame that is `elapsed` after the last, and the most steps to take for that.
    pub fn request(&self, elapsed: f64) -> (f64, u64) {
        let seconds = elapsed + self.backlog;
        (seconds, (self.step_allowance * seconds / elapsed).min(2.0 * self.step_allowance) as u64)
    }

    /// Takes in a frame: the `steps` that it submitted on a grid of so many `cells`, which are none if the queue was
    /// full, and the world's `time`. The allowance shrinks while frames are slow, and grows while they are fast.
    pub fn record(&mut self, elapsed: f64, steps: u64, cells: usize, time: f64) {
        self.backlog = if steps == 0 { (self.backlog + elapsed).min(MAX_BACKLOG) } else { 0.0 };
        let wanted = match steps {
            _ if elapsed > self.slow_frame => 0.8 * self.step_allowance,
            0 => self.step_allowance,
            // The cap keeps an allowance that is not being used from growing without limit.
            _ => (1.1 * self.step_allowance).min(2.0 * steps as f64 + 1.0),
        };
        self.step_allowance = wanted.max(MIN_CELL_STEPS / cells as f64).max(1.0);

        // This is an exponential moving average of `gained / elapsed`, with a time constant of one second.
        let gained = time - std::mem::replace(&mut self.last_time, time);
        self.achieved_pace += (gained - self.achieved_pace * elapsed) / (1.0 + elapsed);
    }
}
