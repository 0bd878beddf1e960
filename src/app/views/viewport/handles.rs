//! The handles over the picture that move, turn and scale the stack's shapes, and edit the points of its paths.

use egui::{Color32, CursorIcon, Id, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, vec2};
use glam::Vec2;

use super::projection::Projection;
use crate::app::views::context::ViewContext;
use crate::app::views::theme::ACCENT;
use crate::stack::StackEntry;

/// The side of the square in which the pointer takes a handle, in screen points.
const GRAB_POINTS: f32 = 18.0;
const OUTLINE_POINTS: u32 = 64;

#[derive(Default)]
pub(super) struct Handles {
    /// The handle that is being dragged: its height, and its offset from the pointer on the plane at that height.
    grab: Option<(Id, f32, Vec2)>,
    /// What `read_input` wants drawn over the picture.
    pub shapes: Vec<Shape>,
}

/// How a handle is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Main,
    Minor,
    /// It belongs to an entry that is not selected.
    Other,
}

impl Handles {
    /// Lays the handles over the picture, and applies a drag of one to the draft.
    pub fn read_input(&mut self, ui: &Ui, view: &mut ViewContext, projection: &Projection) {
        if !ui.input(|input| input.pointer.primary_down()) {
            self.grab = None;
        }
        let selected = view.stack.selected;
        for (index, entry) in view.draft.stack.iter_mut().enumerate().filter(|(index, _)| Some(*index) != selected) {
            let middle = entry.path().and_then(|path| path.get(path.len() / 2).copied());
            let Some(point) = entry.centre().or(middle).filter(|_| entry.common.enabled) else { continue };
            let help = format!("Edit {}", entry.title());
            let handle = self.handle(ui, projection, ("entry", index), &help, projection.place_of(point), Mark::Other);
            if handle.is_some_and(|(response, _)| response.clicked()) {
                view.stack.selected = Some(index);
            }
        }
        let Some(entry) = selected.and_then(|index| view.draft.stack.get_mut(index)) else { return };
        if entry.has_key("at") {
            self.shape(ui, entry, projection);
        }
        if let Some(path) = entry.path() {
            self.path(ui, entry, path, projection);
        }
    }

    fn shape(&mut self, ui: &Ui, entry: &mut StackEntry, projection: &Projection) {
        let extent = Vec2::from(projection.terrain.grid.extent().map(|side| side as f32));
        let centre = entry.centre().map_or(extent / 2.0, |point| projection.place_of(point));
        let radius = entry.number("radius").map_or(extent.min_element() / 4.0, |radius| radius as f32);
        let half_size = Vec2::new(radius, radius * entry.number("stretch").unwrap_or(1.0) as f32);
        let east = Vec2::from_angle(entry.number("rotation").unwrap_or(0.0).to_radians() as f32);
        let on_outline = |direction: Vec2| centre + east.rotate(direction * half_size);
        let turns = (0..=OUTLINE_POINTS).map(|index| std::f32::consts::TAU * index as f32 / OUTLINE_POINTS as f32);
        self.line(projection, turns.map(|angle| on_outline(Vec2::from_angle(angle))));

        if let Some(place) = self.dragged(ui, projection, "Drag to resize", on_outline(Vec2::X), Mark::Minor) {
            entry.set_number("radius", format!("{:.2e}", place.distance(centre)).parse().unwrap_or(radius.into()));
        }
        if entry.has_key("rotation")
            && let Some(place) = self.dragged(ui, projection, "Drag to turn", on_outline(Vec2::NEG_Y), Mark::Minor)
        {
            let toward = place - centre;
            entry.set_number("rotation", toward.x.atan2(-toward.y).to_degrees().round().into());
        }
        if let Some(place) = self.dragged(ui, projection, "Drag to move", centre, Mark::Main) {
            entry.set_centre(projection.map_point(place));
        }
    }

