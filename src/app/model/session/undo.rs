//! Recording the session's changes in the history, and undoing them.

use std::sync::Arc;

use super::Session;
use crate::app::model::history::{Direction, Step, WorldState};
use crate::app::model::step_name::name_of_change;
use crate::error::Result;
use crate::scene::Scene;
use crate::world::{Region, Snapshot, World};

impl Session {
    /// Makes one undo step of all that has changed since the last. `land` is the land before a stroke that changed it.
    pub fn commit_changes(&mut self, land: Option<Snapshot>) {
        let is_editable = self.is_live() || self.is_following_stack();
        if !is_editable || (land.is_none() && self.history.present().with_view_of(&self.draft) == self.draft) {
            return;
        }
        self.document.note_change(land.is_some());
        let name = match land {
            Some(_) => format!("{:?}", self.brush.tool),
            None => name_of_change(&self.history.present().with_view_of(&self.draft), &self.draft),
        };
        self.history.push(
            Step { name, ..Step::of(&self.draft, &self.world.scene().assets) },
            land,
            self.preferences.undo_mib,
        );
        // The world drops the painted fields that neither it nor the draft uses any more.
        let mut assets = self.world.scene().assets.used_by(&mut self.world.settings().clone());
        assets.contents.extend(self.history.present().assets.contents.clone());
        *self.world.assets_mut() = assets;
    }

    /// Copies whatever undo and redo will need of a region that is about to change. If the GPU has no room for that,
    /// the strokes so far can no longer be undone.
    pub(super) fn prepare_to_change(&mut self, region: Region) {
        let copied = match self.stroke.as_mut().and_then(|stroke| stroke.before.as_mut()) {
            Some(before) => before.extend(&self.world, region),
            None => self.history.extend_nearest(&self.world, region, self.preferences.undo_mib),
        };
        if let Err(cause) = copied {
            self.history.forget_strokes();
            if self.stroke.as_mut().and_then(|stroke| stroke.before.take()).is_some() {
                self.document.note_change(true);
            }
            self.notice = Some(format!("The strokes so far cannot be undone: {cause}"));
        }
    }

    pub fn undo(&mut self) -> Result<()> {
        self.move_in_history(Direction::Back)
    }

    pub fn redo(&mut self) -> Result<()> {
        self.move_in_history(Direction::Forward)
    }

    /// Restores the settings of the next step in one direction, and its land if a stroke made that step.
    fn move_in_history(&mut self, direction: Direction) -> Result<()> {
        // A drag in the stack goes on writing to its entry, so it must end first.
        if self.workspace.stack.is_held {
            return Ok(());
        }
        if self.is_following_stack() {
            self.cancel();
        }
        if !self.is_live() || self.stroke.is_some() {
            return Ok(());
        }
        self.climate.stop();
        self.commit_changes(None);
        let Some(next) = self.history.peek(direction) else { return Ok(()) };
        if let Some(state) = &next.world {
            let checkpoint = state.checkpoint.clone();
            let work = move |world: &mut World| -> Result<_> {
                Ok((World::new(world.gpu(), &checkpoint)?, world.checkpoint().wait(world.gpu())?))
            };
            return self.run_task(work, move |session, worlds| {
                let (other, present) = worlds?;
                session.move_across_restart(direction, other, present)
            });
        }
        let present_land = next.land.as_ref().map(|land| land.counterpart(&self.world)).transpose()?;
        let land = self.history.shift(direction, present_land, self.preferences.undo_mib);
        let step = self.history.present();
        self.draft = step.with_view_of(&self.draft);
        for (name, bytes) in &step.assets.contents {
            self.world.assets_mut().contents.entry(name.clone()).or_insert_with(|| Arc::clone(bytes));
        }
        self.document.note_change(land.is_some());
        // The history's snapshots are relative to the land that is about to be restored, so they must not be extended.
        self.configure_world(move |session| land.map_or(Ok(()), |land| session.world.restore(&land)))
    }

    /// Undoes or redoes a restart from the present ground. `world` is the one on its other side, and `present` a
    /// checkpoint of the one on this side.
    fn move_across_restart(&mut self, direction: Direction, world: World, present: Scene) -> Result<()> {
        let present = self.world_state(present);
        let Some(state) = self.history.shift_restart(direction, present, self.preferences.undo_mib) else {
            return Ok(());
        };
        let step = self.history.present();
        self.draft = step.with_view_of(&self.draft);
        self.applied = world.settings().clone();
        self.world = world;
        self.world.assets_mut().contents.extend(step.assets.contents.clone());
        self.restart_time_control(false);
        self.scene = state.origin;
        self.needs_reset = self.draft.start() != self.scene.settings.start();
        self.document.note_change(false);
        self.document.has_strokes = state.has_strokes;
        self.apply_draft()
    }

    /// What undo needs to go back to the present world, of which `checkpoint` is one.
    pub(super) fn world_state(&self, checkpoint: Scene) -> WorldState {
        WorldState { checkpoint, origin: self.scene.clone(), has_strokes: self.document.has_strokes }
    }
}
