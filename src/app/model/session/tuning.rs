//! Bringing the world and the renderer in line with the draft settings and the tool.

use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::Session;
use crate::app::model::tools::Tool;
use crate::error::Result;
use crate::gpu::lock;
use crate::render::{Renderer, Shot};
use crate::world::{Region, World};

impl Session {
    /// Gives the world the draft settings and the field to paint, and grows its cluster by a frame's worth.
    pub(super) fn apply_draft(&mut self) -> Result<()> {
        self.with_draft_applied(|_| Ok(()))
    }

    /// Like `apply_draft`, and runs `then` once that is done, which may be in a later frame.
    pub(super) fn with_draft_applied(
        &mut self,
        then: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if self.is_live() && self.draft != self.applied && self.world.would_free_undoable_field(&self.draft) {
            self.prepare_to_change(Region::whole(self.world.grid()));
        }
        self.configure_world(then)
    }

    /// Like `with_draft_applied`, and leaves the history's snapshots as they are.
    pub(super) fn configure_world(
        &mut self,
        then: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if !self.is_live() {
            return Ok(());
        }
        let has_changed = self.draft != self.applied;
        let is_tuned = has_changed && !self.draft.equals_but_for_view(&self.applied);
        if has_changed {
            self.applied = self.draft.clone();
            self.problem = None;
            self.needs_reset = self.has_stale_files || self.draft.start() != self.scene.settings.start();
        }
        let key = self.canvas_key();
        let is_growing = self.world.cluster().is_some_and(|growth| !growth.is_done());
        let has_work = is_tuned || is_growing || key.as_ref() != self.world.canvas().map(|canvas| &canvas.key);
        if !has_work {
            if has_changed {
                self.world.configure(&self.draft).unwrap_or_else(|error| self.report_error(&error));
            }
            return then(self);
        }
        let draft = self.draft.clone();
        let work = move |world: &mut World| {
            let configured = if has_changed { world.configure(&draft) } else { Ok(()) };
            let configured = configured.and_then(|()| if is_tuned { world.compile_steps() } else { Ok(()) });
            let is_new_cluster = world.cluster().is_some_and(|growth| growth.is_unstarted());
            (configured, world.set_canvas(&draft, key.as_deref()), is_new_cluster, world.grow_cluster())
        };
        self.run_task(work, |session, (configured, canvas, is_new_cluster, grown)| {
            if canvas.is_err() {
                session.brush.tool = Tool::Look;
            }
            configured.and(canvas).unwrap_or_else(|error| session.report_error(&error));
            if is_new_cluster {
                session.growth = 0.0;
            }
            grown?;
            then(session)
        })
    }

    /// The key of the field that the Paint tool would change, while that tool is chosen and either paints or is set to
    /// show it.
    fn canvas_key(&self) -> Option<String> {
        let is_shown = self.brush.tool == Tool::Paint && (self.brush.shows_field || self.stroke.is_some());
        (is_shown && self.world.planet().is_none()).then(|| self.brush.field.clone())
    }

    /// The window's renderer, unless a task may be using it.
    pub fn renderer(&self) -> Option<MutexGuard<'_, Renderer>> {
        (!self.is_busy()).then(|| lock(&self.renderer))
    }

    pub fn replace_renderer(&mut self, renderer: Renderer) {
        self.renderer = Arc::new(renderer.into());
    }

    /// Has the renderer compile and build whatever it needs to draw this shot, if it has not.
    pub fn prepare_picture(&mut self, shot: Shot) -> Result<()> {
        let quality = self.picture_quality(self.draft.picture.quality);
        if self.renderer().is_none_or(|renderer| renderer.is_prepared(&self.world, &shot, quality)) {
            return Ok(());
        }
        let began = Instant::now();
        let renderer = Arc::clone(&self.renderer);
        self.run_task(
            move |world| lock(&renderer).prepare(world, &shot, quality),
            move |session, prepared| {
                session.put_off_keyframe(began.elapsed());
                prepared
            },
        )
    }
}
