//! What the window is doing with its world. It knows nothing of winit, so tests can drive it.

use std::path::Path;

use super::brush::Brush;
use super::navigation::Mode;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::{Scene, Settings};
use crate::world::World;

/// A frame that took longer counts as this long, so that a stall does not become a leap.
const LONGEST_FRAME: f32 = 0.5;

pub(super) struct Session {
    pub world: World,
    /// What Reset goes back to.
    scene: Scene,
    /// The settings as the panel shows them. The world keeps the last ones that were sound.
    pub draft: Settings,
    /// The draft as the world last saw it.
    offered: Settings,
    /// Whether the draft describes another start than the world had.
    pub needs_reset: bool,
    pub playing: bool,
    pub quitting: bool,
    pub brush: Brush,
    pub mode: Mode,
    pub problem: Option<String>,
    /// Simulated seconds for each real one, lately.
    pub achieved_pace: f64,
    /// The steps that fit in a frame.
    step_allowance: f64,
    last_time: f64,
}

impl Session {
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        let world = World::new(gpu, &scene)?;
        Ok(Self {
            draft: scene.settings.clone(),
            offered: scene.settings.clone(),
            needs_reset: false,
            playing: true,
            quitting: false,
            brush: Brush::new(&world.fields.grid),
            mode: Mode::Orbit,
            problem: None,
            achieved_pace: 0.0,
            step_allowance: 1.0,
            last_time: world.time(),
            scene,
            world,
        })
    }

    pub fn name(&self) -> String {
        Path::new(&self.scene.name).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A file that does not open leaves the present world as it is.
    pub fn open(&mut self, path: &Path) {
        match Scene::open(path).and_then(|scene| Self::new(&self.world.gpu, scene)) {
            Ok(session) => *self = session,
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    /// Goes back to the scene's start, or to the saved world, under the present settings.
    pub fn reset(&mut self) {
        let saved = self.scene.saved.clone().filter(|_| !self.needs_reset);
        let scene = Scene { settings: self.draft.clone(), saved, ..self.world.scene.clone() };
        match World::new(&self.world.gpu, &scene) {
            Ok(world) => {
                if world.fields.grid != self.world.fields.grid {
                    self.brush = Brush::new(&world.fields.grid);
                }
                (self.last_time, self.needs_reset, self.problem) = (world.time(), false, None);
                (self.scene, self.world) = (scene, world);
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    pub fn step_once(&mut self) {
        self.playing = false;
        if let Err(error) = self.world.step(1) {
            self.problem = Some(error.to_string());
        }
    }

    pub fn reset_camera(&mut self) {
        self.draft.camera = self.scene.settings.camera.clone();
    }

    /// Hands the world any changed settings, and plays on by one frame of `elapsed` real seconds.
    /// Only a failed GPU is an error; all else is a problem to show.
    pub fn update(&mut self, elapsed: f32) -> Result<()> {
        if self.draft != self.offered {
            self.offered = self.draft.clone();
            self.needs_reset = self.draft.start() != self.scene.settings.start();
            self.problem = self.world.retune(&self.draft).err().map(|error| match error.key() {
                Some(key) => format!("{key}: {error}"),
                None => error.to_string(),
            });
        }
        let advanced = if self.playing {
            self.play(elapsed.clamp(1e-4, LONGEST_FRAME).into())
        } else {
            self.world.collect(true).map(drop)
        };
        if let Err(error) = advanced {
            (self.playing, self.problem) = (false, Some(error.to_string()));
        }
        self.world.gpu.check()
    }

    fn play(&mut self, elapsed: f64) -> Result<()> {
        let pace = self.draft.water.clone().unwrap_or_default().pace;
        let steps = self.world.play(pace * elapsed, self.step_allowance as u64)? as f64;

        // The software adapter is slow to draw at all, so it keeps a share of each frame for steps.
        let (slow_frame, least_cells) = if self.world.gpu.is_software() { (0.15, 1 << 20) } else { (0.025, 1 << 22) };
        let least = f64::from(least_cells) / self.world.fields.grid.cell_count() as f64;
        let wanted = if elapsed > slow_frame {
            0.8 * self.step_allowance
        } else {
            (1.1 * self.step_allowance).min(2.0 * steps + 1.0)
        };
        self.step_allowance = wanted.max(least).max(1.0);

        let gained = self.world.time() - std::mem::replace(&mut self.last_time, self.world.time());
        self.achieved_pace += (gained - self.achieved_pace * elapsed) / (1.0 + elapsed);
        Ok(())
    }
}
