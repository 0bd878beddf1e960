//! A profile of the ground and the water along a line or a river, as a readback that no frame has to wait for.

use glam::Vec2;

use super::World;
use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::{Buffer, Commands, Download, shader_struct};

shader_struct!("world/probe", ProfileLine);
shader_struct!("world/trace_river", RiverSource);

/// One point of a profile, as `shaders/world/probe.wgsl` writes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ProfileSample {
    /// The height of the ground in metres.
    pub height: f32,
    /// The depth of the water in metres.
    pub depth: f32,
    /// The speed of the water in m/s.
    pub speed: f32,
    /// The slope of the ground in degrees.
    pub slope: f32,
}

/// One cell of a river, as `shaders/world/trace_river.wgsl` writes it. All are in metres.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct RiverSample {
    /// East and south of the north-west corner.
    pub place: [f32; 2],
    pub height: f32,
    /// The first sample in which this is negative is past the river's end.
    pub depth: f32,
}

impl World {
    /// Requests the `RiverSample`s from a place, in metres east and south of the north-west corner, to the river's end
    /// or for twice the map's width and height.
    pub(crate) fn trace_river(&self, source: Vec2) -> Result<Download> {
        let Grid { size: [columns, rows], cell, .. } = *self.grid();
        let samples = Buffer::zeroed(self.gpu(), "samples", 2 * (columns + rows) as usize * size_of::<RiverSample>());
        let source = RiverSource { cell: (source.as_dvec2() / glam::DVec2::from(cell)).as_ivec2().into() };
        let mut commands = Commands::new(self.gpu());
        commands.run(
            "world/trace_river",
            [1, 1],
            &self.bindings().constants("source", &source).buffer("samples", &samples),
        );
        commands.submit()?;
        Ok(samples.download(self.gpu()))
    }

    /// Requests `count` evenly spaced `ProfileSample`s between two ends, which are in metres east and south of the
    /// north-west corner.
    pub(crate) fn probe(&self, [start, end]: [Vec2; 2], count: u32) -> Result<Download> {
        let samples = Buffer::zeroed(self.gpu(), "samples", count as usize * size_of::<ProfileSample>());
        let line = ProfileLine { start: start.into(), end: end.into() };
        let mut commands = Commands::new(self.gpu());
        commands.run("world/probe", [count, 1], &self.bindings().constants("line", &line).buffer("samples", &samples));
        commands.submit()?;
        Ok(samples.download(self.gpu()))
    }
}
