//! Work on the world that may wait for the GPU or compile a shader, and so runs on another thread than the window's.
//!
//! A task borrows the world. Most end within `PATIENCE`, and then look like a plain call. Otherwise the window goes on
//! with a read-only copy of the world and its last picture, until the task ends.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::Session;
use crate::error::Result;
use crate::world::World;

/// How long a frame waits for a task that it has started. Tests wait to the end, unless they set another.
pub(super) const PATIENCE: Duration = if cfg!(test) { Duration::MAX } else { Duration::from_millis(8) };

/// What the window's thread does with a task's result.
type Continuation = Box<dyn FnOnce(&mut Session) -> Result<()> + Send>;

pub(super) struct Task {
    thread: JoinHandle<(World, Continuation)>,
    /// Disconnects when the work has ended.
    running: Receiver<()>,
}

impl Session {
    /// Whether a task has the world, so that `world` is a read-only copy.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Runs `work` on another thread, and `then` on this one with its result, now or in a later frame.
    pub(in crate::app) fn run_task<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut World) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.finish_tasks();
        let copy = self.world.read_only_copy();
        let mut world = std::mem::replace(&mut self.world, copy);
        let (is_running, running) = channel();
        let thread = std::thread::spawn(move || {
            let result = work(&mut world);
            drop(is_running);
            (world, Box::new(move |session: &mut Self| then(session, result)) as Continuation)
        });
        self.task = Some(Task { thread, running });
        self.collect_task(self.patience)
    }

    /// Takes the world back and continues the task, if its work ends within `timeout`.
    pub(super) fn collect_task(&mut self, timeout: Duration) -> Result<()> {
        let has_ended = |task: &mut Task| task.running.recv_timeout(timeout) != Err(RecvTimeoutError::Timeout);
        let Some(task) = self.task.take_if(has_ended) else { return Ok(()) };
        let (world, then) = task.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.world = world;
        then(self)
    }

    /// Waits for the task, and for any that it leads to. It is for what cannot be put off, such as closing the window.
    pub fn finish_tasks(&mut self) {
        while self.is_busy() {
            self.collect_task(Duration::MAX).unwrap_or_else(|error| self.report_error(&error));
        }
    }
}
