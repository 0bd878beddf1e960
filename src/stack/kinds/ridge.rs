//! `ridge`: a crest of peaks and cols along a path, with spurs on both sides.

use glam::Vec2;

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::shader_struct;
use crate::settings::{Joined, interpolate, settings};
use crate::stack::Bounds;
use crate::stack::ridge_lines::RidgeLines;
use crate::stack::spline::{PathSettings, Spline};
use crate::stack::step::Step;

/// The most spurs on each side, which bounds the kernel's loop.
const MAX_SPURS: f32 = 40.0;
/// The usual distance between two spurs on one side, in half widths.
const SPUR_SPACING: f32 = 0.55;
/// The distance between the crest's peaks and its cols, in half widths.
const PEAK_SPACING: f32 = 0.45;

shader_struct!("stack/ridge", RidgeParams);

settings! {
    struct RidgeSettings {
        /// From foot to foot.
        width: f64 = 800.0 => unit("m").limits(1e-3, 1e7).log_slider(20.0, 10_000.0);
        /// The height of its highest peaks over the ground.
        height: f64 = 250.0 => unit("m").limits(-1e5, 1e5).slider(0.0, 2000.0);
        /// How ragged its outline and its slopes are.
        roughness: f64 = 0.5 => range(0.0, 1.0);
    }
}

pub(super) type Ridge = Joined<PathSettings, RidgeSettings>;

impl Operation for Ridge {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let spline = Spline::of_entry(step, &self.first)?;
        let RidgeSettings { width, height, roughness } = self.second;
        let half_width = 0.5 * width as f32;
        let length = spline.length() / half_width;
        let mut lines = RidgeLines::new(step.seed);
        let cols = 0.5 * roughness as f32;
        let peaks = (length / PEAK_SPACING).ceil().clamp(2.0, 256.0);
        let peaks: Vec<_> = (0..=peaks as u32)
            .map(|index| [f64::from(index as f32 / peaks), (1.0 - cols * lines.random.between(0.0, 1.0)).into()])
            .collect();
        let crest = |index: usize| {
            let height = interpolate(&peaks, (spline.along[index] / spline.length()).into()) as f32;
            ((spline.points[index] - spline.points[0]) / half_width, height)
        };
        let spacing = SPUR_SPACING.max(length / MAX_SPURS);
        let mut next_spurs = [0.0; 2];
        for index in 1..spline.points.len() {
            let [(from, from_height), (to, to_height)] = [index - 1, index].map(crest);
            lines.add_segment(from, to, [from_height, to_height]);
            for (next, side) in next_spurs.iter_mut().zip([-1.0, 1.0]) {
                if spline.along[index] / half_width >= *next {
                    *next += spacing * lines.random.between(0.6, 1.4);
                    let turn = Vec2::from_angle(side * lines.random.between(1.15, 2.0));
                    lines.add_spur(to, to_height, (to - from).normalize_or_zero().rotate(turn));
                }
            }
        }
        let ridge = RidgeParams {
            origin: spline.points[0].into(),
            half_width,
            height: height as f32,
            roughness: roughness as f32,
            ..Default::default()
        };
        let bounds = Bounds::around(spline.points.iter().copied()).grown(2.0 * half_width);
        step.run("stack/ridge", bounds, lines.len(), &lines.bind(step.gpu()).constants("ridge", &ridge))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new);
        (self.second.width, self.second.height) = (new.length(0.25), new.length(0.07));
    }

    fn path(&self) -> Option<(&PathSettings, f64)> {
        Some((&self.first, self.second.width))
    }
}
