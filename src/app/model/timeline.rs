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

    /// Moves to a keyframe that was at `position` before the last `record`, which may have put another in its place.
    pub(super) fn move_to(&mut self, position: Position, keyframe: Arc<Keyframe>) {
        self.branches[position.branch][position.keyframe] = keyframe;
        self.position = position;
    }

    /// Adds the land that has followed from the present position. One of the same year takes that keyframe's place.
    /// Every other keyframe keeps its position.
    pub(super) fn record(&mut self, keyframe: Keyframe) {
        let Position { mut branch, keyframe: last } = self.position;
        let own = self.branches.get(branch).map_or(&[][..], Vec::as_slice);
        let mut kept: Vec<_> =
            own.iter().take(last + 1).filter(|old| old.years() < keyframe.years()).cloned().collect();
        kept.push(Arc::new(keyframe));
        if last + 1 == own.len() {
            self.branches[branch] = kept;
        } else {
            branch = self.branches.len();
            self.branches.push(kept);
        }
        self.position = Position { branch, keyframe: self.branches[branch].len() - 1 };
    }

    /// Drops the oldest branches and the closest keyframes until the timeline is within its limits. The keyframe at
    /// the present position stays.
    pub(super) fn trim(&mut self, budget_mib: u32) {
        while self.branches.len() > MAX_BRANCHES {
            self.branches.remove(usize::from(self.position.branch == 0));
            self.position.branch = self.position.branch.saturating_sub(1);
        }
        while (self.branches.iter().any(|branch| branch.len() > MAX_KEYFRAMES)
            || self.bytes() as u64 > u64::from(budget_mib) * MIB)
            && self.thin()
        {}
    }

    fn bytes(&self) -> usize {
        let mut counted = HashSet::new();
        self.branches.iter().flatten().filter(|each| counted.insert(Arc::as_ptr(each))).map(|each| each.bytes()).sum()
    }

    /// Drops the keyframe of the longest branch that leaves the shortest gap. Each branch keeps its two ends, so it
    /// returns whether any could go.
    fn thin(&mut self) -> bool {
        let longest = self.branches.iter_mut().enumerate().max_by_key(|(_, keyframes)| keyframes.len());
        let Some((branch, keyframes)) = longest else { return false };
        let gap = |index: &usize| keyframes[index + 1].years() - keyframes[index - 1].years();
        let others = (1..keyframes.len() - 1).filter(|&keyframe| self.position != Position { branch, keyframe });
        let Some(closest) = others.min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return false };
        keyframes.remove(closest);
        self.position.keyframe -= usize::from(self.position.branch == branch && self.position.keyframe > closest);
        true
    }
}
