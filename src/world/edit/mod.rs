//! Changing a world by hand: brushes, whole layers, painted fields, and the snapshots that undo them.

mod brush;
mod canvas;
mod layers;
mod region;
mod snapshot;
mod stroke_level;

pub use brush::Brush;
pub(crate) use brush::Dab;
pub(crate) use canvas::Canvas;
pub(crate) use region::Region;
pub(crate) use snapshot::Snapshot;
pub(crate) use stroke_level::{LevelRule, StrokeLevel};

use super::World;
use crate::error::Result;
use crate::gpu::Commands;
use crate::system::Revision;

/// The latest edits whose regions are kept. A window makes at most a few between two pictures.
const RECENT_EDITS: usize = 16;

impl World {
    /// The cells that brushes and undos have lately changed since a revision, for a renderer to update first.
    pub(crate) fn edited_since(&self, revision: Revision) -> Option<Region> {
        let later = self.recent_edits.iter().filter(|(fields, _)| *fields > revision.fields);
        later.map(|(_, region)| *region).reduce(Region::hull)
    }

    /// Has the systems recompute what they must after a change of a region's fields.
    fn finish_edit(&mut self, region: Region) -> Result<()> {
        let commands = Commands::new(self.gpu());
        self.scheduler.submit_edit(&mut self.state, commands)?;
        if self.recent_edits.len() == RECENT_EDITS {
            self.recent_edits.pop_front();
        }
        self.recent_edits.push_back((self.state.revision.fields, region));
        Ok(())
    }
}
