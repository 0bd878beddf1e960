//! `valley`: lowers the ground toward a falling floor, in a cross-section of z ∝ |x|^b.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::spline::{PathSettings, Spline};
use crate::stack::step::Step;

/// The floor's least gradient.
const MIN_GRADE: f32 = 0.003;
/// b for `shape` = 1. Glacial troughs have about 2, and a little more reads better.
const U_EXPONENT: f64 = 2.6;

shader_struct!("stack/valley", ValleyParams);

settings! {
    struct ValleySettings {
        /// From rim to rim.
        width: f64 = 600.0 => unit("m").limits(1e-3, 1e7).log_slider(20.0, 10_000.0);
        /// How far its floor lies below the ground, at least.
        depth: f64 = 100.0 => unit("m").limits(0.0, 1e5).slider(0.0, 1000.0);
        /// The cross-section, from 0 for a V to 1 for a U.
        shape: f64 = 0.5 => range(0.0, 1.0);
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
        /// The height of its floor at each point of the path. By default it follows the ground.
        heights: Vec<f64> = Vec::new() => unit("m").limits(-1e5, 1e5).at_most(256);
    }
}

pub(super) type Valley = Joined<PathSettings, ValleySettings>;

impl Operation for Valley {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let spline = Spline::of_entry(step, &self.first)?;
        let ValleySettings { width, depth, shape, roughness, ref heights } = self.second;
        let mut floor = spline.profile(step, heights, depth, 0.3 * width)?;
        if heights.is_empty() {
            spline.make_falling(&mut floor, MIN_GRADE);
        }
        let exponent = 1.0 + shape * (U_EXPONENT - 1.0);
        let valley =
            ValleyParams { half_width: 0.5 * width as f32, exponent: exponent as f32, roughness: roughness as f32 };
        spline.draw(step, "stack/valley", &floor, Bindings::new().constants("valley", &valley))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new);
        (self.second.width, self.second.depth) = (new.length(0.2), new.length(0.0125));
    }

    fn path(&self) -> Option<(&PathSettings, f64)> {
        Some((&self.first, self.second.width))
    }
}
