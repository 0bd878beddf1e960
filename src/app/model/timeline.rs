//! The keyframes of land that has evolved in the window. Playing on from an earlier one starts a branch.

use std::collections::HashSet;
use std::sync::Arc;

use crate::files::MIB;
use crate::world::Keyframe;

const MAX_KEYFRAMES: usize = 64;
const MAX_BRANCHES: usize = 8;

/// A place on the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app) struct Position {
    pub branch: usize,
    pub keyframe: usize,
}

#[derive(Default)]
pub(in crate::app) struct Timeline {
    /// Each branch's keyframes in order of time. A branch shares those from before it forked.
    branches: Vec<Vec<Arc<Keyframe>>>,
    /// The keyframe that was last recorded or restored.
    pub position: Position,
    /// Where the user has asked to go, until the world is there.
    pub wanted: Option<Position>,
}

impl Timeline {
    pub fn branch_count(&self) -> usize {
        self.branches.len()
    }

    /// The year of each keyframe of a branch.
    pub fn years(&self, branch: usize) -> Vec<f64> {
        self.branches.get(branch).into_iter().flatten().map(|keyframe| keyframe.years()).collect()
    }

    pub(super) fn at(&self, position: Position) -> Option<Arc<Keyframe>> {
        self.branches.get(position.branch)?.get(position.keyframe).cloned()
    }

    /// Moves to a keyframe, in this branch if it is there, and otherwise in any.
    pub(super) fn move_to(&mut self, branch: usize, wanted: &Arc<Keyframe>) {
        let find = |branch: usize| {
            let keyframe = self.branches.get(branch)?.iter().position(|keyframe| Arc::ptr_eq(keyframe, wanted))?;
            Some(Position { branch, keyframe })
        };
        self.position = std::iter::once(branch).chain(0..self.branches.len()).find_map(find).unwrap_or(self.position);
    }

    /// Adds the land that has followed from the present position. One of the same year takes that keyframe's place.
    pub(super) fn record(&mut self, keyframe: Keyframe, budget_mib: u32) {
        let Position { mut branch, keyframe: last } = self.position;
        let own = self.branches.get(branch).map_or(&[][..], Vec::as_slice);
        let mut kept: Vec<_> =
            own.iter().take(last + 1).filter(|old| old.years() < keyframe.years()).cloned().collect();
        kept.push(Arc::new(keyframe));
        if last + 1 == own.len() {
            self.branches[branch] = kept;
        } else {
            self.branches.drain(..(self.branches.len() + 1).saturating_sub(MAX_BRANCHES));
            branch = self.branches.len();
            self.branches.push(kept);
        }
        while (self.branches[branch].len() > MAX_KEYFRAMES || self.bytes() as u64 > u64::from(budget_mib) * MIB)
            && self.thin()
        {}
        self.position = Position { branch, keyframe: self.branches[branch].len() - 1 };
    }

    fn bytes(&self) -> usize {
        let mut counted = HashSet::new();
        self.branches.iter().flatten().filter(|each| counted.insert(Arc::as_ptr(each))).map(|each| each.bytes()).sum()
    }

    /// Drops the keyframe of the longest branch that leaves the shortest gap. Each branch keeps its two ends, so it
    /// returns whether any could go.
    fn thin(&mut self) -> bool {
        let Some(branch) = self.branches.iter_mut().max_by_key(|branch| branch.len()) else { return false };
        let gap = |index: &usize| branch[index + 1].years() - branch[index - 1].years();
        let closest = (1..branch.len() - 1).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        closest.map(|index| branch.remove(index)).is_some()
    }
}
