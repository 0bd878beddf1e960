//! The undo history, for strokes and settings alike. Moving the camera is not a step.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use crate::error::Result;
use crate::fields::Assets;
use crate::files::MIB;
use crate::scene::{Scene, Settings};
use crate::world::{Region, Snapshot, World};

const MAX_STEPS: usize = 500;

/// A state that undo or redo can go to.
pub(super) struct Step {
    /// What was done to reach it.
    pub name: String,
    pub settings: Settings,
    /// The files that the settings name, including painted fields, which exist nowhere else.
    pub assets: Assets,
    /// The simulation's fields (ground, water and so on) in this state, wherever they differ from those of its
    /// neighbour on the side of the present. It is kept only if a brush stroke lies between the two, as other steps
    /// change only settings.
    pub land: Option<Snapshot>,
    /// The whole world in this state. It is kept only if a restart from the present ground, such as a carve, lies
    /// between this step and its neighbour on the side of the present.
    pub world: Option<Box<WorldState>>,
}

/// All that is needed to bring back a world that another has replaced.
pub(super) struct WorldState {
    /// The scene that resumes it.
    pub checkpoint: Scene,
    /// The scene that Reset went back to.
    pub origin: Scene,
    pub has_strokes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// Undo.
    Back,
    /// Redo.
    Forward,
}

pub(in crate::app) struct History {
    /// The steps that undo goes to, the nearest last.
    past: VecDeque<Step>,
    /// The steps that redo goes to, the nearest last.
    future: Vec<Step>,
    /// The settings as of the last commit.
    present: Step,
}

