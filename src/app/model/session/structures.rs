//! The tools that draw sections, levees and culverts.

use glam::{DVec2, Vec2};

use crate::app::model::stroke::Stroke;
use crate::app::model::tools::{BrushSettings, Tool};
use crate::scene::Settings;
use crate::terrain::Terrain;
use crate::water::{Culvert, Levee, MAX_LINE_POINTS, MAX_STRUCTURES, Section};

/// The distance between the points of a levee, in the stroke's pick radii.
const LEVEE_SPACING: f32 = 2.5;

/// Ends the stroke's line at the pointer. Only a levee keeps the points that it has passed.
pub(super) fn extend_line(stroke: &mut Stroke, pointer: Vec2) {
    let keeps_last = match stroke.line[..] {
        [.., before, last] => {
            stroke.tool == Tool::Levee
                && before.distance(last) > LEVEE_SPACING * stroke.pick_radius
                && stroke.line.len() < MAX_LINE_POINTS
        }
        _ => true,
    };
    if !keeps_last {
        stroke.line.pop();
    }
    stroke.line.push(pointer);
}

/// Adds the structure that a finished stroke has drawn. A click removes the one under it instead.
pub(super) fn add_or_remove(draft: &mut Settings, stroke: &Stroke, brush: &BrushSettings, terrain: &Terrain) {
    let grid = &terrain.grid;
    let (Some(first), Some(last)) = (stroke.line.first(), stroke.line.last()) else { return };
    let is_near = |line: &[[f64; 2]]| {
        let distance = |ends: &[[f64; 2]]| {
            let [start, end] = [ends[0], ends[1]].map(|point| DVec2::from(grid.to_metres(point)).as_vec2());
            let fraction = (first - start).dot(end - start) / start.distance_squared(end).max(1e-12);
            first.distance(start.lerp(end, fraction.clamp(0.0, 1.0)))
        };
        line.windows(2).map(distance).any(|metres| metres < stroke.pick_radius)
    };
    let reach = stroke.line.iter().map(|point| point.distance(*first)).fold(0.0, f32::max);
    if reach < stroke.pick_radius {
        let Some(water) = &mut draft.water else { return };
        return match stroke.tool {
            Tool::Discharge => remove_last(&mut water.sections, |section| is_near(&section.line)),
            Tool::Levee => remove_last(&mut water.levees, |levee| is_near(&levee.line)),
            _ => remove_last(&mut water.culverts, |culvert| {
                is_near(&Vec::from_iter(culvert.from.into_iter().chain(culvert.to)))
            }),
        };
    }
    // A shorter line could lie within one cell, where it would do nothing.
    let water = draft.water.get_or_insert_default();
    let is_full = [water.sections.len(), water.levees.len(), water.culverts.len()].contains(&MAX_STRUCTURES);
    if f64::from(reach) < DVec2::from(grid.cell).length() || is_full {
        return;
    }
    water.enabled = true;
    let line: Vec<_> = stroke.line.iter().map(|point| grid.rounded(grid.to_map(point.as_dvec2().into()))).collect();
    match stroke.tool {
        Tool::Discharge => {
            let name = unused_name("section", water.sections.iter().map(|section| &section.name));
            water.sections.push(Section { name, line, ..Default::default() });
        }
        Tool::Levee => {
            let crest = |end: &Vec2| {
                Some((100.0 * (f64::from(terrain.height_near(end.x, end.y)) + brush.levee_height)).round() / 100.0)
            };
            water.levees.push(Levee { line, crest: crest(first), end_crest: crest(last), ..Default::default() });
        }
        _ => {
            let name = unused_name("culvert", water.culverts.iter().map(|culvert| &culvert.name));
            let [from, to] = [line.first().copied(), line.last().copied()];
            water.culverts.push(Culvert { name, from, to, diameter: brush.diameter, ..Default::default() });
        }
    }
}

fn remove_last<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) {
    items.iter().rposition(is_wanted).into_iter().for_each(|index| drop(items.remove(index)));
}

/// A stem and a number that is not taken. It starts from the new item's place, as the numbers of unnamed ones do.
fn unused_name<'a>(stem: &str, taken: impl ExactSizeIterator<Item = &'a String> + Clone) -> String {
    let mut names = (taken.len() + 1..).map(|number| format!("{stem} {number}"));
    names.find(|name| taken.clone().all(|other| other != name)).unwrap_or_default()
}
