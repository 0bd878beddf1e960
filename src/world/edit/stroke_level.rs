//! The level of a stroke that flattens, builds a dam or digs a channel. The GPU finds it and keeps it.

use glam::{UVec2, Vec2};

use super::Snapshot;
use crate::error::Result;
use crate::fields::Ground;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, shader_struct};
use crate::world::World;

shader_struct!("world/stroke", StrokeLevels);
shader_struct!("world/stroke_level", LevelQuery);

/// How a dab's level follows from the ground before its stroke.
pub(crate) struct LevelRule {
    /// Where the height is taken, in metres east and south of the north-west corner.
    pub at: Vec2,
    /// The metres by which the level lies above that height.
    pub offset: f32,
    /// The metres by which the level lies below that of the previous dab, at least.
    pub fall: f32,
}

/// The levels of a stroke's latest two dabs. Both are 0 until a rule has been applied.
pub(crate) struct StrokeLevel {
    pub(super) levels: Buffer,
    is_first: bool,
}

impl StrokeLevel {
    pub fn new(gpu: &Gpu) -> Self {
        Self { levels: Buffer::structs(gpu, "stroke_levels", &[StrokeLevels::default()]), is_first: true }
    }

    /// Sets the level for the next dab. The present ground stands in wherever `before` lacks the cell.
    pub fn apply(&mut self, rule: &LevelRule, world: &World, before: Option<&Snapshot>) -> Result<()> {
        let grid = world.grid();
        let cell = (rule.at.as_dvec2() / glam::DVec2::from(grid.cell)).as_uvec2().min(UVec2::from(grid.size) - 1);
        let present = (world.fields().texture::<Ground>(), cell);
        let (ground, texel) = before.and_then(|before| before.ground_at(cell)).unwrap_or(present);
        let query = LevelQuery {
            texel: texel.as_ivec2().into(),
            offset: rule.offset,
            fall: rule.fall,
            is_first: std::mem::take(&mut self.is_first).into(),
            ..Default::default()
        };
        let bindings = Bindings::new().constants("query", &query).texture("ground_before", ground);
        let mut commands = Commands::new(world.gpu());
        commands.run("world/stroke_level", [1, 1], &bindings.buffer("stroke_levels", &self.levels));
        commands.submit()
    }
}
