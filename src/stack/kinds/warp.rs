//! `warp`: domain warping.

use super::Operation;
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::settings;
use crate::stack::step::{Bounds, Step};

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
        step.run("stack/warp", Bounds::ALL, 16, &Bindings::new().constants("warp", &warp))
    }
}
