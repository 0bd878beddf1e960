//! `volcano`: a concave cone with radial gullies and a summit crater.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::placement::{Blend, Placement, Usual};
use crate::stack::step::Step;

const USUAL: Usual = Usual { height_per_radius: 0.45, blend: Blend::Add };

shader_struct!("stack/volcano", VolcanoParams);

settings! {
    struct VolcanoSettings {
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
        /// The crater's radius, as a fraction of the cone's.
        crater: f64 = 0.09 => limits(0.0, 0.8).slider(0.0, 0.5);
    }
}

pub(super) type Volcano = Joined<Placement, VolcanoSettings>;

impl Operation for Volcano {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let volcano = VolcanoParams { roughness: self.second.roughness as f32, crater: self.second.crater as f32 };
        self.first.draw(step, "stack/volcano", USUAL, 16, Bindings::new().constants("volcano", &volcano))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new, USUAL);
    }
}
