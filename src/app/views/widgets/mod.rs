//! A widget for each kind of setting, made from its declaration.

mod curve;
mod expression;
mod field;
mod storm;

use egui::{
    Align, CollapsingHeader, ComboBox, DragValue, Layout, Response, RichText, Slider, SliderClamping, TextEdit, Ui,
};

use crate::settings::{Choice, Entry, FileName, Files, List, Optional, Series, Slot, Spec, Table, applies};

/// The screen points from the panel's left edge to the values, so that they line up however deeply their table is
/// nested.
const VALUE_COLUMN: f32 = 156.0;

/// What the widgets need to know of the map, in map coordinates.
#[derive(Clone, Default)]
pub(in crate::app::views) struct Place {
    /// Where a new point goes.
    pub centre: [f64; 2],
    /// How far a drag of one screen point moves it.
    pub step: f64,
    /// The footprints of the terrain stack that an expression may read.
    pub footprints: Vec<String>,
}

/// The table of a whole system. An absent one shows its defaults switched off, and is added to the scene when it is
/// switched on.
pub(in crate::app::views) fn system(ui: &mut Ui, spec: &Spec, system: &mut dyn Optional, place: &Place) {
    let was_absent = system.present().is_none();
    let Slot::Table(table) = system.get_or_default() else { return };
    if was_absent {
        enabled(table).into_iter().for_each(|on| *on = false);
    }
    let is_on = table.is_enabled();
    let title = RichText::new(if is_on { title(spec) } else { format!("{} (off)", title(spec)) }).strong();
    let header = CollapsingHeader::new(title)
        .id_salt(spec.name)
        .default_open(["water", "ecosystem"].contains(&spec.name) || (spec.name == "planet" && is_on));
    let shown = header.show(ui, |ui| {
        rows(ui, table, None, place, |spec| spec.name == "enabled");
        // The terrain `types` and a planet's colour `ramp` have editors of their own.
        ui.add_enabled_ui(is_on, |ui| {
            rows(ui, table, None, place, |spec| !["enabled", "types", "ramp"].contains(&spec.name))
        });
    });
    shown.header_response.on_hover_text(spec.plain_help());
    if was_absent && !table.is_enabled() {
        system.clear();
    }
}

/// The `enabled` entry of a table, if it has one.
fn enabled(table: &mut dyn Table) -> Option<&mut bool> {
    table.entries().into_iter().find_map(|entry| match entry.slot {
        Slot::Toggle(on) if entry.spec.name == "enabled" => Some(on),
        _ => None,
    })
}

/// One setting, with its label and tooltip.
pub(in crate::app::views) fn entry(ui: &mut Ui, Entry { spec, slot }: Entry, place: &Place) {
    ui.push_id(spec.name, |ui| match slot {
        Slot::Table(inner) => fold(ui, &spec, title(&spec), |ui| table(ui, inner, &spec, place)),
        Slot::List(items) => {
            let heading = format!("{} ({})", title(&spec), items.items().len());
            fold(ui, &spec, heading, |ui| list(ui, items, &spec, place));
        }
        Slot::Optional(optional) => self::optional(ui, optional, &spec, place),
        Slot::Choice(choice) => self::choice(ui, choice, &spec, place),
        Slot::Series(series) => {
            row(ui, &spec, |ui, label| value(ui, Slot::Series(series), &spec, label, place));
            if let Series::File(file) = series {
                field::reading(ui, &mut **file, place, |_| true);
            }
        }
        Slot::Field(field) => field::entry(ui, field, &spec, place),
        slot => row(ui, &spec, |ui, label| value(ui, slot, &spec, label, place)),
    });
}

/// A setting on the toolbar.
pub(in crate::app::views) fn inline(ui: &mut Ui, Entry { spec, slot }: Entry) {
    let label = ui.label(title(&spec)).on_hover_text(spec.plain_help());
    value(ui, slot, &spec, &label, &Place::default());
}

/// A setting's label: its name in words, with a star if it shapes the starting world.
pub(in crate::app::views) fn title(spec: &Spec) -> String {
    let words = match spec.name {
        "dla" => "growth (DLA)".into(),
        "read" => "how to read the file".into(),
        name => name.replace('_', " "),
    };
    format!("{}{}{}", words[..1].to_uppercase(), &words[1..], if spec.at_start { " *" } else { "" })
}

