//! A river's centreline, and its migration. `src/meanders/mod.rs` gives the equations.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// The distance between two points, in widths.
const SPACING: f64 = 0.5;
/// Two reaches cut off the loop between them when they are this many widths apart, and this many along the river.
const NECK_WIDTHS: f64 = 1.4;
const MIN_LOOP_WIDTHS: f64 = 6.0;
/// The river's mobility fades in over this many widths from each end.
const PINNED_WIDTHS: f64 = 3.0;
/// The friction coefficient of the bed.
const FRICTION: f64 = 0.011;
/// The weight of the curvature upstream, against −1 for the local one.
const UPSTREAM_GAIN: f64 = 2.5;
pub(super) const MAX_POINTS: usize = 100_000;

/// Evenly spaced points from upstream down: metres east and south of the map's corner, and the level of the banks.
#[derive(Clone)]
pub(super) struct Centreline(pub Vec<DVec3>);

/// One step of migration.
pub(super) struct Migration<'a> {
    /// In metres.
    pub width: f64,
    pub relative_depth: f64,
    /// `meanders.migration` times the years. The step is stable up to `MAX_AMOUNT`.
    pub amount: f64,
    /// The curvature times the width of the unseen river upstream.
    pub inflow_curvature: f64,
    /// How readily the bank gives way, at a point that has the river's level as its z.
    pub mobility: &'a dyn Fn(DVec3) -> f64,
}

impl Migration<'_> {
    pub const MAX_AMOUNT: f64 = 0.1;
}

impl Centreline {
    /// The line through two or more points, with its corners rounded over about `widths`. It has yet to be graded.
    pub fn through(points: impl Iterator<Item = DVec2>, width: f64, widths: f64) -> Self {
        let mut line = Self(points.map(|point| point.extend(0.0)).collect());
        line.resample(width, false);
        for _ in 0..(2.0 * (widths / SPACING).powi(2)) as usize {
            line.smooth();
        }
        line.resample(width, true);
        line
    }

    pub fn length(&self) -> f64 {
        self.0.windows(2).map(|pair| pair[0].xy().distance(pair[1].xy())).sum()
    }

    /// Sets the levels to a profile that only falls, and is nowhere above the `ground`. It is concave as a graded river's
    /// is, except where that would cut over `max_cut` metres below the lowest ground so far.
    pub fn grade(&mut self, ground: impl Fn(DVec2) -> f64, max_cut: f64) {
        let mut lowest = f64::MAX;
        for point in &mut self.0 {
            lowest = lowest.min(ground(point.xy()));
            point.z = lowest;
        }
        // The profile is the lower convex hull of those levels.
        let mut hull: Vec<DVec2> = Vec::new();
        for (point, index) in self.0.iter().zip(0..) {
            let next = DVec2::new(f64::from(index), point.z);
            while let [.., before, last] = hull[..]
                && (last - before).perp_dot(next - last) <= 0.0
            {
                hull.pop();
            }
            hull.push(next);
        }
        for pair in hull.windows(2) {
            for index in pair[0].x as usize + 1..pair[1].x as usize {
                let graded = pair[0].y + (pair[1].y - pair[0].y) * (index as f64 - pair[0].x) / (pair[1].x - pair[0].x);
                self.0[index].z = graded.max(self.0[index].z - max_cut);
            }
        }
    }

    /// The unit vector to the river's right at a point that is not an end.
    pub fn normal(&self, index: usize) -> DVec2 {
        (self.0[index + 1] - self.0[index - 1]).xy().normalize_or_zero().perp()
    }

    pub fn migrate(&mut self, step: &Migration) {
        let count = self.0.len();
        let spacing = self.length() / (count - 1) as f64 / step.width;
        let memory = (-2.0 * FRICTION / step.relative_depth * spacing).exp();
        let (mut upstream, mut last) = (step.inflow_curvature, step.inflow_curvature);
        let mut moved = self.0.clone();
        for (index, near) in (1..).zip(self.0.windows(3)) {
            let [behind, ahead] = [near[1] - near[0], near[2] - near[1]].map(|reach| reach.xy().normalize_or_zero());
            let curvature = behind.perp_dot(ahead).atan2(behind.dot(ahead)) / spacing.max(1e-9);
            upstream = memory * upstream + (1.0 - memory) * 0.5 * (curvature + last);
            last = curvature;
            let rate = (UPSTREAM_GAIN * upstream - curvature).clamp(-1.0, 1.0);
            let outward = (-rate.signum() * step.width * self.normal(index)).extend(0.0);
            let freedom = (index.min(count - 1 - index) as f64 * spacing / PINNED_WIDTHS).min(1.0);
            moved[index] += outward * rate.abs() * step.amount * freedom * (step.mobility)(near[1] + 0.7 * outward);
        }
        self.0 = moved;
        self.cut_off_loops(step.width);
        self.resample(step.width, true);
    }

    fn cut_off_loops(&mut self, width: f64) {
        let mut index = 0;
        while index < self.0.len() {
            let mut other = index + (MIN_LOOP_WIDTHS / SPACING) as usize;
            while let Some(point) = self.0.get(other) {
                let gap = point.xy().distance(self.0[index].xy()) / width - NECK_WIDTHS;
                if gap < 0.0 {
                    self.0.drain(index + 1..other);
                    break;
                }
                // No point nearer along the river than this can close the gap.
                other += 1 + (0.8 * gap / SPACING) as usize;
            }
            index += 1;
        }
    }

    /// Moves each point but the ends halfway to the middle of its neighbours.
    pub fn smooth(&mut self) {
        let smoothed: Vec<_> = self.0.windows(3).map(|near| near[0].midpoint(near[2]).midpoint(near[1])).collect();
        self.0[1..].iter_mut().zip(smoothed).for_each(|(point, smoothed)| *point = smoothed);
    }

    /// Spaces the points evenly. They follow a Catmull-Rom spline if `is_curved`, since chords would shrink every bend.
    pub fn resample(&mut self, width: f64, is_curved: bool) {
        let (length, last) = (self.length(), self.0.len() - 1);
        let reaches = ((length / (SPACING * width)).round() as usize).clamp(1, MAX_POINTS - 1);
        let mut points = vec![self.0[0]];
        let mut start = 0.0;
        for (index, pair) in self.0.windows(2).enumerate() {
            let [before, from, to, after] =
                [self.0[index.saturating_sub(1)], pair[0], pair[1], self.0[last.min(index + 2)]];
            let reach = from.xy().distance(to.xy());
            while points.len() < reaches && points.len() as f64 * length / (reaches as f64) < start + reach {
                let t = (points.len() as f64 * length / reaches as f64 - start) / reach;
                let bulge = (1.0 - t) * (2.0 * from - before - to) + t * (2.0 * to - from - after);
                let is_bent = is_curved && index > 0 && index + 1 < last;
                points.push(from.lerp(to, t) + (0.5 * t * (1.0 - t) * f64::from(is_bent) * bulge).with_z(0.0));
            }
            start += reach;
        }
        points.push(self.0[last]);
        self.0 = points;
    }
}
