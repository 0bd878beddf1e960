//! `plateau`: a level top, a cliff and an apron of talus.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::placement::{Blend, Placement, Usual};
use crate::stack::step::Step;

const USUAL: Usual = Usual { height_per_radius: 0.25, blend: Blend::Replace };

shader_struct!("stack/plateau", PlateauParams);

settings! {
    struct PlateauSettings {
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
        /// The fraction of the radius that its sides take.
        sides: f64 = 0.35 => range(0.02, 1.0);
    }
}

pub(super) type Plateau = Joined<Placement, PlateauSettings>;

impl Operation for Plateau {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let plateau = PlateauParams { roughness: self.second.roughness as f32, sides: self.second.sides as f32 };
        self.first.draw(step, "stack/plateau", USUAL, 16, Bindings::new().constants("plateau", &plateau))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new, USUAL);
    }
}
