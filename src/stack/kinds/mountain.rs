//! `mountain`: a summit from which ridges and their spurs descend.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::shader_struct;
use crate::settings::{Joined, settings};
use crate::stack::placement::{Blend, Placement, Usual};
use crate::stack::ridge_lines::RidgeLines;
use crate::stack::step::Step;

const USUAL: Usual = Usual { height_per_radius: 0.5, blend: Blend::Add };

shader_struct!("stack/mountain", MountainParams);

settings! {
    struct MountainSettings {
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
        /// The ridges that meet at the summit.
        ridges: u32 = 4 => range(2.0, 10.0);
    }
}

pub(super) type Mountain = Joined<Placement, MountainSettings>;

impl Operation for Mountain {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let mut lines = RidgeLines::new(step.seed);
        let count = self.second.ridges as f32;
        let first = lines.random.between(0.0, 1.0);
        for index in 0..self.second.ridges {
            let turns = first + (index as f32 + lines.random.between(-0.25, 0.25)) / count;
            let length = lines.random.between(0.85, 1.1);
            lines.add_main_ridge(Vec2::from_angle(TAU * turns), length);
        }
        let mountain = MountainParams { roughness: self.second.roughness as f32 };
        self.first.draw(
            step,
            "stack/mountain",
            USUAL,
            lines.len(),
            lines.bind(step.gpu()).constants("mountain", &mountain),
        )
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new, USUAL);
    }
}
