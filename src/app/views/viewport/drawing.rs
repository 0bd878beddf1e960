//! Drawing over the picture into the stack: the path of a spline, or a stroke of a `sculpt` entry.

use egui::{PointerButton, Response};
use glam::Vec2;

use super::projection::Projection;
use crate::app::model::{BrushSettings, Tool};
use crate::app::views::context::ViewContext;
use crate::stack::{BrushStroke, Group, StrokeTool};

/// The distance between the points of a drawn path, as a fraction of the map's width.
const PATH_SPACING: f32 = 0.05;
/// The distance between the points of a stroke, in its radii.
const STROKE_SPACING: f32 = 0.3;
/// At full strength, a stroke raises the ground by this many of its radii.
const RISE_PER_RADIUS: f32 = 0.4;

#[derive(Default)]
pub(super) struct Drawing {
    /// The places that the present drag has left behind it, in metres east and south of the north-west corner.
    places: Vec<Vec2>,
    /// Where the pointer meets the ground.
    pub pointed: Option<Vec2>,
}

impl Drawing {
    /// Whether the primary button draws, and so neither steers the camera nor uses a live brush.
    pub fn is_armed(view: &ViewContext) -> bool {
        let entry = view.stack.selected.and_then(|index| view.draft.stack.get(index)).filter(|_| view.stack.is_open);
        entry.is_some_and(|entry| match entry.group() {
            Group::Sculpt => stroke_tool(view.brush.tool).is_some(),
            group => group == Group::Spline && view.stack.draws_path && view.brush.tool == Tool::Look,
        })
    }

    pub fn read_input(&mut self, response: &Response, view: &mut ViewContext, projection: &Projection) {
        self.pointed =
            response.interact_pointer_pos().or(response.hover_pos()).and_then(|pointer| projection.on_ground(pointer));
        let is_held = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.button_down(PointerButton::Primary));
        let is_first = self.places.is_empty();
        // A whole click may fall within one slow frame.
        let is_down = is_held || (is_first && response.clicked());
        if !is_down {
            view.stack.draws_path &= self.places.len() < 2;
            return self.places.clear();
        }
        let (Some(pointed), Some(entry)) =
            (self.pointed, view.stack.selected.and_then(|index| view.draft.stack.get_mut(index)))
        else {
            return;
        };
        if is_first {
            let origin = response.ctx.input(|input| input.pointer.press_origin());
            self.places.push(origin.and_then(|origin| projection.on_ground(origin)).unwrap_or(pointed));
        }
        let is_sculpt = entry.group() == Group::Sculpt;
        let spacing =
            if is_sculpt { STROKE_SPACING * view.brush.radius } else { PATH_SPACING * projection.terrain.width() };
        let gap = pointed.distance(self.places[self.places.len() - 1]);
        if gap >= spacing && self.places.len() + 1 < BrushStroke::MAX_POINTS {
            self.places.push(pointed);
        }
        // The line ends at the pointer, unless that has only just left the last point.
        let tail = (0.3 * spacing..spacing).contains(&gap).then_some(pointed);
        let path: Vec<_> = self.places.iter().copied().chain(tail).map(|place| projection.map_point(place)).collect();
        match entry.strokes().zip(stroke_tool(view.brush.tool)) {
            Some((strokes, tool)) if is_first && strokes.len() < BrushStroke::MAX_COUNT => {
                strokes.push(stroke(tool, &view.brush, path))
            }
            Some((strokes, _)) if strokes.len() < BrushStroke::MAX_COUNT => {
                strokes.last_mut().into_iter().for_each(|last| last.path = path.clone())
            }
            None if path.len() >= 2 => {
                entry.set_path(&path);
                entry.set_heights(&[]);
            }
            _ => {}
        }
        if !is_held {
            self.places.clear();
        }
    }
}

fn stroke_tool(tool: Tool) -> Option<StrokeTool> {
    Some(match tool {
        Tool::Raise => StrokeTool::Raise,
        Tool::Lower => StrokeTool::Lower,
        Tool::Smooth => StrokeTool::Smooth,
        Tool::Flatten => StrokeTool::Flatten,
        Tool::Roughen => StrokeTool::Roughen,
        _ => return None,
    })
}

fn stroke(tool: StrokeTool, brush: &BrushSettings, path: Vec<[f64; 2]>) -> BrushStroke {
    let amount = match tool {
        // The default strength, a half, goes all the way.
        StrokeTool::Smooth | StrokeTool::Flatten => (2.0 * brush.strength).min(1.0),
        _ => (RISE_PER_RADIUS * brush.strength * brush.radius).min(1e5),
    };
    let short = |value: f32| format!("{value:.2e}").parse().unwrap_or(value.into());
    let level = brush.level.filter(|_| tool == StrokeTool::Flatten).map(f64::from);
    BrushStroke { tool, path, radius: short(brush.radius), amount: short(amount), falloff: short(brush.falloff), level }
}
