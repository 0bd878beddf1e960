//! What is written over the picture: springs, gauges, structures, the line of the section, and the readout under the
//! pointer.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use glam::{DVec2, Vec2};

use super::projection::Projection;
use crate::app::model::{Session, Tool};
use crate::app::views::probe::Probe;
use crate::render::ViewCamera;
use crate::world::{RiverSample, World};

const SPRING: Color32 = Color32::from_rgb(90, 190, 255);
const GAUGE: Color32 = Color32::from_rgb(255, 205, 65);
const STRUCTURE: Color32 = Color32::from_rgb(120, 235, 190);
const FAULT: Color32 = Color32::from_rgb(255, 90, 70);
/// The number of segments in which the cross-section's line is draped over the ground.
const SECTION_POINTS: u32 = 64;

/// Marks the springs, the gauges, the line of the cross-section, the river that is plotted and, under their tools, the
/// faults and the vents.
pub(super) fn paint_markers(painter: &Painter, session: &Session, river: &[RiverSample], camera: &ViewCamera) {
    let Session { world, workspace, draft, .. } = session;
    let grid = world.grid();
    let projection = Projection { terrain: world.terrain(), camera, picture: painter.clip_rect() };
    let shown = |place: Vec2| projection.shown(place);
    for water in draft.water().into_iter() {
        let springs = water.sources.iter().map(|source| (source.at, "", SPRING));
        for (at, name, color) in springs.chain(water.gauges.iter().map(|gauge| (gauge.at, gauge.name.as_str(), GAUGE)))
        {
            let Some(place) = shown(DVec2::from(grid.to_metres(at)).as_vec2()) else { continue };
            painter.circle(place, 4.5, color, Stroke::new(1.5, Color32::BLACK));
            label(painter, place + vec2(11.0, 0.0), Align2::LEFT_CENTER, name);
        }
    }
    paint_structures(painter, session, &projection);
    let course = river.iter().filter_map(|sample| shown(sample.place.into()));
    painter.line(course.collect(), Stroke::new(2.0, Color32::WHITE));
    let faults = draft.evolution().into_iter().flat_map(|evolution| &evolution.faults);
    for fault in faults.filter(|_| session.brush.tool == Tool::Fault) {
        let trace = fault.line.iter().filter_map(|point| shown(DVec2::from(grid.to_metres(*point)).as_vec2()));
        painter.line(trace.collect(), Stroke::new(2.0, FAULT));
    }
    let vents = draft.volcanism.iter().flat_map(|volcanism| &volcanism.vents);
    for vent in vents.filter(|_| session.brush.tool == Tool::Vent) {
        let Some(place) = shown(DVec2::from(grid.to_metres(vent.at)).as_vec2()) else { continue };
        let color = if vent.until.is_some() { Color32::GRAY } else { FAULT };
        painter.circle(place, 4.5, color, Stroke::new(1.5, Color32::BLACK));
    }
    if let Some([start, end]) = workspace.section {
        let along = (0..=SECTION_POINTS).filter_map(|step| shown(start.lerp(end, step as f32 / SECTION_POINTS as f32)));
        painter.line(along.collect(), Stroke::new(2.0, Color32::WHITE));
        for (place, name) in [(start, "A"), (end, "B")] {
            shown(place)
                .into_iter()
                .for_each(|place| label(painter, place - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, name));
        }
    }
}

/// Marks the lines whose discharge is recorded, the culverts, the levees under their tool, and the line that is being
/// drawn.
fn paint_structures(painter: &Painter, session: &Session, projection: &Projection) {
    let draped = |line: &[Vec2], color: Color32| {
        let steps = (SECTION_POINTS / line.len().max(1) as u32).max(1);
        let along = line
            .windows(2)
            .flat_map(|ends| (0..=steps).map(move |step| ends[0].lerp(ends[1], step as f32 / steps as f32)));
        let shown: Vec<_> = along.filter_map(|place| projection.shown(place)).collect();
        let end = shown.last().copied();
        painter.line(shown, Stroke::new(2.0, color));
        end
    };
    let metres = |points: &[[f64; 2]]| -> Vec<_> {
        points.iter().map(|point| DVec2::from(session.world.grid().to_metres(*point)).as_vec2()).collect()
    };
    let structures = session.world.flow_system().structures();
    for section in &structures.sections {
        let end = draped(&metres(&section.points), GAUGE);
        end.into_iter().for_each(|end| label(painter, end + vec2(8.0, 0.0), Align2::LEFT_CENTER, &section.name));
    }
    let levees = structures.levees.iter().filter(|_| session.brush.tool == Tool::Levee).map(|levee| &levee.points[..]);
    for line in levees.chain(structures.culverts.iter().map(|culvert| &culvert.ends[..])) {
        draped(&metres(line), STRUCTURE);
    }
    session.stroke.iter().for_each(|stroke| _ = draped(&stroke.line, Color32::WHITE));
}

/// Writes the position, height, slope and water at `pointed_at`, in metres east and south of the north-west corner.
pub(super) fn paint_readout(painter: &Painter, world: &World, probe: &mut Probe, pointed_at: Option<Vec2>) {
    let grid = world.grid();
    let picture = painter.clip_rect();
    let line = pointed_at.map(|point| [point; 2]);
    if let Some((point, here)) = pointed_at.zip(probe.read(painter.ctx(), world, line, 1).first()) {
        let [x, y] = grid.to_map(point.as_dvec2().into());
        // Two digits fewer than for millimetres show the position to a tenth of a metre.
        let digits = grid.millimetre_digits() - 2;
        let mut text =
            format!("x {x:.digits$}   y {y:.digits$}   height {:.2} m   slope {:.0}°", here.height, here.slope);
        if here.depth >= 1e-3 {
            text += &format!("   water {:.3} m at {:.2} m/s", here.depth, here.speed);
        }
        label(painter, picture.right_bottom() - vec2(12.0, 10.0), Align2::RIGHT_BOTTOM, &text);
    }
}

/// Dims a picture that is about to be replaced.
pub(super) fn dim(painter: &Painter, text: &str) {
    painter.rect_filled(painter.clip_rect(), 0.0, Color32::from_black_alpha(150));
    painter.text(painter.clip_rect().center(), Align2::CENTER_CENTER, text, FontId::proportional(20.0), Color32::WHITE);
}

/// Writes text on a dark card, so that it can be read over any picture.
pub(super) fn label(painter: &Painter, place: Pos2, anchor: Align2, text: &str) {
    if !text.is_empty() {
        let words = painter.layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::WHITE);
        let card = anchor.anchor_size(place, words.size());
        painter.rect_filled(card.expand2(vec2(4.0, 2.0)), 3.0, Color32::from_black_alpha(170));
        painter.galley(card.min, words, Color32::WHITE);
    }
}
