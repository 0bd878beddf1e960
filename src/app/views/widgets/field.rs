//! The widgets of fields and of series, which can each take several forms.

use egui::{DragValue, Response, Ui};

use super::{Place, committed_text, expression, fold, number, row, rows, storm, title};
use crate::fields::check_field_expression;
use crate::settings::{Classes, Field, FileName, Series, Spec, Table};

/// A field's row, and under it its expression, its lookup or its storm.
pub(super) fn entry(ui: &mut Ui, field: &mut Field, spec: &Spec, place: &Place) {
    if spec.is_storm && field.varies_with_time() {
        storm::show(ui, field, spec, place);
        let pattern_spec = Spec {
            name: "pattern",
            doc: "A factor on the storm at each cell.",
            is_storm: false,
            ..field.pattern_spec(*spec)
        };
        let mut pattern = field.pattern();
        if field.varies_with_time() {
            ui.push_id("pattern", |ui| entry(ui, &mut pattern, &pattern_spec, place));
            *field = field.with_pattern(pattern);
        }
        return;
    }
    let mut title = None;
    row(ui, spec, |ui, label| {
        control(ui, field, spec, place).labelled_by(title.insert(label.clone()).id).on_hover_text(spec.plain_help());
    });
    if let Some((text, label)) = field.expression.as_mut().zip(title) {
        // A field whose box is emptied keeps its last expression.
        let mut edited = Some(text.clone());
        expression::show(ui, &mut edited, check_field_expression, &label, place);
        edited.into_iter().for_each(|edited| *text = edited);
    }
    if field.file.is_some() {
        let is_vector = field.is_vector();
        reading(ui, &mut field.lookup, place, |spec| is_vector || !["property", "value"].contains(&spec.name));
    }
}

/// A fold with the `wanted` keys that say how to read a file.
pub(super) fn reading(ui: &mut Ui, keys: &mut dyn Table, place: &Place, wanted: impl Fn(&Spec) -> bool) {
    let spec = Spec::new("read", "How to read the file, where it does not say so itself.");
    fold(ui, &spec, title(&spec), |ui| rows(ui, keys, None, place, |spec| spec.name != "file" && wanted(spec)));
}

/// The control for a value in every cell: a number, or a file's path and its scale, with buttons to switch to either,
/// to an expression or to a storm.
pub(super) fn control(ui: &mut Ui, field: &mut Field, spec: &Spec, place: &Place) -> Response {
    if let Some(over_time) = &mut field.series {
        let response = series(ui, over_time, spec, place);
        if let Series::Constant(_) = over_time {
            field.series = None;
        }
        return response;
    }
    let response = match &mut field.file {
        None if field.expression.is_some() => ui.weak("an expression"),
        None => number(ui, &mut field.scale, spec, place),
        Some(file) => {
            let path = committed_text(ui, &mut file.0);
            ui.add(DragValue::new(&mut field.scale).range(0.0..=1e9).speed(0.01).prefix("× "))
                .on_hover_text("Multiplies the raster");
            path
        }
    };
    ui.spacing_mut().button_padding.x = 3.0;
    ui.spacing_mut().item_spacing.x = 1.0;
    let lowest = spec.slider.map_or(0.0, |[low, _]| low);
    if ui.selectable_label(field.file.is_some(), "…").on_hover_text("Take this from a raster or from GeoJSON").clicked()
    {
        *field = match field.file {
            None => Field::raster(FileName::default(), 1.0),
            Some(_) => Field::uniform(lowest),
        };
    }
    if ui.selectable_label(field.expression.is_some(), "=").on_hover_text("Work this out from an expression").clicked()
    {
        *field = match &field.expression {
            None => Field::expression(if field.varies() { lowest } else { field.scale }.to_string()),
            Some(text) => Field::uniform(text.trim().parse().unwrap_or(lowest).max(spec.limits[0]).min(spec.limits[1])),
        };
    }
    if spec.is_storm
        && ui.selectable_label(false, "~").on_hover_text("Make this a storm, which changes with time").clicked()
    {
        *field = storm::starting_curve();
    }
    response
}

/// The control for a value of each class: a row for each, or a CSV file's path, with a button to switch.
pub(super) fn classes(ui: &mut Ui, classes: &mut Classes) -> Response {
    let response = match classes {
        Classes::File(file) => committed_text(ui, &mut file.0),
        Classes::Listed(listed) => ui.vertical(|ui| class_rows(ui, listed)).response,
    };
    let is_file = matches!(classes, Classes::File(_));
    if ui.selectable_label(is_file, "…").on_hover_text("Take the classes from a CSV").clicked() {
        *classes = if is_file { Classes::default() } else { Classes::File(FileName::default()) };
    }
    response
}

fn class_rows(ui: &mut Ui, listed: &mut Vec<(String, f64)>) {
    listed.retain_mut(|(class, value)| {
        let row = ui.horizontal(|ui| {
            ui.add(egui::TextEdit::singleline(class).desired_width(44.0));
            ui.add(DragValue::new(value).range(-1e9..=1e9).speed(0.002).update_while_editing(false));
            ui.small_button("×").on_hover_text("Remove").clicked()
        });
        !row.inner
    });
    if ui.button("+").on_hover_text("Add a class").clicked() {
        listed.push(((listed.len() + 1).to_string(), listed.last().map_or(0.0, |(_, value)| *value)));
    }
}

/// The control for a value over time: a constant, a CSV file's path or a list of points, with a button to switch.
pub(super) fn series(ui: &mut Ui, series: &mut Series, spec: &Spec, place: &Place) -> Response {
    let response = match series {
        Series::Constant(value) => number(ui, value, spec, place),
        Series::File(table) => committed_text(ui, &mut table.file.0),
        Series::Points(points) => ui.vertical(|ui| self::points(ui, points, spec, place)).response,
    };
    let is_constant = matches!(series, Series::Constant(_));
    if ui.selectable_label(!is_constant, "…").on_hover_text("Let this change with time, from a CSV").clicked() {
        *series = if is_constant { Series::File(Box::default()) } else { Series::Constant(0.0) };
    }
    response
}

/// The first few points of a series, to edit. A long record belongs in a CSV file.
fn points(ui: &mut Ui, points: &mut Vec<[f64; 2]>, spec: &Spec, place: &Place) {
    for index in 0..points.len().min(32) {
        // A point's time must stay between its neighbours' times.
        let earliest = index.checked_sub(1).map_or(-1e9, |before| points[before][0]);
        let latest = points.get(index + 1).map_or(1e9, |after| after[0]);
        let [time, value] = &mut points[index];
        ui.horizontal(|ui| {
            number(ui, time, &Spec::new("", "").unit(spec.abscissa).limits(earliest, latest), place);
            number(ui, value, &Spec { slider: None, ..*spec }, place);
        });
    }
    ui.horizontal(|ui| {
        if let Some(&[x, value]) = points.last().filter(|_| ui.button("+").on_hover_text("Add a point").clicked()) {
            points.push([x + 1.0, value]);
        }
        if points.len() > 1 && ui.button("−").on_hover_text("Remove the last point").clicked() {
            points.pop();
        }
    });
}
