//! The ground and the water along a line, as a download that no frame need wait for.

use glam::Vec2;

use super::World;
use crate::error::Result;
use crate::gpu::{Buffer, Commands, Download, mirror};

mirror! {
    struct Line {
        start: [f32; 2],
        end: [f32; 2],
    }
}

mirror! {
    /// In metres, m/s and degrees.
    pub(crate) struct Sounding {
        height: f32,
        depth: f32,
        speed: f32,
        slope: f32,
    }
}

impl World {
    /// `count` soundings. The ends are in metres east and south of the north-west corner.
    pub(crate) fn probe(&self, [start, end]: [Vec2; 2], count: u32) -> Result<Download> {
        let soundings = Buffer::zeroed(&self.gpu, "soundings", count as usize * size_of::<Sounding>());
        let (mut commands, line) = (Commands::new(&self.gpu), Line { start: start.into(), end: end.into() });
        commands.run(
            "world/probe",
            [count, 1],
            &self.fields.bindings().constants("line", &line).buffer("soundings", &soundings),
        );
        commands.submit()?;
        Ok(soundings.download(&self.gpu))
    }
}