impl History {
    pub fn new(settings: &Settings, assets: &Assets) -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), present: Step::of(settings, assets) }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The number of steps that can be undone, and the number that can be redone.
    pub fn counts(&self) -> [usize; 2] {
        [self.past.len(), self.future.len()]
    }

    /// The name of each step from the oldest on, including the present and those that can be redone.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.past.iter().chain([&self.present]).chain(self.future.iter().rev()).map(|step| step.name.as_str())
    }

    /// Whether a stroke on the present world can be undone or redone.
    pub fn has_strokes(&self) -> bool {
        let is_own = |step: &&Step| step.world.is_none();
        self.past
            .iter()
            .rev()
            .take_while(is_own)
            .chain(self.future.iter().rev().take_while(is_own))
            .any(|step| step.land.is_some())
    }

    pub(super) fn present(&self) -> &Step {
        &self.present
    }

    /// The step that an undo or a redo would go to.
    pub(super) fn peek(&self, direction: Direction) -> Option<&Step> {
        if direction == Direction::Back { self.past.back() } else { self.future.last() }
    }

    /// Makes `step` the present, and clears what could be redone. `land_before` is the land before the stroke that made
    /// `step`, if one did, and is stored in the previous step for undo to restore.
    pub(super) fn push(&mut self, step: Step, land_before: Option<Snapshot>, budget_mib: u32) {
        let previous = std::mem::replace(&mut self.present, step);
        self.past.push_back(Step { land: land_before, ..previous });
        self.future.clear();
        self.trim(budget_mib);
    }

    /// Like `push`, for a `step` that started the world again from its own ground.
    pub(super) fn push_restart(&mut self, step: Step, before: WorldState, budget_mib: u32) {
        self.present.world = Some(Box::new(before));
        self.push(step, None, budget_mib);
    }

    /// Like `shift`, across a restart. The step that is left keeps `present_world`.
    pub(super) fn shift_restart(
        &mut self,
        direction: Direction,
        present_world: WorldState,
        budget_mib: u32,
    ) -> Option<Box<WorldState>> {
        self.present.world = Some(Box::new(present_world));
        self.shift(direction, None, budget_mib);
        self.present.world.take()
    }

    /// Makes the next step in one direction the present, and returns its land. The step that is left keeps
    /// `present_land`, so that moving the other way restores that.
    pub(super) fn shift(
        &mut self,
        direction: Direction,
        present_land: Option<Snapshot>,
        budget_mib: u32,
    ) -> Option<Snapshot> {
        let mut next = if direction == Direction::Back { self.past.pop_back() } else { self.future.pop() }?;
        let land = next.land.take();
        let left = Step { land: present_land, ..std::mem::replace(&mut self.present, next) };
        match direction {
            Direction::Back => self.future.push(left),
            Direction::Forward => self.past.push_back(left),
        }
        self.trim(budget_mib);
        land
    }

    /// Extends the nearest snapshot in each direction over a region that is about to change. Those further off are
    /// relative to these, and those beyond a restart belong to another world.
    pub(super) fn extend_nearest(&mut self, world: &World, region: Region, budget_mib: u32) -> Result<()> {
        let nearest = [nearest_land(self.past.iter_mut().rev()), nearest_land(self.future.iter_mut().rev())];
        let partial: Vec<_> = nearest.into_iter().flatten().filter(|land| !land.is_whole()).collect();
        if !partial.is_empty() {
            partial.into_iter().try_for_each(|land| land.extend(world, region))?;
            self.trim(budget_mib);
        }
        Ok(())
    }

    /// Drops the undo steps that hold land, which mean nothing to a world that has been rebuilt, and every redo step.
    /// Those from before a restart stay, as undoing that brings back their own world.
    pub fn forget_strokes(&mut self) {
        let restarted = self.past.iter().rposition(|step| step.world.is_some()).map_or(0, |index| index + 1);
        let later = self.past.split_off(restarted);
        self.past.extend(later.into_iter().filter(|step| step.land.is_none()));
        self.future.clear();
    }

    /// The memory that the history holds. The files of the present settings are not counted, as the world needs them
    /// anyway.
    pub fn bytes(&self) -> usize {
        let steps = self.past.iter().chain(&self.future);
        let mut counted: HashSet<_> = self.present.assets.contents.values().map(Arc::as_ptr).collect();
        let files = steps
            .clone()
            .flat_map(|step| step.assets.contents.values())
            .filter(|bytes| counted.insert(Arc::as_ptr(bytes)));
        let worlds = steps.clone().flat_map(|step| &step.world).flat_map(|world| &world.checkpoint.saved);
        let fields = worlds.flat_map(|saved| &saved.values).map(|values| size_of_val(&values[..]));
        files.map(|bytes| bytes.len()).chain(fields).chain(steps.flat_map(|step| &step.land).map(Snapshot::bytes)).sum()
    }

    /// Drops the furthest steps until the history fits its budget and `MAX_STEPS`. The nearest step in each direction
    /// always stays.
    fn trim(&mut self, budget_mib: u32) {
        while self.past.len() > MAX_STEPS || self.bytes() as u64 > u64::from(budget_mib) * MIB {
            // The counts are those of the undo steps and the redo steps. The oldest undo step goes first.
            match self.counts() {
                [(2..), _] => drop(self.past.pop_front()),
                [_, (2..)] => drop(self.future.remove(0)),
                _ => break,
            }
        }
    }
}

/// The first snapshot among these steps, unless a restart comes before it.
fn nearest_land<'a>(steps: impl Iterator<Item = &'a mut Step>) -> Option<&'a mut Snapshot> {
    steps.take_while(|step| step.world.is_none()).find_map(|step| step.land.as_mut())
}

impl Step {
    /// A step with these settings, only those of `assets` that they name, and no land.
    pub fn of(settings: &Settings, assets: &Assets) -> Self {
        let mut settings = settings.clone();
        Self { name: "Open".into(), assets: assets.used_by(&mut settings), settings, land: None, world: None }
    }

    /// The step's settings, with the camera and the orbital view of `now` in place of its own.
    pub fn with_view_of(&self, now: &Settings) -> Settings {
        self.settings.with_view_of(now)
    }
}
