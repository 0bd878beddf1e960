//! Holds the frame time of `picture.quality = "auto"` under its target, by dynamic resolution and a choice of quality.

use super::pacer::SLOW_FRAME;
use crate::scene::Quality;

/// Each level's quality and its fraction of the viewport's pixels, from the best down. One step changes the pixels by
/// under 1.5 times, and the quality only where the pixels stay the same.
const LEVELS: [(Quality, f32); 10] = [
    (Quality::High, 1.0),
    (Quality::High, 0.7),
    (Quality::High, 0.5),
    (Quality::Medium, 0.5),
    (Quality::Medium, 0.35),
    (Quality::Medium, 0.25),
    (Quality::Draft, 0.25),
    (Quality::Draft, 0.17),
    (Quality::Draft, 0.12),
    (Quality::Draft, 0.08),
];
/// The level that an integrated GPU starts at.
const MODEST_LEVEL: usize = 3;
/// A frame that takes less than this many seconds has room for a better level. It allows for 60 Hz under vertical sync.
const FAST_FRAME: f64 = 0.019;
/// The frames after a change that are not judged, because they were queued before it or had caches to fill.
const SETTLING_FRAMES: usize = 5;
/// A level is judged once it has at least this many frames, and this many seconds of them.
const JUDGED_FRAMES: usize = 8;
const JUDGED_SECONDS: f64 = 0.75;
/// A level is too slow if over this fraction of its frames are slow. A third are whenever the pacer is feeling for the
/// most steps that fit, and that is no reason to lower the quality.
const SLOW_FRACTION: f64 = 0.7;
/// The seconds of frames before a level that was too slow is tried again. It doubles each time that the trial fails.
const FIRST_RETRY: f64 = 10.0;

pub(in crate::app) struct AdaptiveQuality {
    level: usize,
    /// The seconds of each frame since the level was last judged or changed.
    frames: Vec<f64>,
    frames_to_skip: usize,
    /// Whether the last change was a step up that has not been judged yet.
    is_on_trial: bool,
    retry_interval: f64,
    /// The seconds of frames that must pass before the next step up.
    retry_in: f64,
}

impl AdaptiveQuality {
    pub fn new(is_discrete: bool) -> Self {
        Self {
            level: if is_discrete { 0 } else { MODEST_LEVEL },
            frames: Vec::new(),
            frames_to_skip: SETTLING_FRAMES,
            is_on_trial: false,
            retry_interval: FIRST_RETRY,
            retry_in: 0.0,
        }
    }

    pub fn quality(&self) -> Quality {
        LEVELS[self.level].0
    }

    /// The fraction of the viewport's pixels that a moving picture is drawn with.
    pub fn pixel_fraction(&self) -> f32 {
        LEVELS[self.level].1
    }

    /// Takes in the seconds from one moving picture to the next.
    pub fn record(&mut self, seconds: f64) {
        self.retry_in -= seconds;
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
            return;
        }
        self.frames.push(seconds);
        if self.frames.len() >= JUDGED_FRAMES && self.frames.iter().sum::<f64>() >= JUDGED_SECONDS {
            self.judge();
        }
    }

    /// Steps down if most frames were slow, and up if nearly all were fast.
    fn judge(&mut self) {
        let mut frames = std::mem::take(&mut self.frames);
        frames.sort_by(f64::total_cmp);
        let quantile = |fraction: f64| frames[(fraction * frames.len() as f64) as usize];
        let was_on_trial = std::mem::take(&mut self.is_on_trial);
        let typical = quantile(1.0 - SLOW_FRACTION);
        if typical > SLOW_FRAME {
            self.retry_interval = if was_on_trial { 2.0 * self.retry_interval } else { FIRST_RETRY };
            self.retry_in = self.retry_interval;
            let levels = if typical > 3.0 * SLOW_FRAME && !was_on_trial { 2 } else { 1 };
            self.move_to((self.level + levels).min(LEVELS.len() - 1));
        } else if quantile(0.9) < FAST_FRAME && self.retry_in <= 0.0 && self.level > 0 {
            self.is_on_trial = true;
            self.move_to(self.level - 1);
        }
    }

    fn move_to(&mut self, level: usize) {
        self.level = level;
        self.frames_to_skip = SETTLING_FRAMES;
    }
}
