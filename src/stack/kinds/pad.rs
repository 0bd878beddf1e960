//! `pad`: a level disc. A ditch around it takes the water from uphill, and an outfall leads that to lower ground.

use glam::{DVec2, Vec2};

use super::river::{RiverParams, draw_channel};
use super::{Operation, Suggestion};
use crate::error::Result;
use crate::fields::RIVERS;
use crate::gpu::{Bindings, shader_struct};
use crate::raster::{Lattice, Raster, cells};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::spline::Spline;
use crate::stack::step::Step;

/// The outfall is routed on this many cells a side, whatever the map's own.
const ROUTING_CELLS: u32 = 192;
const OUTFALL_GRADE: f32 = 0.01;
/// The outfall's curve passes through one in so many cells of its route, which hides the grid's directions.
const ROUTE_STRIDE: usize = 4;

shader_struct!("stack/pad", PadParams);

settings! {
    struct Pad {
        /// The centre, in map coordinates. By default the map's.
        at: Option<[f64; 2]> = None => point();
        /// The radius of its level ground.
        radius: f64 = 100.0 => unit("m").limits(1e-3, 1e7).log_slider(5.0, 1000.0);
        /// The height of its surface. By default the ground's at its centre.
        height: Option<f64> = None => unit("m").limits(-1e5, 1e5).slider(0.0, 2000.0);
        /// The depth of the ditch that drains it. 0 gives none.
        ditch: f64 = 1.5 => unit("m").limits(0.0, 1e3).slider(0.0, 5.0);
        /// The slope of its cut and its fill.
        side_angle: f64 = 25.0 => unit("°").limits(1.0, 89.0).slider(5.0, 60.0);
    }
}

impl Operation for Pad {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let centre = step.place(self.at);
        let level = match self.height {
            Some(height) => height as f32,
            None => step.overview("level", || Ok(step.ground()?.height_near(centre)))?,
        };
        let pad = PadParams {
            centre: centre.into(),
            radius: self.radius as f32,
            level,
            ditch_depth: self.ditch as f32,
            side_slope: self.side_angle.to_radians().tan() as f32,
        };
        step.run("stack/pad", Bounds::ALL, 1, &Bindings::new().constants("pad", &pad))?;
        let route = if self.ditch > 0.0 { step.overview("outfall", || outfall(step, &pad))? } else { Vec::new() };
        let mut route: Vec<_> = route.into_iter().map(Vec2::from).collect();
        // It starts in the ditch, far enough out that its own sides leave the pad level.
        if let Some(first) = route.first_mut() {
            *first = centre + (*first - centre).normalize() * (pad.radius + 3.0 * step.cell());
        }
        let Some(spline) = Spline::of(&route, true) else { return Ok(()) };
        let bed: Vec<_> = spline.along.iter().map(|along| level - pad.ditch_depth - OUTFALL_GRADE * along).collect();
        draw_channel(
            step,
            &spline,
            &bed,
            RiverParams { half_width: pad.ditch_depth, depth: pad.ditch_depth, ..Default::default() },
        )
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.at = Some(new.point([0.0; 2]));
        self.radius = new.length(0.03);
    }
}

/// The route from the ditch that needs the least digging, as far as it needs any. It is empty if the ditch already
/// drains to the map's edge, the sea or a river.
fn outfall(step: &Step, pad: &PadParams) -> Result<Vec<[f32; 2]>> {
    let grid = step.grid().spanned_by(ROUTING_CELLS);
    let places: Vec<_> = cells(grid.size).map(|cell| DVec2::from(grid.centre(cell)).as_vec2()).collect();
    let ground = step.ground()?;
    let cell = grid.cell[0] as f32;
    let beyond_pad = |index: usize| places[index].distance(pad.centre.into()) - pad.radius;
    let height = |index: usize| if beyond_pad(index) < cell { f32::NAN } else { ground.height_near(places[index]) };
    let heights: Vec<_> = (0..places.len()).map(height).collect();

    let rivers = Raster::new(ground.grid.size, ground.footprints.values(RIVERS, ground.grid.size)).resampled(grid.size);
    let lattice = Lattice { size: grid.size, wraps: [false; 2], has_diagonals: true };
    let is_outlet = |index: &usize| {
        let is_low_river = rivers.values[*index] > 0.3 && heights[*index] < pad.level - pad.ditch_depth;
        lattice.neighbours(*index).count() < 8 || heights[*index] < step.sea_level() || is_low_river
    };
    let mut receivers: Vec<_> = (0..places.len()).collect();
    for [cell, receiver] in lattice.priority_flood(&heights, (0..places.len()).filter(is_outlet)) {
        receivers[cell as usize] = receiver as usize;
    }

    let dig = |start: usize| {
        let route: Vec<_> =
            std::iter::successors(Some(start), |cell| Some(receivers[*cell]).filter(|next| next != cell)).collect();
        let bed = |index: usize| pad.level - pad.ditch_depth - OUTFALL_GRADE * cell * index as f32;
        let depths: Vec<_> =
            route.iter().enumerate().map(|(index, cell)| (heights[*cell] - bed(index)).max(0.0)).collect();
        let needed =
            depths.iter().rposition(|depth| *depth > 0.0).map_or(0, |last| (last + ROUTE_STRIDE).min(route.len()));
        (depths.iter().sum::<f32>(), route[..needed].to_vec())
    };
    let starts = (0..places.len()).filter(|index| (cell..2.0 * cell).contains(&beyond_pad(*index)));
    let Some((_, route)) = starts.map(dig).min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(Vec::new()) };
    let rest = route.iter().skip(1).rev().step_by(ROUTE_STRIDE).rev();
    Ok(route.first().into_iter().chain(rest).map(|cell| places[*cell].into()).collect())
}
