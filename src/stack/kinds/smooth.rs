//! `smooth`: a Gaussian blur. The variances of passes add up, so each may skip the cells that the last has averaged.

use super::Operation;
use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::step::Step;

/// The widest Gaussian that a pass's taps cover, in strides.
const MAX_SIGMA: f64 = 3.0;
/// Each pass widens the blur about threefold, so this many span any grid.
const MAX_PASSES: usize = 10;
/// The taps on each side of a cell, as in `shaders/stack/smooth.wgsl`.
const TAPS: f64 = 10.0;
/// A radius of this many cells leaves nothing that a finer grid would add to.
const RESOLVED_CELLS: f64 = 4.0;

shader_struct!("stack/smooth", SmoothParams);

settings! {
    struct Smooth {
        /// Twice the Gaussian's standard deviation. Features smaller than this vanish.
        radius: f64 = 40.0 => unit("m").limits(0.0, 1e7).slider(0.0, 500.0);
    }
}

impl Operation for Smooth {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let passes = self.passes(step.grid());
        let passes: Vec<_> = passes.iter().map(|pass| Bindings::new().constants("smoothing", pass)).collect();
        step.ping_pong("stack/smooth", 8, &passes)?;
        if self.radius >= RESOLVED_CELLS * step.grid().longer_side() { step.keep_heights() } else { Ok(()) }
    }

    fn reads(&self, written: Bounds, grid: &Grid) -> Bounds {
        let passes = self.passes(grid);
        let strides = |axis: usize| passes.iter().map(|pass| f64::from(pass.offset[axis])).sum::<f64>();
        let reach = |axis: usize| (TAPS * strides(axis) + 1.0) * grid.cell[axis];
        written.grown(reach(0).max(reach(1)) as f32)
    }
}

impl Smooth {
    fn passes(&self, grid: &Grid) -> Vec<SmoothParams> {
        let wanted = [0, 1].map(|axis| (0.5 * self.radius / grid.cell[axis]).min(grid.size[axis].into()).powi(2));
        let mut variances = [0.0f64; 2];
        let mut passes = Vec::new();
        while (0..2).any(|axis| variances[axis] < 0.999 * wanted[axis]) && passes.len() < 2 * MAX_PASSES {
            for axis in 0..2 {
                let stride = variances[axis].sqrt().floor().max(1.0);
                let sigma = ((wanted[axis] - variances[axis]).max(0.0).sqrt() / stride).min(MAX_SIGMA);
                variances[axis] += (sigma * stride).powi(2);
                let offset = [0, 1].map(|other| if other == axis { stride as i32 } else { 0 });
                passes.push(SmoothParams { offset, sigma: sigma.max(1e-3) as f32, ..Default::default() });
            }
        }
        passes
    }
}
