//! Rebuilding the land as its stack is edited.

use super::Session;
use crate::app::model::builder::Purpose;
use crate::app::model::document::Transition;
use crate::app::model::workspace::StackEditor;
use crate::error::Result;
use crate::scene::{Scene, Settings};

impl Session {
    pub fn new_terrain(&mut self) -> Result<()> {
        self.request(Transition::Open(Box::new(Scene::new_terrain()?)));
        self.workspace.stack = StackEditor { is_open: true, ..StackEditor::default() };
        Ok(())
    }

    /// Whether the world has something that the scene could not make again, so that it is rebuilt only on request.
    pub fn has_unscripted_land(&self) -> bool {
        self.document.has_strokes
            || self.has_sculpting()
            || self.history.has_strokes()
            || self.scene.saved.is_some()
            // The clock rounds a head start to whole seconds.
            || self.world.years() > self.world.settings().head_start + 1e-6
    }

    /// Whether a build is under way because the stack was edited.
    pub fn is_following_stack(&self) -> bool {
        self.building.as_ref().is_some_and(|building| building.purpose.follows_stack())
    }

    /// Starts a build if the stack has changed: a coarse one while a button is held, and then the whole one.
    pub(super) fn follow_stack(&mut self) {
        let is_other_building = !self.is_live() && !self.is_following_stack();
        if is_other_building || self.stroke.is_some() || !self.draft.is_on_land() || self.has_unscripted_land() {
            return;
        }
        let StackEditor { is_open, is_held, .. } = self.workspace.stack;
        // The stack's tab also has the keys of the ground under it.
        let differs = |other: &Settings| {
            other.stack != self.draft.stack
                || (is_open && (other.terrain != self.draft.terrain || other.seed != self.draft.seed))
        };
        let is_due = match &self.building {
            None => differs(&self.scene.settings) && self.abandoned_start.as_ref().is_none_or(differs),
            // A preview is left to finish, or a drag would never show one.
            Some(building) if building.purpose == Purpose::StackDrag => {
                building.is_previewed && (!is_held || differs(&building.scene.settings))
            }
            Some(building) => differs(&building.scene.settings),
        };
        if is_due {
            let mut scene = self.draft_scene();
            // While a preview is shown, the draft's scene lacks any file that was painted or loaded since the last build.
            let whole = self.building.iter().flat_map(|building| &building.replaced).chain([&self.world]);
            whole.for_each(|world| scene.assets.contents.extend(world.scene().assets.contents.clone()));
            self.start_builder(scene, if is_held { Purpose::StackDrag } else { Purpose::StackEdit });
        }
    }
}
