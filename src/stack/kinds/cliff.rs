//! `cliff`: a scarp, with the high ground on the left of its path.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::spline::{PathSettings, Spline};
use crate::stack::step::Step;

shader_struct!("stack/cliff", CliffParams);

settings! {
    struct CliffSettings {
        /// The distance behind the edge over which the raised ground sinks back.
        width: f64 = 500.0 => unit("m").limits(1e-3, 1e7).log_slider(20.0, 10_000.0);
        /// How far it raises the ground. A negative value lowers it.
        height: f64 = 60.0 => unit("m").limits(-1e5, 1e5).slider(0.0, 500.0);
        /// The steepness of its face, as far as the cells can show it.
        angle: f64 = 75.0 => unit("°").limits(5.0, 89.0).slider(30.0, 89.0);
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
    }
}

pub(super) type Cliff = Joined<PathSettings, CliffSettings>;

impl Operation for Cliff {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let spline = Spline::of_entry(step, &self.first)?;
        let CliffSettings { width, height, angle, roughness } = self.second;
        let cliff = CliffParams {
            width: width as f32,
            height: height as f32,
            run: (height.abs() / angle.to_radians().tan()) as f32,
            roughness: roughness as f32,
        };
        spline.draw(step, "stack/cliff", &vec![0.0; spline.points.len()], Bindings::new().constants("cliff", &cliff))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new);
        (self.second.width, self.second.height) = (new.length(0.15), new.length(0.02));
    }

    fn path(&self) -> Option<(&PathSettings, f64)> {
        Some((&self.first, self.second.width))
    }
}
