//! Changing a world by hand: brushes, painted fields, and the snapshots that undo them.

mod brush;
mod canvas;
mod region;
mod snapshot;
mod stroke_level;

pub use brush::Brush;
pub(crate) use brush::Dab;
pub(crate) use canvas::Canvas;
pub(crate) use region::Region;
pub(crate) use snapshot::Snapshot;
pub(crate) use stroke_level::{LevelRule, StrokeLevel};
