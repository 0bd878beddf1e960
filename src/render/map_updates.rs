//! Chooses which cells of a derived map each picture updates.
//!
//! A still picture has every cell up to date. A moving one updates a bounded number, so that its cost does not grow
//! with the grid: those around the viewer, those that a brush has just changed, and one band of the rest in turn.

use glam::{UVec2, Vec2};

use super::quality::Lags;
use super::{QualitySettings, Shot};
use crate::gpu::{Gpu, MovingRectangle, Rectangle};
use crate::system::Revision;
use crate::world::World;

/// The side of the square around the viewer, as a fraction of that of a square with all the cells of the budget.
const NEAR_FRACTION: f64 = 0.5;
/// The cells beyond an edit whose derived values it changes.
const EDIT_MARGIN: u32 = 8;

/// What one picture allows every map.
#[derive(Clone, Copy)]
pub(super) struct UpdateBudget {
    pub lags: Lags,
    /// The place that is seen in the most detail, in metres east and south of the north-west corner.
    pub focus: Vec2,
}

impl UpdateBudget {
    pub fn of(world: &World, shot: &Shot, quality: QualitySettings) -> Self {
        Self { lags: if shot.is_moving { quality.lags } else { Lags::NONE }, focus: shot.camera.focus(world) }
    }
}

/// The state of one derived map, which depends on the fields and on some inputs `T`.
pub(super) struct MapUpdates<T> {
    /// The inputs and the revision of the last update.
    from: Option<(T, Revision)>,
    /// The number of pictures drawn since the fields changed.
    stale: u32,
    /// Whether every cell is as of the last update.
    is_whole: bool,
    /// The first row of the next band.
    next_row: u32,
    /// The rectangles around the viewer, of the band, and of the edits.
    rectangles: [MovingRectangle; 3],
}

impl<T: PartialEq> MapUpdates<T> {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            from: None,
            stale: 0,
            is_whole: false,
            next_row: 0,
            rectangles: [(); 3].map(|()| MovingRectangle::new(gpu)),
        }
    }

    /// The rectangles to update now. That is at once for new inputs or a brush stroke, and `lag` pictures late for any
    /// other change of the fields.
    pub fn due(&mut self, world: &World, inputs: T, lag: u32, budget: UpdateBudget) -> Vec<Rectangle> {
        let revision = world.revision();
        let kept = self.from.as_ref().filter(|(old_inputs, _)| *old_inputs == inputs).map(|(_, old)| *old);
        if let Some(old) = kept {
            self.stale += u32::from(old != revision || !self.is_whole);
            if old.sculpted == revision.sculpted && self.stale <= lag {
                return Vec::new();
            }
        }
        self.from = Some((inputs, revision));
        self.stale = 0;
        let partial_since = kept.filter(|_| world.grid().cell_count() > budget.lags.cells);
        self.is_whole = partial_since.is_none();
        match partial_since {
            Some(old) => self.parts(world, old, budget),
            None => vec![Rectangle::whole(world.grid().size)],
        }
    }

    /// The square around the viewer, the next band, and the edits since the revision `old`.
    fn parts(&mut self, world: &World, old: Revision, budget: UpdateBudget) -> Vec<Rectangle> {
        let (gpu, grid) = (world.gpu(), world.grid());
        let size = UVec2::from(grid.size);
        let [near, band, edits] = &self.rectangles;

        let near_size = size.min(UVec2::splat((NEAR_FRACTION * (budget.lags.cells as f64).sqrt()) as u32));
        let focus = (budget.focus.as_dvec2() / glam::DVec2::from(grid.cell)).as_uvec2();
        let near_corner = focus.saturating_sub(near_size / 2).min(size - near_size);
        let mut parts = vec![near.place(gpu, near_corner.into(), near_size.into())];

        let spare_cells = budget.lags.cells as u32 - near_size.element_product();
        let rows = (spare_cells / size.x).clamp(1, size.y - self.next_row);
        parts.push(band.place(gpu, [0, self.next_row], [size.x, rows]));
        self.next_row = (self.next_row + rows) % size.y;

        parts.extend(world.edited_since(old).map(|region| {
            let low = region.low.saturating_sub(UVec2::splat(EDIT_MARGIN));
            edits.place(gpu, low.into(), ((region.high + EDIT_MARGIN).min(size) - low).into())
        }));
        parts
    }
}
