//! Building a world on a thread of its own, so that the window goes on drawing.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::world::{Forming, World};

/// The least time between two pictures of the carving, beside the time that one takes to make.
const PREVIEW_INTERVAL: Duration = Duration::from_millis(120);
/// Finer levels change too little to be worth the memory.
const MOST_PREVIEW_CELLS: usize = 1 << 20;

pub(super) enum News {
    Progress(f32),
    Preview(Box<World>),
    Built(Box<Result<World>>),
}

/// Dropping it calls the work off, after the round that is running.
pub(super) struct Builder {
    news: Receiver<News>,
    thread: JoinHandle<()>,
}

impl Builder {
    pub fn start(gpu: &Gpu, scene: &Scene) -> Self {
        let (gpu, scene, (sender, news)) = (gpu.clone(), scene.clone(), channel());
        let work = move || {
            let mut preview_at = Instant::now();
            let mut watch = |forming: &Forming| {
                let began = Instant::now();
                // A preview that fails is skipped: what is wrong will fail the world too, and be told then.
                if began >= preview_at
                    && forming.cell_count() <= MOST_PREVIEW_CELLS
                    && let Ok(preview) = forming.preview()
                {
                    drop(sender.send(News::Preview(Box::new(preview))));
                    preview_at = Instant::now() + PREVIEW_INTERVAL.max(4 * began.elapsed());
                }
                sender.send(News::Progress(forming.progress())).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            let built = World::watched(&gpu, &scene, &mut watch);
            drop(sender.send(News::Built(Box::new(built))));
        };
        Self { news, thread: std::thread::spawn(work) }
    }

    /// Never blocks.
    pub fn news(&self) -> Option<News> {
        match self.news.try_recv() {
            Ok(news) => Some(news),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(News::Built(Box::new(Err(Error::new("building the world failed")))))
            }
        }
    }

    /// Calls the work off, and returns its thread, which may still be using the driver.
    pub fn cancel(self) -> JoinHandle<()> {
        self.thread
    }
}
