//! `sculpt`: brush strokes, kept as vectors. Each touches only the cells within its bounds.

use glam::{DVec2, Vec2};

use super::Operation;
use crate::error::Result;
use crate::fields::{Footprints, Grid, GroundBelow, Overview};
use crate::gpu::{Bindings, Buffer, shader_struct};
use crate::settings::{choice, settings};
use crate::stack::Bounds;
use crate::stack::step::Step;

/// `smooth` reads the ground up to this fraction of the radius away, as `shaders/stack/stroke.wgsl` does.
const SMOOTHING_REACH: f32 = 0.4;

shader_struct!("stack/stroke", StrokeParams);

choice! {
    enum StrokeTool { Raise = "raise", Lower = "lower", Smooth = "smooth", Flatten = "flatten", Roughen = "roughen" }
}

settings! {
    struct BrushStroke {
        /// What it does to the ground.
        tool: StrokeTool = StrokeTool::Raise;
        /// One or more points in map coordinates.
        path: Vec<[f64; 2]> = Vec::new() => at_most(BrushStroke::MAX_POINTS).point().required();
        /// The brush's radius.
        radius: f64 = 50.0 => unit("m").limits(1e-3, 1e7);
        /// The metres of `raise`, `lower` and `roughen`, or the fraction of the way that `smooth` and `flatten` go.
        amount: f64 = 1.0 => limits(0.0, 1e5);
        /// The fraction of the radius over which it fades out.
        falloff: f64 = 1.0 => range(0.0, 1.0);
        /// The height that `flatten` levels to. By default the ground's at the first point.
        level: Option<f64> = None => unit("m").limits(-1e5, 1e5);
    }
}

impl BrushStroke {
    pub const MAX_COUNT: usize = 100_000;
    pub const MAX_POINTS: usize = 1024;

    /// The height that it flattens to, unless the kernel is to read that at its `first` point.
    fn level(&self, step: &Step, index: usize, first: Vec2) -> Result<Option<f32>> {
        if self.level.is_some() || self.tool != StrokeTool::Flatten || matches!(step.inputs.overview, Overview::None) {
            return Ok(self.level.map(|level| level as f32));
        }
        let ground =
            || Ok(GroundBelow::new(step.grid(), step.proposed()?, Footprints::default(), &[]).height_near(first));
        step.overview(&format!("strokes.{index}"), ground).map(Some)
    }
}

settings! {
    struct Sculpt {
        /// They are applied in order.
        strokes: Vec<BrushStroke> = Vec::new() => at_most(BrushStroke::MAX_COUNT);
    }
}

impl Operation for Sculpt {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let places =
            self.strokes.iter().flat_map(|stroke| &stroke.path).map(|point| step.place(Some(*point)).to_array());
        let places: Vec<_> = places.collect();
        let shared = Bindings::new()
            .buffer("points", &Buffer::array(step.gpu(), "points", &places))
            .texture("before", &step.scratch.spare);
        let mut first = 0;
        for (index, stroke) in self.strokes.iter().enumerate().filter(|(_, stroke)| !stroke.path.is_empty()) {
            (step.report)(index as f32 / self.strokes.len() as f32)?;
            let own = &places[first..first + stroke.path.len()];
            let around = |margin: f32| Bounds::around(own.iter().copied().map(Vec2::from)).grown(margin);
            let level = stroke.level(step, index, own[0].into())?;
            let radius = stroke.radius as f32;
            if matches!(stroke.tool, StrokeTool::Smooth | StrokeTool::Flatten) {
                let read = around((1.0 + SMOOTHING_REACH) * radius + 2.0 * step.cell());
                step.run("stack/copy_heights", read, 1, &shared)?;
            }
            let parameters = StrokeParams {
                first: first as u32,
                count: own.len() as u32,
                tool: stroke.tool as u32,
                radius,
                amount: stroke.amount as f32,
                falloff: stroke.falloff as f32,
                level: level.unwrap_or_default(),
                has_level: level.is_some().into(),
            };
            step.run("stack/stroke", around(radius), 16 + own.len(), &shared.clone().constants("stroke", &parameters))?;
            first += own.len();
        }
        Ok(())
    }

    /// Each smoothing stroke that touches what later ones need adds the ground around that.
    fn reads(&self, written: Bounds, grid: &Grid) -> Bounds {
        let smoothing = self.strokes.iter().rev().filter(|stroke| stroke.tool == StrokeTool::Smooth);
        smoothing.fold(written, |needed, stroke| {
            let radius = stroke.radius as f32;
            let places = stroke.path.iter().map(|point| DVec2::from(grid.to_metres(*point)).as_vec2());
            let touched = Bounds::around(places).grown(radius).intersection(needed);
            let reach = SMOOTHING_REACH * radius + 2.0 * grid.longer_side() as f32;
            if touched.is_empty() { needed } else { needed.union(touched.grown(reach)) }
        })
    }

    fn strokes(&mut self) -> Option<&mut Vec<BrushStroke>> {
        Some(&mut self.strokes)
    }
}
