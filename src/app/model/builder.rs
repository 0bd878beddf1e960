//! Building a world on a thread of its own, so that the window goes on drawing.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::history::WorldState;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::{QualitySettings, Renderer};
use crate::scene::{Scene, Settings};
use crate::stack::StackCache;
use crate::world::{BuildProgress, World};

/// The least time between two previews of the carving, which is the erosion that shapes the starting terrain. A slow
/// preview waits longer for the next.
const PREVIEW_INTERVAL: Duration = Duration::from_millis(120);
/// Carving runs on ever finer grids. Those with more cells than this get no preview, as they change too little to be
/// worth the memory.
const MAX_PREVIEW_CELLS: usize = 1 << 20;

/// The most cells along a side of a stack's preview.
const PREVIEW_SIDE: u32 = 256;
const SOFTWARE_PREVIEW_SIDE: u32 = 128;

/// The folders of `shaders/` whose kernels may first run while a world plays or is edited.
const LIVE_KERNELS: [&str; 8] = ["dla", "system", "water", "weather", "fire", "plants", "world", "gpu"];

pub(super) enum BuildEvent {
    /// The fraction of the carving that is done.
    Progress(f32),
    /// A world that shows the terrain as far as it has been carved.
    Preview(Box<World>),
    /// The thread was asked only for a preview, and has sent it.
    Previewed,
    /// The finished world, and a renderer that has drawn it.
    Built(Box<Result<(World, Option<Renderer>)>>),
}

/// What a build is for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Purpose {
    /// Another scene, which brings its own settings.
    Open,
    /// The same scene, started again.
    Restart,
    /// An edit of the stack: a coarse preview, and then the whole world.
    StackEdit,
    /// An edit of the stack that is still being dragged: only the preview.
    StackDrag,
}

/// The thread that builds a world. Dropping this cancels it, after the iteration that is running.
pub(super) struct Builder {
    events: Receiver<BuildEvent>,
    thread: JoinHandle<()>,
}

/// A build in progress, and what the session needs to finish or cancel it.
pub(in crate::app) struct Building {
    pub(super) builder: Builder,
    pub(super) scene: Scene,
    /// The fraction of the carving that is done.
    pub progress: f32,
    pub purpose: Purpose,
    /// Whether a `StackDrag` has shown its preview, so that its thread has ended.
    pub is_previewed: bool,
    /// Whether it is the scene that the window was opened for.
    pub is_first: bool,
    /// The last finished world, once a preview has replaced it. A failed or cancelled build goes back to it.
    pub(super) replaced: Option<World>,
    /// If the build starts from the present ground: the world and the draft before it, for undo and for cancelling.
    pub(super) before: Option<(WorldState, Settings)>,
}

impl Purpose {
    pub fn follows_stack(self) -> bool {
        matches!(self, Self::StackEdit | Self::StackDrag)
    }
}

impl Builder {
    /// Starts a thread that builds the scene's world, and sends its progress, its previews and its result.
    /// The window may draw it at any of the `qualities`, and starts with the last. With none, it keeps its renderer.
    pub fn start(
        gpu: &Gpu,
        scene: &Scene,
        purpose: Purpose,
        cache: &StackCache,
        qualities: Vec<QualitySettings>,
    ) -> Self {
        let cache = cache.clone();
        let gpu = gpu.clone();
        let scene = scene.clone();
        let (sender, events) = channel();
        let work = move || {
            if purpose.follows_stack() {
                let side = if gpu.is_software() { SOFTWARE_PREVIEW_SIDE } else { PREVIEW_SIDE };
                let preview = World::preview(&gpu, &scene, &cache, side);
                let has_failed = preview.is_err();
                let event = preview.map_or_else(
                    |error| BuildEvent::Built(Box::new(Err(error))),
                    |world| BuildEvent::Preview(Box::new(world)),
                );
                if sender.send(event).is_err() || has_failed {
                    return;
                }
                if purpose == Purpose::StackDrag {
                    return drop(sender.send(BuildEvent::Previewed));
                }
            }
            let mut preview_at = Instant::now();
            let mut observer = |carving: &BuildProgress| {
                let began = Instant::now();
                // A preview that fails is skipped: what is wrong will fail the world too, and be reported then.
                if began >= preview_at
                    && let Some(Ok(preview)) = carving.preview(MAX_PREVIEW_CELLS)
                {
                    drop(sender.send(BuildEvent::Preview(Box::new(preview))));
                    // Waiting four times as long as a preview took keeps previews under a fifth of the build's time.
                    preview_at = Instant::now() + PREVIEW_INTERVAL.max(4 * began.elapsed());
                }
                // Sending fails once the receiver has been dropped, which is how the build is cancelled.
                sender
                    .send(BuildEvent::Progress(carving.fraction))
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            let built = build(&gpu, &scene, &cache, &qualities, &mut observer);
            drop(sender.send(BuildEvent::Built(Box::new(built))));
        };
        Self { events, thread: std::thread::spawn(work) }
    }

    /// The next event from the thread, if there is one. It never blocks.
    pub fn poll(&self) -> Option<BuildEvent> {
        match self.events.try_recv() {
            Ok(event) => Some(event),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(BuildEvent::Built(Box::new(Err(Error::new("building the world failed")))))
            }
        }
    }

    /// Cancels the build by dropping the receiver, and returns its thread, which may still be using the GPU driver.
    pub fn cancel(self) -> JoinHandle<()> {
        self.thread
    }
}

/// Builds a world, and compiles what it needs to be played, edited and drawn, so that the window's thread need not.
fn build(
    gpu: &Gpu,
    scene: &Scene,
    cache: &StackCache,
    qualities: &[QualitySettings],
    observer: &mut dyn FnMut(&BuildProgress) -> ControlFlow<()>,
) -> Result<(World, Option<Renderer>)> {
    Renderer::check_scene(gpu, scene)?;
    let world = std::thread::scope(|scope| {
        // A kernel that fails to compile is reported when it is first run, and so is a picture that fails.
        scope.spawn(|| gpu.precompile(&LIVE_KERNELS).ok());
        World::observed(gpu, scene, cache, observer)
    })?;
    world.compile_steps()?;
    world.warm_up()?;
    let renderer = (!qualities.is_empty()).then(|| Renderer::warmed_up(&world, qualities).ok()).flatten();
    gpu.save_pipeline_cache();
    Ok((world, renderer))
}
