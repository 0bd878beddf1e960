//! `road`: a bed that is level across and of limited grade, between slopes of cut and fill.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Joined, settings};
use crate::stack::spline::{PathSettings, Spline};
use crate::stack::step::Step;

/// The ground's profile is smoothed over this many widths.
const SMOOTHING_WIDTHS: f64 = 4.0;
/// A pinned road warns of a cutting or an embankment of more metres than this.
const TALL_EARTHWORK: f32 = 50.0;

shader_struct!("stack/road", RoadParams);

settings! {
    struct RoadSettings {
        /// The width of its bed. That is level for at least three cells across.
        width: f64 = 8.0 => unit("m").limits(1e-3, 1e6).log_slider(1.0, 100.0);
        /// The steepest that it climbs or falls.
        max_grade: f64 = 10.0 => unit("%").limits(0.0, 1000.0).slider(0.0, 30.0);
        /// The slope of its cuttings.
        cut_angle: f64 = 45.0 => unit("°").limits(1.0, 89.0).slider(15.0, 80.0);
        /// The slope of its embankments.
        fill_angle: f64 = 33.0 => unit("°").limits(1.0, 89.0).slider(15.0, 80.0);
        /// The height of its bed at each point of the path. By default it follows the ground.
        heights: Vec<f64> = Vec::new() => unit("m").limits(-1e5, 1e5).at_most(256);
    }
}

pub(super) type Road = Joined<PathSettings, RoadSettings>;

impl Operation for Road {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let spline = Spline::of_entry(step, &self.first)?;
        let RoadSettings { width, max_grade, cut_angle, fill_angle, ref heights } = self.second;
        let wanted = spline.profile(step, heights, 0.0, SMOOTHING_WIDTHS * width)?;
        let needed = 100.0 * (wanted[wanted.len() - 1] - wanted[0]).abs() / spline.length();
        if needed > max_grade as f32 + 0.05 {
            step.warn(&format!("joining its ends takes a grade of {needed:.1}%, so it misses them; lengthen its path"));
        }
        let road = RoadParams {
            half_width: 0.5 * width as f32,
            cut_slope: cut_angle.to_radians().tan() as f32,
            fill_slope: fill_angle.to_radians().tan() as f32,
        };
        let bed = graded(&spline.along, &wanted, max_grade as f32 / 100.0);
        let gap: f32 = step.overview("earthwork", || {
            let ground = step.ground()?;
            let gaps = spline.points.iter().zip(&bed).map(|(point, bed)| bed - ground.height_near(*point));
            Ok(gaps.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default())
        })?;
        if gap.abs() > TALL_EARTHWORK {
            let earthwork = if gap > 0.0 { "an embankment" } else { "a cutting" };
            let remedy = if heights.is_empty() { "raise its greatest grade" } else { "pin its heights again" };
            step.warn(&format!("it needs {earthwork} of {:.0} m; move its path, or {remedy}", gap.abs()));
        }
        spline.draw(step, "stack/road", &bed, Bindings::new().constants("road", &road))
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.suggest(new);
    }

    fn path(&self) -> Option<(&PathSettings, f64)> {
        Some((&self.first, self.second.width))
    }
}

/// A profile near `wanted` that is nowhere steeper than `grade`. It is the mean of the profile that only cuts and the
/// one that only fills, and it keeps its ends if the grade can join them.
fn graded(along: &[f32], wanted: &[f32], grade: f32) -> Vec<f32> {
    let last = along.len() - 1;
    let can_join = (wanted[last] - wanted[0]).abs() <= grade * along[last];
    let height = |here: &f32| {
        let within = |index: usize| {
            let rise = grade * (along[index] - here).abs();
            [wanted[index] - rise, wanted[index] + rise]
        };
        let narrowed = |[low, high]: [f32; 2], [own_low, own_high]: [f32; 2]| [low.max(own_low), high.min(own_high)];
        let [filled, cut] = (0..=last).map(within).fold([f32::MIN, f32::MAX], narrowed);
        let [low, high] = if can_join { narrowed(within(0), within(last)) } else { [f32::MIN, f32::MAX] };
        filled.midpoint(cut).max(low).min(high)
    };
    along.iter().map(height).collect()
}
