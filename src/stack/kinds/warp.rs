//! `warp`: domain warping.

use super::Operation;
use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::step::Step;

/// The greatest shift along an axis, in distances: twice the sum of octaves that halve from √½.
const MAX_SHIFT: f64 = 2.83;

shader_struct!("stack/warp", WarpParams);

settings! {
    struct Warp {
        /// About how far the ground moves.
        distance: f64 = 60.0 => unit("m").limits(0.0, 1e6).slider(0.0, 500.0);
        /// The size of the largest bends.
        size: f64 = 500.0 => unit("m").limits(1e-3, 1e7).log_slider(20.0, 10_000.0);
    }
}

impl Operation for Warp {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let warp = WarpParams { distance: self.distance as f32, size: self.size as f32 };
        step.run("stack/warp", step.needed(), 16, &Bindings::new().constants("warp", &warp))
    }

    fn reads(&self, written: Bounds, grid: &Grid) -> Bounds {
        written.grown((MAX_SHIFT * self.distance + 3.0 * grid.longer_side()) as f32)
    }
}
