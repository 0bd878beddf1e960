//! `detail`: gullies, ledges and scree, by a local filter that `shaders/stack/detail.wgsl` describes.

use super::Operation;
use crate::error::Result;
use crate::fields::{FINE_WEAR, Grid};
use crate::gpu::{Bindings, shader_struct};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::step::Step;

/// The kernel reads the ground on a ring of this fraction of `size`.
const RING_RADIUS: f64 = 0.3;

shader_struct!("stack/detail", DetailParams);

settings! {
    struct Detail {
        /// The distance between the largest gullies. Finer ones branch from them, down to the size of the cells.
        size: f64 = 90.0 => unit("m").limits(1e-3, 1e6).log_slider(10.0, 1000.0);
        /// How deep the gullies are.
        gullies: f64 = 0.5 => range(0.0, 1.0);
        /// How far beds of rock stand out on steep slopes.
        ledges: f64 = 0.4 => range(0.0, 1.0);
        /// How fully rubble fills the feet of steep slopes.
        scree: f64 = 0.4 => range(0.0, 1.0);
    }
}

impl Operation for Detail {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let detail = DetailParams {
            size: self.size as f32,
            gullies: self.gullies as f32,
            ledges: self.ledges as f32,
            scree: self.scree as f32,
            sea_level: step.sea_level(),
        };
        step.shared_footprint = Some(FINE_WEAR);
        step.run("stack/detail", step.needed(), 200, &Bindings::new().constants("detail", &detail))
    }

    fn reads(&self, written: Bounds, grid: &Grid) -> Bounds {
        written.grown((RING_RADIUS * self.size + 3.0 * grid.longer_side()) as f32)
    }
}
