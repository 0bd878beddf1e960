//! `curve`: a monotone cubic through pairs of heights (Fritsch and Butland 1984).

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, shader_struct};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::step::Step;

shader_struct!("stack/curve", CurveKnot);

settings! {
    struct Curve {
        /// Pairs of an old height and its new one, from the lowest up. Ground beyond the ends moves as they do.
        points: Vec<[f64; 2]> = Vec::new() => unit("m").limits(-1e5, 1e5).at_most(64).required();
    }
}

impl Operation for Curve {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let points = &self.points;
        if points.windows(2).any(|pair| pair[0][0] >= pair[1][0]) {
            return Err(step.error("points", "each pair's first height must be over that of the pair before"));
        }
        let secants: Vec<_> =
            points.windows(2).map(|pair| (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])).collect();
        let knot = |(index, [old, new]): (usize, &[f64; 2])| {
            let [before, after] = [index.saturating_sub(1), index.min(secants.len().saturating_sub(1))]
                .map(|span| secants.get(span).copied().unwrap_or(1.0));
            // The harmonic mean of the secants never overshoots.
            let slope = if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
            CurveKnot { old: *old as f32, result: *new as f32, slope: slope as f32 }
        };
        let knots: Vec<_> = points.iter().enumerate().map(knot).collect();
        step.run(
            "stack/curve",
            Bounds::ALL,
            8,
            &Bindings::new().buffer("knots", &Buffer::structs(step.gpu(), "knots", &knots)),
        )
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.points =
            [[0.0, 0.0], [0.05, 0.03], [0.15, 0.15]].map(|pair| pair.map(|fraction| new.length(fraction))).into();
    }
}
