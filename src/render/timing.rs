//! Measures the time of a frame, with the settings that the window would use on a real GPU.

use std::time::{Duration, Instant};

use super::still::place_camera;
use super::{QualitySettings, Renderer, Shot};
use crate::error::Result;
use crate::world::World;

/// Frames are drawn for this long, but no fewer than `MIN_FRAMES` and no more than `MAX_FRAMES`.
const DURATION: Duration = Duration::from_secs(2);
const MIN_FRAMES: usize = 3;
const MAX_FRAMES: usize = 240;
/// The real seconds that one frame of a playing world stands for.
const FRAME_SECONDS: f64 = 1.0 / 60.0;

impl Renderer {
    /// Draws frames as the window would for about two seconds, and returns the median milliseconds until the GPU has
    /// finished one. If the world `plays`, each frame also advances it by at most one step.
    pub fn time_frames(&mut self, world: &mut World, width: u32, height: u32, plays: bool) -> Result<f64> {
        let size = [width, height];
        Self::check_size(size)?;
        let quality = QualitySettings::live(world.settings().picture.quality, false);
        let camera = place_camera(world, &world.settings().camera, size)?;
        let shot = Shot { is_moving: plays, ..Shot::whole(size, camera, 0.0) };
        let gpu = world.gpu().clone();
        let mut frame = || {
            let began = Instant::now();
            if plays {
                world.play(FRAME_SECONDS, 1)?;
            }
            self.draw_live(world, &shot, quality, size, 0)?;
            world.gpu().wait().map(|()| 1e3 * began.elapsed().as_secs_f64())
        };
        // The first frame compiles the shaders and builds the maps, so it is not counted.
        frame()?;
        let began = Instant::now();
        let mut times = Vec::new();
        while times.len() < MIN_FRAMES || (times.len() < MAX_FRAMES && began.elapsed() < DURATION) {
            times.push(gpu.traced("frame", if plays { "playing" } else { "paused" }, &mut frame)?);
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }

    /// The mean milliseconds of a playing frame less its simulation, for the benchmarks. Its frames cover a whole cycle
    /// of the maps that are updated only now and then.
    #[doc(hidden)]
    pub fn time_playing_pictures(&mut self, world: &mut World, width: u32, height: u32) -> Result<f64> {
        let quality = QualitySettings::live(world.settings().picture.quality, false);
        let camera = place_camera(world, &world.settings().camera, [width, height])?;
        let shot = Shot { is_moving: true, ..Shot::whole([width, height], camera, 0.0) };
        self.draw_live(world, &shot, quality, shot.size, 0)?;
        let frames = quality.lags.lighting + 1;
        let mut total = Duration::ZERO;
        for _ in 0..frames {
            world.play(FRAME_SECONDS, 1)?;
            world.gpu().wait()?;
            let began = Instant::now();
            self.draw_live(world, &shot, quality, shot.size, 0)?;
            world.gpu().wait()?;
            total += began.elapsed();
        }
        Ok(1e3 * total.as_secs_f64() / f64::from(frames))
    }
}
