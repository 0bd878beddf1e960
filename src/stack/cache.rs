//! The results of entries, kept so that an edit recomputes only from its own entry on.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use super::stage::Stage;
use crate::fields::Inputs;
use crate::files::{MAX_RASTER_BYTES, MIB};
use crate::gpu::lock;
use crate::settings::{Slot, Table, files_in, value_text};

/// The GPU memory that the window's cache may take. It holds 96 stages of 1024² cells.
const BUDGET_BYTES: u64 = 384 * MIB;

pub(crate) const THUMBNAIL_SIDE: u32 = 48;

/// The RGBA pixels of a small picture of the ground after an entry.
pub(crate) type Thumbnail = Arc<[[u8; 4]]>;

/// Stages by their keys, all on one device. Clones share them.
#[derive(Clone)]
pub(crate) struct StackCache {
    budget: u64,
    contents: Arc<Mutex<Contents>>,
}

#[derive(Default)]
struct Contents {
    /// The most recently used is last.
    stages: Vec<Cached>,
    insertions: usize,
    /// Those of the last finished build, by the index of their entry.
    thumbnails: BTreeMap<usize, Thumbnail>,
}

struct Cached {
    key: u64,
    stage: Arc<Stage>,
    is_slow: bool,
}

impl Default for StackCache {
    fn default() -> Self {
        Self { budget: BUDGET_BYTES, contents: Arc::default() }
    }
}

impl StackCache {
    /// A cache that keeps nothing, for a stack that is built once.
    pub fn none() -> Self {
        Self { budget: 0, ..Self::default() }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.budget > 0
    }

    /// The picture of the entry at this index in the last finished build, if it was enabled.
    pub fn thumbnail(&self, index: usize) -> Option<Thumbnail> {
        lock(&self.contents).thumbnails.get(&index).cloned()
    }

    pub(super) fn set_thumbnails(&self, thumbnails: BTreeMap<usize, Thumbnail>) {
        lock(&self.contents).thumbnails = thumbnails;
    }

    /// The number of stages that have been computed.
    #[cfg(test)]
    pub fn evaluations(&self) -> usize {
        lock(&self.contents).insertions
    }

    /// The last of `keys` that is cached, with its stage. All that are cached count as used.
    pub(super) fn latest(&self, keys: &[u64]) -> Option<(usize, Arc<Stage>)> {
        let stages = &mut lock(&self.contents).stages;
        let position = |cached: &Cached| keys.iter().position(|key| *key == cached.key);
        stages.sort_by_cached_key(position);
        stages.last().and_then(|cached| Some((position(cached)?, Arc::clone(&cached.stage))))
    }

    /// Adds a stage. Slow and quick stages each keep half of the budget, so that many shapes never evict an erosion.
    pub(super) fn insert(&self, key: u64, stage: &Arc<Stage>, is_slow: bool) {
        let Contents { stages, insertions, .. } = &mut *lock(&self.contents);
        *insertions += 1;
        stages.push(Cached { key, stage: Arc::clone(stage), is_slow });
        loop {
            let [quick, slow] = [false, true].map(|is_slow| {
                stages.iter().filter(|cached| cached.is_slow == is_slow).map(|cached| cached.stage.bytes).sum::<u64>()
            });
            match stages.iter().position(|cached| cached.is_slow == (slow > quick)) {
                Some(oldest) if quick + slow > self.budget => drop(stages.remove(oldest)),
                _ => break,
            }
        }
    }
}

/// A hash of a table's values and of the files that it names. Those are loaded into `inputs`, so that a saved world has
/// them even if nothing is recomputed. A file that cannot be read is reported by the step that needs it.
pub(crate) fn fingerprint(table: &mut dyn Table, inputs: &mut Inputs) -> u64 {
    let files: Vec<_> =
        files_in(table).into_iter().map(|file| inputs.assets.bytes(file, MAX_RASTER_BYTES).ok()).collect();
    chained(0, (value_text(Slot::Table(table)), files))
}

pub(crate) fn chained(earlier: u64, value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (earlier, value).hash(&mut hasher);
    hasher.finish()
}