/// A collapsible section for a nested table or list.
fn fold(ui: &mut Ui, spec: &Spec, heading: String, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(heading).strong())
        .id_salt(spec.name)
        .show(ui, body)
        .header_response
        .on_hover_text(spec.plain_help());
}

/// A row with a setting's label and tooltip. `body` adds its control, and gets the label to associate it with.
pub(in crate::app::views) fn row(ui: &mut Ui, spec: &Spec, body: impl FnOnce(&mut Ui, &Response)) {
    ui.horizontal(|ui| {
        let size = egui::vec2(
            VALUE_COLUMN - (ui.cursor().left() - ui.clip_rect().left()).max(0.0),
            ui.spacing().interact_size.y,
        );
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(size.x);
            ui.label(title(spec)).on_hover_text(spec.plain_help())
        });
        body(ui, &label.inner);
    });
}

/// Shows every entry of a nested table. `outer` is the declaration of the table itself.
fn table(ui: &mut Ui, table: &mut dyn Table, outer: &Spec, place: &Place) {
    rows(ui, table, Some(outer), place, |_| true);
}

/// Like `all_rows`, without the settings that have no effect under the table's present values.
pub(in crate::app::views) fn rows(
    ui: &mut Ui,
    table: &mut dyn Table,
    outer: Option<&Spec>,
    place: &Place,
    wanted: impl Fn(&Spec) -> bool,
) {
    let specs: Vec<_> = table.entries().iter().map(|entry| entry.spec).collect();
    let idle: Vec<_> = specs.iter().filter(|spec| !applies(table, spec)).map(|spec| spec.name).collect();
    all_rows(ui, table, outer, place, |spec| wanted(spec) && !idle.contains(&spec.name));
}

/// The entries of a table that are `wanted`, each with a button that restores its default. Numbers with no slider of
/// their own take the slider and the unit of the `outer` setting, as the ends of a range do.
pub(in crate::app::views) fn all_rows(
    ui: &mut Ui,
    table: &mut dyn Table,
    outer: Option<&Spec>,
    place: &Place,
    wanted: impl Fn(&Spec) -> bool,
) {
    // Gives, for each entry, whether it is an optional setting that is set.
    let present = |table: &mut dyn Table| -> Vec<bool> {
        table
            .entries()
            .into_iter()
            .map(|entry| if let Slot::Optional(optional) = entry.slot { optional.present().is_some() } else { false })
            .collect()
    };
    let before = present(table);
    let are_default = table.are_default();
    let mut undone = None;
    for (Entry { mut spec, slot }, is_default) in
        table.entries().into_iter().zip(are_default).filter(|(entry, _)| wanted(&entry.spec))
    {
        if let (None, Some(&Spec { slider: Some([low, high]), unit, .. })) = (spec.slider, outer) {
            spec = spec.unit(unit).slider(low.max(spec.limits[0]), high);
        }
        let is_changed =
            !(is_default || spec.required || spec.name == "enabled" || matches!(slot, Slot::Table(_) | Slot::List(_)));
        ui.horizontal_top(|ui| {
            let button = ui.add_visible(is_changed, egui::Button::new(RichText::new("↺").monospace()).frame(false));
            if button.on_hover_text("Go back to the default").clicked() {
                undone = Some(spec.name);
            }
            ui.vertical(|ui| entry(ui, Entry { spec, slot }, place));
        });
    }
    undone.into_iter().for_each(|name| table.reset_entry(name));
    // Setting an optional entry unsets the one that cannot be set together with it.
    let switched_on = present(table).into_iter().zip(before).position(|(now, before)| now && !before);
    if let Some(excluded) = switched_on.and_then(|index| table.entries()[index].spec.excludes) {
        crate::settings::clear_entry(table, excluded);
    }
}

