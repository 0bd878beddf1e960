//! `river`: a channel with banks, whose bed only falls.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::fields::{Grid, RIVERS, Spring};
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::spline::{PathSettings, Spline};
use crate::stack::step::Step;

/// The bed's least gradient.
const MIN_GRADE: f32 = 0.001;

shader_struct!("stack/river", RiverParams);

settings! {
    struct RiverSettings {
        /// From bank to bank. It is drawn at least three cells wide, so that water can follow it.
        width: f64 = 20.0 => unit("m").limits(1e-3, 1e6).log_slider(2.0, 500.0);
        /// From its banks to its bed.
        depth: f64 = 3.0 => unit("m").limits(0.0, 1e4).slider(0.0, 30.0);
        /// The discharge of its spring, if the scene has `[water]`. With 0 it can drain a lake at its first point.
        flow: f64 = 10.0 => unit("m³/s").limits(0.0, 1e6).slider(0.0, 200.0);
        /// The height of its bed at each point of the path. By default it follows the ground.
        heights: Vec<f64> = Vec::new() => unit("m").limits(-1e5, 1e5).at_most(256);
    }
}

pub(super) type River = Joined<PathSettings, RiverSettings>;

impl Operation for River {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let spline = Spline::of_entry(step, &self.first)?;
        let RiverSettings { width, depth, flow, ref heights } = self.second;
        let mut bed = spline.profile(step, heights, depth, width)?;
        let given = bed.clone();
        spline.make_falling(&mut bed, MIN_GRADE);
        if bed[0] < given[given.len() - 1] - depth as f32 {
            step.warn("its path ends higher than it starts, so it is cut as a trench; a river is drawn downstream");
        }
        step.shared_footprint = Some(RIVERS);
        draw_channel(
            step,
            &spline,
            &bed,
            RiverParams {
                half_width: 0.5 * width as f32,
                depth: depth as f32,
                has_banks: 1,
                has_spring: (flow > 0.0).into(),
                sea_level: step.sea_level(),
            },
        )
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new);
    }

    fn path(&self) -> Option<(&PathSettings, f64)> {
        Some((&self.first, self.second.width))
    }

    fn spring(&self, grid: &Grid) -> Option<Spring> {
        let mut points =
            Spline::through(grid, &self.first)?.points.into_iter().map(|point| grid.to_map(point.as_dvec2().into()));
        let at = points.find(|point| grid.cell_at(*point, "").is_ok())?;
        let flow = self.second.flow;
        (flow > 0.0).then_some(Spring { at, radius: 0.4 * self.second.width, flow })
    }
}

/// Cuts a channel down to a `bed`. Only one that `has_banks` adds to the footprint.
pub(super) fn draw_channel(step: &Step, spline: &Spline, bed: &[f32], river: RiverParams) -> Result<()> {
    spline.draw(step, "stack/river", bed, Bindings::new().constants("river", &river))
}