    fn path(&mut self, ui: &Ui, entry: &mut StackEntry, mut path: Vec<[f64; 2]>, projection: &Projection) {
        if let Some((spline, _)) = entry.spline(&projection.terrain.grid) {
            self.line(projection, spline.points.into_iter());
        }
        let places: Vec<_> = path.iter().map(|point| projection.place_of(*point)).collect();
        for (index, pair) in (1..).zip(places.windows(2)) {
            let middle = pair[0].midpoint(pair[1]);
            let handle = self.handle(ui, projection, ("middle", index), "Click to add a point", middle, Mark::Minor);
            if handle.is_some_and(|(response, _)| response.clicked()) {
                return entry.insert_point(index, projection.map_point(middle));
            }
        }
        for (index, place) in places.iter().enumerate() {
            let help = format!("Point {}: Shift moves them all, and a right click removes it", index + 1);
            match self.handle(ui, projection, ("point", index), &help, *place, Mark::Main) {
                Some((response, _)) if response.secondary_clicked() => return entry.remove_point(index),
                Some((_, Some(moved))) => {
                    let moves_all = ui.input(|input| input.modifiers.shift);
                    for other in (0..path.len()).filter(|other| moves_all || *other == index) {
                        path[other] = projection.map_point(places[other] + moved - *place);
                    }
                    entry.set_path(&path);
                }
                _ => {}
            }
        }
    }

    fn dragged(
        &mut self,
        ui: &Ui,
        projection: &Projection,
        name: &'static str,
        place: Vec2,
        mark: Mark,
    ) -> Option<Vec2> {
        self.handle(ui, projection, (name, 0), name, place, mark)?.1
    }

    /// Adds a handle at a place. Returns its response if it is in the picture, and where it is being dragged to.
    fn handle(
        &mut self,
        ui: &Ui,
        projection: &Projection,
        key: (&'static str, usize),
        help: &str,
        place: Vec2,
        mark: Mark,
    ) -> Option<(Response, Option<Vec2>)> {
        let id = Id::unique(("handle", key));
        let is_grabbed = self.grab.is_some_and(|(grabbed, ..)| grabbed == id);
        let centre = projection.shown(place).filter(|centre| is_grabbed || projection.picture.contains(*centre))?;
        let sense = if mark == Mark::Other { Sense::click() } else { Sense::click_and_drag() };
        let response = ui.interact(Rect::from_center_size(centre, vec2(GRAB_POINTS, GRAB_POINTS)), id, sense);
        ui.accesskit_node_builder(id, |node| node.set_label(help));
        let response = response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help);
        self.mark(centre, mark, response.hovered() || is_grabbed);

        if response.dragged() && !is_grabbed {
            // It slides on a level plane, since the ground under it changes as it moves.
            let height = projection.height(place);
            let pressed =
                ui.input(|input| input.pointer.press_origin()).and_then(|origin| projection.on_plane(origin, height));
            self.grab = pressed.map(|pressed| (id, height, place - pressed));
        }
        let grab = self.grab.filter(|(grabbed, ..)| *grabbed == id).zip(response.interact_pointer_pos());
        let moved =
            grab.and_then(|((_, height, offset), pointer)| Some(projection.on_plane(pointer, height)? + offset));
        Some((response, moved))
    }

    fn mark(&mut self, centre: Pos2, mark: Mark, is_active: bool) {
        let (radius, fill) = match mark {
            Mark::Main => (6.0, ACCENT),
            Mark::Minor => (4.0, ACCENT),
            Mark::Other => (3.5, Color32::from_white_alpha(210)),
        };
        let radius = radius + 1.5 * f32::from(is_active);
        self.shapes.extend([
            Shape::circle_filled(centre, radius + 1.5, Color32::from_black_alpha(200)),
            Shape::circle_filled(centre, radius, fill),
        ]);
    }

    /// Drapes a line over the terrain.
    fn line(&mut self, projection: &Projection, places: impl Iterator<Item = Vec2>) {
        let points: Vec<_> = places.filter_map(|place| projection.shown(place)).collect();
        self.shapes.push(Shape::line(points.clone(), Stroke::new(3.5, Color32::from_black_alpha(110))));
        self.shapes.push(Shape::line(points, Stroke::new(1.5, ACCENT)));
    }
}
