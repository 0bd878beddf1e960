//! `crater`: the bowl, the rim and the ejecta of an impact.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::placement::{Blend, Placement, Usual};
use crate::stack::step::Step;

const USUAL: Usual = Usual { height_per_radius: 0.3, blend: Blend::Add };

shader_struct!("stack/crater", CraterParams);

settings! {
    struct CraterSettings {
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
        /// The rim's height, as a fraction of the depth.
        rim: f64 = 0.3 => limits(0.0, 5.0).slider(0.0, 1.0);
    }
}

pub(super) type Crater = Joined<Placement, CraterSettings>;

impl Operation for Crater {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let crater = CraterParams { roughness: self.second.roughness as f32, rim: self.second.rim as f32 };
        self.first.draw(step, "stack/crater", USUAL, 16, Bindings::new().constants("crater", &crater))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new, USUAL);
    }
}