/// The items of a list, each with a button to remove it, and a button to add one.
fn list(ui: &mut Ui, list: &mut dyn List, spec: &Spec, place: &Place) {
    let mut removed = None;
    for (index, item) in list.items().into_iter().enumerate() {
        let Slot::Table(item) = item else {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    let label = ui.label(format!("{}", index + 1));
                    match item {
                        Slot::Pair(both) => both.into_iter().for_each(|slot| value(ui, slot, spec, &label, place)),
                        item => value(ui, item, spec, &label, place),
                    }
                    removed = removed.or(ui.small_button("×").on_hover_text("Remove").clicked().then_some(index));
                })
            });
            continue;
        };
        // An item is titled by its first text entry, which is its name.
        let name = item
            .entries()
            .into_iter()
            .find_map(|entry| if let Slot::Text(name) = entry.slot { Some(name.clone()) } else { None });
        CollapsingHeader::new(name.unwrap_or_else(|| format!("Number {}", index + 1))).id_salt(index).show(ui, |ui| {
            table(ui, item, spec, place);
            if ui.button("Remove").clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        list.remove(index);
    }
    let count = list.items().len();
    if ui.add_enabled(count < spec.max_items, egui::Button::new("Add")).clicked()
        && let Slot::Table(item) = list.push_default()
    {
        for entry in item.entries() {
            match entry.slot {
                // A name that expressions read is one word.
                Slot::Text(name) if name.ends_with('_') => *name = format!("{name}{}", count + 1),
                Slot::Text(name) => *name = format!("{name} {}", count + 1),
                slot @ Slot::Pair(_) => suggest(slot, &entry.spec, place),
                _ => {}
            }
        }
    }
}

/// Gives a setting that has just been switched on or added a valid first value.
fn suggest(slot: Slot, spec: &Spec, place: &Place) {
    let values = if spec.is_point { &place.centre } else { spec.suggestion };
    let slots = match slot {
        Slot::Pair(slots) => Vec::from(*slots),
        slot => vec![slot],
    };
    // With nothing suggested, the high end of a range, whose key is `to`, starts at the top of its slider.
    let top = spec.slider.filter(|_| spec.name == "to").map(|[_, high]| high);
    for (slot, value) in slots.into_iter().zip(values.iter().copied().chain(top)) {
        match slot {
            Slot::Number(number) => *number = value,
            Slot::Whole(whole) => *whole = value as u32,
            // With no file, a field's scale is its uniform value.
            Slot::Field(field) => field.scale = value,
            _ => {}
        }
    }
}

/// A setting that may be absent, with a checkbox that sets and unsets it. An expression gets a text box instead.
fn optional(ui: &mut Ui, optional: &mut dyn Optional, spec: &Spec, place: &Place) {
    if let Some(check) = spec.check {
        let label = ui.label(title(spec)).on_hover_text(spec.plain_help());
        return expression::show(ui, optional, check, &label, place);
    }
    let mut is_set = optional.present().is_some();
    row(ui, spec, |ui, label| {
        if ui.checkbox(&mut is_set, "").labelled_by(label.id).on_hover_text(spec.plain_help()).changed() {
            if is_set { suggest(optional.get_or_default(), spec, place) } else { optional.clear() }
        }
        match optional.present() {
            Some(Slot::Table(_)) | None => {}
            Some(slot) => value(ui, slot, spec, label, place),
        }
    });
    match optional.present() {
        Some(Slot::Table(inner)) => drop(ui.indent("inner", |ui| table(ui, inner, spec, place))),
        Some(Slot::Series(Series::File(file))) => field::reading(ui, &mut **file, place, |_| true),
        Some(Slot::Choice(choice)) => choice.payload().into_iter().for_each(|payload| entry(ui, payload, place)),
        _ => {}
    }
}

/// A drop-down list, and under it the value that the chosen option carries, if it has one.
fn choice(ui: &mut Ui, choice: &mut dyn Choice, spec: &Spec, place: &Place) {
    row(ui, spec, |ui, label| value(ui, Slot::Choice(choice), spec, label, place));
    if let Some(payload) = choice.payload() {
        ui.indent("payload", |ui| entry(ui, payload, place));
    }
    if let Some(options) = choice.options() {
        ui.indent("options", |ui| rows(ui, options, None, place, |_| true));
    }
}

