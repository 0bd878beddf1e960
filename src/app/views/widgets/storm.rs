//! The editor of rain that changes with time.

use egui::{ComboBox, DragValue, Ui, vec2};

use super::{Place, committed_text, curve, entry, field, row, rows};
use crate::series::{intensities, storm_depth};
use crate::settings::{Entry, Field, Radar, Series, Setting, Spec};

const FORMS: [&str; 4] = ["steady", "curve", "CSV file", "radar frames"];
/// The steady rain in mm/h that a storm gives way to.
const STEADY_RAIN: f64 = 0.0;

/// An hour's storm that peaks early.
pub(super) fn starting_curve() -> Field {
    let points = vec![[0.0, 0.0], [900.0, 20.0], [1500.0, 80.0], [2100.0, 20.0], [3600.0, 0.0]];
    Field { series: Some(Series::Points(points)), ..Field::uniform(1.0) }
}

/// Shows the choice of the storm's form, and the controls of that form.
pub(super) fn show(ui: &mut Ui, rain: &mut Field, spec: &Spec, place: &Place) {
    let before = match &rain.series {
        Some(Series::File(_)) => 2,
        Some(_) => 1,
        None => 3,
    };
    let mut form = before;
    row(ui, spec, |ui, label| {
        ComboBox::from_id_salt("form")
            .show_index(ui, &mut form, FORMS.len(), |index| FORMS[index])
            .labelled_by(label.id);
    });
    match form {
        _ if form == before => {}
        0 => return *rain = Field::uniform(STEADY_RAIN),
        1 => *rain = starting_curve().with_pattern(rain.pattern()),
        2 => *rain = Field { series: Some(Series::default()), ..rain.pattern() },
        _ => *rain = Field { radar: Some(Radar::default()), ..rain.pattern() },
    }
    let shape = rain.shape;
    match (&mut rain.series, &mut rain.radar) {
        (_, Some(radar)) => return rows(ui, radar, None, place, |_| true),
        (Some(Series::File(keys)), _) => {
            row(ui, &Spec::new("file", "A CSV file of intensities or depths."), |ui, label| {
                committed_text(ui, &mut keys.file.0).labelled_by(label.id);
            });
            field::reading(ui, &mut **keys, place, |_| true);
        }
        (Some(Series::Points(points)), _) => {
            hyetograph(ui, points, spec, |points| intensities(points, shape).unwrap_or_else(|_| points.to_vec()));
        }
        _ => {}
    }
    let help = "How the rain runs between rows: in straight lines, in blocks that start or end at each, or as a running total.";
    entry(ui, Entry { spec: Spec::new("shape", help), slot: rain.shape.slot() }, place);
}

/// The curve, with the storm's duration and its depth. A change of the duration stretches it.
fn hyetograph(ui: &mut Ui, points: &mut Vec<[f64; 2]>, spec: &Spec, outline: impl Fn(&[[f64; 2]]) -> Vec<[f64; 2]>) {
    let end = outline(points).last().map_or(0.0, |[time, _]| *time).max(1.0);
    // The axis holds still while a point is dragged.
    let id = ui.scope_id().with("axis");
    let is_pressed = ui.input(|input| input.pointer.any_down());
    let axis = ui.data(|data| data.get_temp(id)).filter(|_| is_pressed).unwrap_or(1.1 * end);
    ui.data_mut(|data| data.insert_temp(id, axis));
    let highest = points.iter().map(|[_, rate]| 1.5 * rate).fold(200.0, f64::max).min(spec.limits[1]);
    let size = vec2(ui.available_width().clamp(160.0, 290.0), 90.0);
    curve::show(ui, points, &spec.limits(0.0, highest), (size, axis), &outline)
        .on_hover_text("The rain over time. Drag a point, click to add one, or right-click to remove it");

    let depth = storm_depth(&outline(points));
    row(ui, &Spec::new("duration", "Stretches the storm over a longer or a shorter time."), |ui, label| {
        let mut minutes = end / 60.0;
        let drag =
            DragValue::new(&mut minutes).range(0.01..=1e6).max_decimals(1).suffix(" min").update_while_editing(false);
        if ui.add(drag).labelled_by(label.id).changed() {
            points.iter_mut().for_each(|[time, _]| *time *= 60.0 * minutes / end);
        }
        ui.weak(format!("{depth:.1} mm in all"));
    });
}
