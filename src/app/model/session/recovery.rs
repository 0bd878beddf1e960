//! Going on after the device is lost, as when a driver resets or a laptop changes its GPU.

use std::path::PathBuf;

use super::Session;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::Scene;

/// What outlives a session whose device has failed. The world itself was in that device's memory, and is gone.
pub(in crate::app) struct Recovery {
    cause: Error,
    /// The autosave, or else the file that was last saved.
    file: Option<PathBuf>,
    scene: Scene,
}

impl Session {
    /// Ends the session, and leaves its autosave for the next one to take over.
    pub fn into_recovery(mut self, cause: Error) -> Recovery {
        self.finish_tasks();
        self.finish_job(true);
        let file = self.document.autosave.written().or(self.document.path.clone());
        Recovery { cause, file, scene: self.draft_scene() }
    }
}

impl Recovery {
    /// Opens a paused session on a new device, with a notice of what happened and of what it went back to.
    pub fn restore(self, gpu: &Gpu, home: Option<PathBuf>) -> Result<Session> {
        let (scene, source) = match self.file.map(Scene::open) {
            Some(Ok(scene)) => (scene, "the last save or autosave"),
            _ => (self.scene, "the start, with your settings, as nothing was saved"),
        };
        let mut session = Session::new(gpu, scene, home)?;
        session.playing = false;
        session.notice = Some(format!("{}\nThe world has gone back to {source}.", self.cause));
        Ok(session)
    }
}
