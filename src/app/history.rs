//! Undo and redo, for strokes and settings alike. Moving the camera is not a step.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::session::Session;
use crate::error::Result;
use crate::fields::Assets;
use crate::files::MIB;
use crate::scene::Settings;
use crate::world::Snapshot;

const MOST_STEPS: usize = 500;

/// A moment to go to.
struct Step {
    settings: Settings,
    /// With any painted fields, which are nowhere else.
    assets: Assets,
    /// Only if a stroke changed it.
    land: Option<Snapshot>,
}

pub(super) struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// The settings since the last step.
    present: Step,
}

impl History {
    pub fn new(settings: &Settings, assets: &Assets) -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), present: Step::of(settings, assets) }
    }

    /// The steps that can be undone, and redone.
    pub fn counts(&self) -> [usize; 2] {
        [self.past.len(), self.future.len()]
    }

    pub fn last_land(&self) -> Option<&Snapshot> {
        self.past.iter().rev().find_map(|step| step.land.as_ref())
    }

    /// For a world that has started again.
    pub fn forget_strokes(&mut self) {
        self.past.retain(|step| step.land.is_none());
        self.future.clear();
    }

    /// The files of the present settings are not counted, as the world needs them anyway.
    pub fn bytes(&self) -> usize {
        let steps = self.past.iter().chain(&self.future);
        let mut counted: HashSet<_> = self.present.assets.contents.values().map(Arc::as_ptr).collect();
        let files = steps
            .clone()
            .flat_map(|step| step.assets.contents.values())
            .filter(|bytes| counted.insert(Arc::as_ptr(bytes)));
        files.map(|bytes| bytes.len()).chain(steps.flat_map(|step| &step.land).map(Snapshot::bytes)).sum()
    }

    /// The oldest steps go first, and the nearest each way always stays.
    fn trim(&mut self, budget_mib: u32) {
        while self.past.len() > MOST_STEPS || self.bytes() as u64 > u64::from(budget_mib) * MIB {
            match self.counts() {
                [(2..), _] => drop(self.past.pop_front()),
                [_, (2..)] => drop(self.future.remove(0)),
                _ => break,
            }
        }
    }
}

impl Step {
    fn of(settings: &Settings, assets: &Assets) -> Self {
        let mut settings = settings.clone();
        Self { assets: assets.used_by(&mut settings), settings, land: None }
    }

    /// Its settings, seen from where `now` looks.
    fn seen_from(&self, now: &Settings) -> Settings {
        let mut settings = Settings { camera: now.camera.clone(), ..self.settings.clone() };
        if let (Some(planet), Some(now)) = (&mut settings.planet, &now.planet) {
            planet.view = now.view.clone();
        }
        settings
    }
}

impl Session {
    /// Makes one step of all that has changed since the last. `land` is what a stroke found.
    pub fn note_changes(&mut self, land: Option<Snapshot>) {
        if !self.is_live() || (land.is_none() && self.history.present.seen_from(&self.draft) == self.draft) {
            return;
        }
        self.document.changed(land.is_some());
        let (history, scene) = (&mut self.history, &mut self.world.scene);
        let last = std::mem::replace(&mut history.present, Step::of(&self.draft, &scene.assets));
        history.past.push_back(Step { land, ..last });
        history.future.clear();
        history.trim(self.preferences.undo_mib);
        // The world lets go of painted fields that it no longer uses.
        scene.assets = scene.assets.used_by(&mut scene.settings);
        scene.assets.contents.extend(history.present.assets.contents.clone());
    }

    pub fn undo(&mut self) {
        self.travel(true).unwrap_or_else(|error| self.complain(&error));
    }

    pub fn redo(&mut self) {
        self.travel(false).unwrap_or_else(|error| self.complain(&error));
    }

    fn travel(&mut self, is_back: bool) -> Result<()> {
        if !self.is_live() || self.stroke.is_some() {
            return Ok(());
        }
        self.editor.stop_fading();
        self.note_changes(None);
        let history = &mut self.history;
        let Some(mut step) = (if is_back { history.past.pop_back() } else { history.future.pop() }) else {
            return Ok(());
        };
        let land = step.land.take();
        let left = land.as_ref().map(|land| self.world.snapshot(Some(land))).transpose()?;
        self.draft = step.seen_from(&self.draft);
        for (name, bytes) in &step.assets.contents {
            self.world.scene.assets.contents.entry(name.clone()).or_insert_with(|| Arc::clone(bytes));
        }
        let left = Step { land: left, ..std::mem::replace(&mut history.present, step) };
        if is_back {
            history.future.push(left)
        } else {
            history.past.push_back(left)
        }
        history.trim(self.preferences.undo_mib);
        self.document.changed(land.is_some());
        self.offer_draft();
        land.map_or(Ok(()), |land| self.world.restore(&land))
    }
}
