//! `basin`: a closed bowl.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::placement::{Blend, Placement, Usual};
use crate::stack::step::Step;

const USUAL: Usual = Usual { height_per_radius: 0.08, blend: Blend::Replace };

shader_struct!("stack/basin", BasinParams);

settings! {
    struct BasinSettings {
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.9 => range(0.0, 1.0);
    }
}

pub(super) type Basin = Joined<Placement, BasinSettings>;

impl Operation for Basin {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let basin = BasinParams { roughness: self.second.roughness as f32 };
        self.first.draw(step, "stack/basin", USUAL, 16, Bindings::new().constants("basin", &basin))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new, USUAL);
        (self.first.radius, self.first.height) = (Some(new.length(0.09)), Some(new.length(0.005)));
    }
}
