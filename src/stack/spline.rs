//! The paths of the spline entries: centripetal Catmull-Rom curves, and the heights along them.

use glam::{DVec2, Vec2};

use super::Bounds;
use super::kinds::Suggestion;
use super::step::Step;
use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, shader_struct};
use crate::settings::settings;

const MAX_POINTS: usize = 256;
/// A curve is flattened to about this many segments, whatever the grid, so that every size of a build has the same one.
const SEGMENTS: f32 = 192.0;
const MIN_SEGMENTS_PER_SPAN: f32 = 4.0;

shader_struct!("stack/spline", SplinePoint);

settings! {
    struct PathSettings {
        /// Two or more points in map coordinates, which it passes through.
        path: Vec<[f64; 2]> = Vec::new() => at_most(MAX_POINTS).point().required();
        /// Off joins the points with straight lines.
        curved: bool = true;
    }
}

impl PathSettings {
    pub fn suggest(&mut self, new: &Suggestion) {
        self.path = [[-0.25, 0.03], [0.0, 0.0], [0.25, 0.08]].map(|offset| new.point(offset)).into();
    }
}

/// A flattened curve, in metres east and south of the north-west corner.
pub(crate) struct Spline {
    pub points: Vec<Vec2>,
    /// The distance from the start to each point.
    pub along: Vec<f32>,
    /// The index among `points` of each of the path's own.
    knots: Vec<usize>,
}

impl Spline {
    /// The curve of a path, unless that has no length.
    pub(super) fn through(grid: &Grid, settings: &PathSettings) -> Option<Self> {
        let given: Vec<_> = settings.path.iter().map(|point| DVec2::from(grid.to_metres(*point)).as_vec2()).collect();
        Self::of(&given, settings.curved)
    }

    pub(super) fn of(given: &[Vec2], is_curved: bool) -> Option<Self> {
        let length: f32 = given.windows(2).map(|span| span[0].distance(span[1])).sum();
        if !length.is_normal() {
            return None;
        }
        let (mut points, mut knots) = (vec![given[0]], vec![0]);
        for (index, span) in given.windows(2).enumerate() {
            let [from, to] = [span[0], span[1]];
            // Past an end, or at a repeated point, the curve goes straight on.
            let before =
                given[..index].iter().rfind(|point| is_curved && **point != from).copied().unwrap_or(2.0 * from - to);
            let after =
                given[index + 2..].iter().find(|point| is_curved && **point != to).copied().unwrap_or(2.0 * to - from);
            let count = if from == to {
                0.0
            } else {
                (SEGMENTS * from.distance(to) / length).ceil().max(MIN_SEGMENTS_PER_SPAN)
            };
            points.extend((1..=count as u32).map(|part| catmull_rom([before, from, to, after], part as f32 / count)));
            knots.push(points.len() - 1);
        }
        let mut along = vec![0.0];
        points.windows(2).for_each(|span| along.push(along[along.len() - 1] + span[0].distance(span[1])));
        Some(Self { points, along, knots })
    }

    /// The curve of an entry's path.
    pub(super) fn of_entry(step: &Step, settings: &PathSettings) -> Result<Self> {
        Self::through(step.grid(), settings).ok_or_else(|| step.error("path", "it needs two different points"))
    }

    pub fn length(&self) -> f32 {
        self.along[self.along.len() - 1]
    }

    /// The heights along it. They are interpolated between the `pinned` ones if there are any, and are otherwise those
    /// of the ground less `depth`, smoothed over `smoothing` metres.
    pub(super) fn profile(&self, step: &Step, pinned: &[f64], depth: f64, smoothing: f64) -> Result<Vec<f32>> {
        if pinned.is_empty() {
            let heights: Vec<_> = step.overview("profile", || {
                let ground = step.ground()?;
                Ok(self.points.iter().map(|point| ground.height_near(*point) - depth as f32).collect())
            })?;
            return Ok(self.smoothed(&heights, smoothing as f32));
        }
        if pinned.len() != self.knots.len() {
            let cause = format!("it has {} heights for the path's {} points", pinned.len(), self.knots.len());
            return Err(step.error("heights", cause));
        }
        let pairs: Vec<_> =
            self.knots.iter().zip(pinned).map(|(knot, height)| [self.along[*knot].into(), *height]).collect();
        Ok(self.along.iter().map(|along| crate::settings::interpolate(&pairs, (*along).into()) as f32).collect())
    }

    /// A Gaussian average of a value at each point. It narrows toward the ends, which keep their values.
    fn smoothed(&self, values: &[f32], sigma: f32) -> Vec<f32> {
        let average = |here: &f32| {
            let sigma = sigma.min(0.5 * here.min(self.length() - here)).max(1e-6);
            let weights = self.along.iter().map(|there| (-0.5 * ((there - here) / sigma).powi(2)).exp());
            weights.clone().zip(values).map(|(weight, value)| weight * value).sum::<f32>() / weights.sum::<f32>()
        };
        self.along.iter().map(average).collect()
    }

    /// Lowers heights until they fall by at least `grade` all the way from the first.
    pub(super) fn make_falling(&self, heights: &mut [f32], grade: f32) {
        for index in 1..heights.len() {
            heights[index] =
                heights[index].min(heights[index - 1] - grade * (self.along[index] - self.along[index - 1]));
        }
    }

    /// Runs a kernel that imports `stack/spline`, with a height at each point.
    pub(super) fn draw(&self, step: &Step, kernel: &'static str, heights: &[f32], bindings: Bindings) -> Result<()> {
        let points = self.points.iter().zip(&self.along).zip(heights);
        let points: Vec<_> = points
            .map(|((place, along), height)| SplinePoint { place: place.to_array(), along: *along, height: *height })
            .collect();
        step.run(
            kernel,
            Bounds::ALL,
            points.len(),
            &bindings.buffer("points", &Buffer::structs(step.gpu(), "points", &points)),
        )
    }
}

/// The point a fraction of the way from the second of four points to the third. Centripetal knots never make a loop.
fn catmull_rom([before, from, to, after]: [Vec2; 4], t: f32) -> Vec2 {
    let [first, own, last] = [(before, from), (from, to), (to, after)].map(|(a, b)| a.distance(b).sqrt().max(1e-6));
    let start = own * ((from - before) / first - (to - before) / (first + own)) + (to - from);
    let end = own * ((after - to) / last - (after - from) / (own + last)) + (to - from);
    from + (to - from) * t * t * (3.0 - 2.0 * t) + (start * (1.0 - t) - end * t) * t * (1.0 - t)
}
