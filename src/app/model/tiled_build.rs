//! A tiled build in the background. It may take hours, so unlike a save nothing waits for it, and it can be stopped.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::error::{Error, ErrorKind, Result};
use crate::export::{Build, Export};
use crate::world::World;

const STOPPED: &str = "The build has stopped. If the world stays as it was, the same export goes on from its tiles.";

pub(in crate::app) struct TiledBuild {
    progress: Arc<Mutex<Progress>>,
    thread: JoinHandle<Result<String>>,
}

#[derive(Clone)]
pub(in crate::app) struct Progress {
    pub task: String,
    pub fraction: f32,
    pub is_stopping: bool,
}

impl TiledBuild {
    /// Starts to build from a checkpoint of the world as it is now.
    pub fn start(world: &World, export: Export, folder: PathBuf) -> Self {
        let progress =
            Arc::new(Mutex::new(Progress { task: "Building the overview".into(), fraction: 0.0, is_stopping: false }));
        let shared = Arc::clone(&progress);
        let gpu = world.gpu().with_progress(move |task, fraction| {
            let mut progress = lock(&shared);
            (progress.task, progress.fraction) = (task.into(), fraction);
            if progress.is_stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let checkpoint = world.checkpoint();
        let thread = std::thread::spawn(move || {
            let mut build = Build::new(&gpu, &checkpoint.wait(&gpu)?, &export, &folder, 0.0, 0.0)?;
            let lines = [vec![format!("Exported to {}", folder.display()), build.write()?], build.warnings().to_vec()];
            Ok(lines.concat().join("\n"))
        });
        Self { progress, thread }
    }

    pub fn progress(&self) -> Progress {
        lock(&self.progress).clone()
    }

    /// Has it end at its next report of progress.
    pub fn stop(&self) {
        lock(&self.progress).is_stopping = true;
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for its end, and returns the notice to show.
    pub fn wait(self) -> Result<String> {
        match self.thread.join() {
            Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => Ok(STOPPED.into()),
            Ok(result) => result,
            Err(_) => Err(Error::new("the build failed")),
        }
    }
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}