/// The control for one value, which follows its label in a row.
fn value(ui: &mut Ui, slot: Slot, spec: &Spec, label: &Response, place: &Place) {
    let response = match slot {
        Slot::Toggle(on) => ui.checkbox(on, ""),
        Slot::Number(value) => number(ui, value, spec, place),
        Slot::Whole(value) => number(ui, value, spec, place),
        Slot::Text(text) => committed_text(ui, text),
        Slot::File(file) => committed_text(ui, &mut file.0),
        Slot::Files(files) => ui.vertical(|ui| self::files(ui, files, spec)).inner,
        Slot::Color(color) => ui.color_edit_button_srgb(&mut color.0),
        Slot::Field(field) => field::control(ui, field, spec, place),
        Slot::Series(series) => field::series(ui, series, spec, place),
        Slot::Classes(classes) => field::classes(ui, classes),
        Slot::Pair(slots) => {
            let both = |ui: &mut Ui| slots.into_iter().for_each(|slot| value(ui, slot, spec, label, place));
            return drop(ui.vertical(both));
        }
        Slot::Choice(choice) => {
            let names = choice.names();
            let mut chosen = choice.chosen();
            let response =
                ComboBox::from_id_salt("choice").show_index(ui, &mut chosen, names.len(), |index| names[index]);
            if chosen != choice.chosen() {
                choice.choose(chosen);
            }
            response
        }
        Slot::Curve(curve) => curve::of_growth(ui, curve, spec),
        Slot::Optional(_) | Slot::List(_) | Slot::Table(_) => return,
    };
    response.labelled_by(label.id).on_hover_text(spec.plain_help());
}

/// A slider over a number's useful range, into which any value within its limits can be typed.
fn number<T: egui::emath::Numeric>(ui: &mut Ui, value: &mut T, spec: &Spec, place: &Place) -> Response {
    let suffix =
        if spec.unit.is_empty() || spec.unit == "°" { spec.unit.to_owned() } else { format!(" {}", spec.unit) };
    let mut edited = *value;
    let response = match spec.slider.map(|ends| ends.map(T::from_f64)) {
        Some([low, high]) => ui.add(
            Slider::new(&mut edited, low..=high)
                .logarithmic(spec.logarithmic)
                .clamping(SliderClamping::Never)
                .update_while_editing(false)
                .suffix(suffix),
        ),
        None => ui.add(
            DragValue::new(&mut edited)
                .update_while_editing(false)
                .speed(if spec.is_point { place.step } else { 1.0 })
                .suffix(suffix),
        ),
    };
    if response.changed() && edited.to_f64().is_finite() {
        *value = T::from_f64(edited.to_f64().clamp(spec.limits[0], spec.limits[1]));
    }
    response
}

/// A text box for each tile of a mosaic, with buttons to add and remove tiles. Returns the first box.
fn files(ui: &mut Ui, Files(files): &mut Files, spec: &Spec) -> Response {
    let first = ui.horizontal(|ui| {
        let path = committed_text(ui, &mut files[0].0);
        let add = ui.add_enabled(files.len() < spec.max_items, egui::Button::new("+"));
        files.extend(add.on_hover_text("Add a tile, to make a mosaic").clicked().then(FileName::default));
        path
    });
    let mut removed = None;
    for (index, file) in files.iter_mut().enumerate().skip(1) {
        ui.horizontal(|ui| {
            committed_text(ui, &mut file.0);
            if ui.button("−").on_hover_text("Remove this tile").clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        files.remove(index);
    }
    first.inner
}

/// A text box whose value changes only when it loses focus, so that a half-typed path is never opened.
pub(in crate::app::views) fn committed_text(ui: &mut Ui, text: &mut String) -> Response {
    let id = ui.next_auto_id().with("typing");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.clone());
    let edit = if text.contains('\n') { TextEdit::multiline(&mut typed) } else { TextEdit::singleline(&mut typed) };
    let response = ui.add(edit.desired_width(130.0));
    if response.lost_focus() {
        *text = typed;
    } else if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    }
    response
}

/// The colour of a plot's line by its index. Steps of the golden angle keep any number of hues apart.
pub(in crate::app::views) fn series_color(index: usize) -> egui::Color32 {
    egui::ecolor::Hsva::new((0.3 + 0.382 * index as f32).fract(), 0.75, 0.8, 1.0).into()
}
