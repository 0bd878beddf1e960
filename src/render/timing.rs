//! The time of a frame, as the window would draw it on a real GPU.

use std::time::{Duration, Instant};

use super::still::scene_camera;
use super::{Effort, Renderer, Shot};
use crate::error::Result;
use crate::world::World;

/// Frames are drawn for this long, within these counts.
const PATIENCE: Duration = Duration::from_secs(2);
const FRAMES: [usize; 2] = [3, 240];
/// What a playing frame simulates, in real seconds.
const FRAME_SECONDS: f64 = 1.0 / 60.0;

impl Renderer {
    /// The median milliseconds until the GPU has finished a frame. If the world `plays`, each frame also takes one step.
    pub(crate) fn time_frames(&mut self, world: &mut World, size: [u32; 2], plays: bool) -> Result<f64> {
        let (effort, camera) = (Effort::live(world.settings().picture.quality, false), scene_camera(world, size)?);
        let shot = Shot { is_moving: plays, ..Shot::whole(size, camera, 0.0) };
        let mut frame = || {
            let began = Instant::now();
            if plays {
                world.play(FRAME_SECONDS, 1)?;
            }
            self.draw(world, &shot, effort)?;
            world.gpu.wait().map(|()| 1e3 * began.elapsed().as_secs_f64())
        };
        // The first compiles the shaders and makes the maps.
        frame()?;
        let (began, mut times) = (Instant::now(), Vec::new());
        while times.len() < FRAMES[0] || (times.len() < FRAMES[1] && began.elapsed() < PATIENCE) {
            times.push(frame()?);
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }
}
