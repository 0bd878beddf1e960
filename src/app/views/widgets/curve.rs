//! A curve whose points can be dragged.

use egui::emath::RectTransform;
use egui::{Align2, FontId, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::settings::{Curve, Spec, interpolate};

const GROWTH_SIZE: Vec2 = vec2(200.0, 56.0);
const HANDLE_RADIUS: f32 = 4.0;

/// Shows the editor of a curve over a plant's growth.
pub(super) fn of_growth(ui: &mut Ui, curve: &mut Curve, spec: &Spec) -> Response {
    let response = show(ui, &mut curve.points, spec, (GROWTH_SIZE, 1.0), <[_]>::to_vec);
    response.on_hover_text("From root to twig. Drag a point, click to add one, or right-click to remove it")
}

/// Shows an editor of this `size` for points whose x runs from 0 to `end`. Dragging moves a point, a click adds one,
/// and a right click removes it. `outline` gives the line that the points stand for.
pub(super) fn show(
    ui: &mut Ui,
    points: &mut Vec<[f64; 2]>,
    spec: &Spec,
    (size, end): (Vec2, f64),
    outline: impl Fn(&[[f64; 2]]) -> Vec<[f64; 2]>,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "curve"));
    let [least, most] = spec.limits.map(|limit| limit as f32);
    // The scale fits the curve, and holds still during a drag.
    let fitted = points.iter().map(|point| 1.4 * point[1].abs() as f32).fold(0.05 * most, f32::max).min(most);
    // During a drag, this is the index of the dragged point and the top of the scale.
    let held: Option<(usize, f32)> = ui.data(|data| data.get_temp(response.id)).filter(|_| response.dragged());
    let top = held.map_or(fitted, |(_, top)| top);
    let to_screen = RectTransform::from_to(
        Rect::from_min_max(pos2(0.0, top), pos2(end as f32, least.max(-top))),
        rect.shrink(HANDLE_RADIUS),
    );
    let place = |point: &[f64; 2]| to_screen * pos2(point[0] as f32, point[1] as f32);
    let nearest = |points: &[[f64; 2]], pointer: Pos2| {
        let distances = points.iter().map(|point| place(point).distance(pointer)).enumerate();
        distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|(_, distance)| *distance < 3.0 * HANDLE_RADIUS)
            .map(|(index, _)| index)
    };

    if let Some(pointer) = response.interact_pointer_pos() {
        let at = to_screen.inverse() * pointer;
        let round = |value: f32| (f64::from(value) * 1e3).round() / 1e3;
        let [x, value] = [round(at.x).clamp(0.0, end), round(at.y).clamp(spec.limits[0], spec.limits[1])];
        let pressed = nearest(points, ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        let mut index = held.map(|(index, _)| index).filter(|_| !response.drag_started()).or(pressed);
        if index.is_none() && (response.clicked() || response.drag_started()) && points.len() < Curve::MAX_POINTS {
            let place = *index.insert(points.partition_point(|point| point[0] < x));
            points.insert(place, [x, value]);
        }
        match index.filter(|index| *index < points.len()) {
            Some(index) if response.secondary_clicked() && points.len() > 1 => drop(points.remove(index)),
            Some(index) if response.dragged() => {
                let before = index.checked_sub(1).map_or(0.0, |before| points[before][0]);
                points[index] = [x.clamp(before, points.get(index + 1).map_or(end, |after| after[0])), value];
                ui.data_mut(|data| data.insert_temp(response.id, (index, top)));
            }
            _ => {}
        }
    }

    let painter = ui.painter_at(rect);
    let visuals = ui.visuals();
    painter.rect_filled(rect, 2.0, visuals.extreme_bg_color);
    painter.hline(rect.x_range(), place(&[0.0; 2]).y, visuals.widgets.noninteractive.bg_stroke);
    painter.text(
        rect.right_top(),
        Align2::RIGHT_TOP,
        format!("{top:.2} {} ", spec.unit),
        FontId::proportional(9.0),
        visuals.weak_text_color(),
    );
    let outline = outline(points);
    let ends = [0.0, end].map(|x| [x, interpolate(&outline, x)]);
    let line = ends[..1].iter().chain(&outline).chain(&ends[1..]).map(place).collect();
    painter.add(Shape::line(line, Stroke::new(1.5, visuals.selection.stroke.color)));
    for point in points.iter() {
        painter.circle_filled(place(point), HANDLE_RADIUS, visuals.strong_text_color());
    }
    response
}
