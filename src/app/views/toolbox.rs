//! The panel of brushes.

use egui::{Atom, Button, ComboBox, DragValue, IdSalt, Slider, SliderClamping, Ui, vec2};

use super::context::ViewContext;
use super::icons;
use crate::app::actions::{Action, tool_key};
use crate::app::model::{BrushSettings, TOOLS, Tool};
use crate::scene::Settings;
use crate::settings::{Entry, Slot, Spec, entry_at, leaves};

pub(super) const WIDTH: f32 = 190.0;

pub(super) fn show(ui: &mut Ui, view: &mut ViewContext) {
    let button_size = vec2(WIDTH / 2.0 - 13.0, 22.0);
    ui.spacing_mut().button_padding.x = 3.0;
    ui.add_space(4.0);
    ui.strong("See what changes");
    ui.horizontal(|ui| {
        let rate = Button::new("Rate").selected(view.session.shows_erosion_rate()).min_size(button_size);
        view.button(ui, rate, Action::ToggleErosionRate).on_hover_text("Colour erosion red and deposition blue (R)");
        let compare = Button::new("Compare").selected(view.session.comparison.is_some()).min_size(button_size);
        view.button(ui, compare, Action::ToggleComparison)
            .on_hover_text("Keep the world as it is now, to wipe between it and what follows (B)");
    });
    let ViewContext { session, brush, draft, .. } = view;
    for (group, tools) in TOOLS {
        ui.add_space(4.0);
        ui.strong(group);
        for pair in tools.chunks(2) {
            ui.horizontal(|ui| {
                for (tool, help) in pair {
                    let icon = IdSalt::new("icon");
                    let button = Button::new((Atom::custom(icon, vec2(14.0, 14.0)), format!("{tool:?}")));
                    let shown = button.selected(brush.tool == *tool).min_size(button_size).atom_ui(ui);
                    let color = ui.style().interact_selectable(&shown.response, brush.tool == *tool).text_color();
                    shown
                        .rect(icon)
                        .into_iter()
                        .for_each(|rect| icons::paint(ui.painter(), icons::of_tool(*tool), rect, color));
                    let key = tool_key(*tool).map_or(String::new(), |key| format!(" ({})", key.name()));
                    let response = shown.response.on_hover_text(format!("{help}{key}"));
                    if response.clicked() {
                        brush.choose(*tool);
                    }
                }
            });
        }
    }
    ui.separator();
    ui.label(brush.tool.help());
    ui.spacing_mut().slider_width = 76.0;
    if brush.tool == Tool::Paint {
        field(ui, brush, draft);
    } else if brush.tool == Tool::Spring {
        slider(ui, "Flow", Slider::new(&mut brush.flow, 1e-3..=1e4).logarithmic(true).suffix(" m³/s"));
    } else if brush.tool == Tool::Levee {
        slider(ui, "Height", Slider::new(&mut brush.levee_height, 0.1..=30.0).logarithmic(true).suffix(" m"));
    } else if brush.tool == Tool::Culvert {
        slider(ui, "Diameter", Slider::new(&mut brush.diameter, 0.2..=5.0).logarithmic(true).suffix(" m"));
    } else if brush.tool == Tool::Flatten {
        ui.horizontal(|ui| {
            let mut is_typed = brush.level.is_some();
            let toggle = ui.checkbox(&mut is_typed, "To a height");
            let mut level = brush.level.unwrap_or_else(|| session.world.terrain().height_range[0].max(0.0).round());
            ui.add_enabled(is_typed, DragValue::new(&mut level).range(-1e5..=1e5).suffix(" m")).labelled_by(toggle.id);
            brush.level = is_typed.then_some(level);
        });
    }
    if brush.tool.has_cursor_ring() {
        let [least, most] = BrushSettings::radii(session.world.grid());
        slider(ui, "Radius", Slider::new(&mut brush.radius, least..=most).logarithmic(true).suffix(" m"));
        slider(ui, "Strength", Slider::new(&mut brush.strength, 0.01..=1.0));
        slider(ui, "Falloff", Slider::new(&mut brush.falloff, 0.0..=1.0).fixed_decimals(2));
    }
}

/// Adds a slider under its label.
fn slider(ui: &mut Ui, name: &str, slider: Slider) {
    let label = ui.label(name);
    ui.add(slider).labelled_by(label.id);
}

/// The Paint tool's controls: which field it paints, and with what value.
fn field(ui: &mut Ui, brush: &mut BrushSettings, draft: &Settings) {
    let label = ui.label("Field");
    let list = ComboBox::from_id_salt("field")
        .width(WIDTH - 20.0)
        .truncate()
        .height(420.0)
        .selected_text(title(&brush.field, draft));
    let list = list.show_ui(ui, |ui| {
        for (key, spec) in fields(draft) {
            if ui.selectable_label(brush.field == key, title(&key, draft)).on_hover_text(spec.plain_help()).clicked() {
                brush.field = key;
                let [_, highest] = spec.slider.unwrap_or(spec.limits);
                brush.value = highest;
            }
        }
    });
    list.response.labelled_by(label.id);
    let Some(spec) = entry_at(&mut draft.clone(), &brush.field).map(painted_spec) else { return };
    // A logarithmic range stops short of zero and could not clear a field, so it is extended to the lower limit.
    let [low, high] = spec.slider.unwrap_or(spec.limits);
    let value = Slider::new(&mut brush.value, if spec.logarithmic { spec.limits[0] } else { low }..=high);
    slider(ui, "Value", value.clamping(SliderClamping::Never).suffix(format!(" {}", spec.unit)));
    brush.value = brush.value.clamp(spec.limits[0], spec.limits[1]);
    // The first value is an intensity, which as a factor on a storm would be a deluge.
    if spec.unit == "×" && brush.value > 10.0 * high {
        brush.value = high;
    }
    ui.checkbox(&mut brush.shows_field, "Show the field");
}

/// The declaration of the values that are painted into a setting.
fn painted_spec(Entry { spec, slot }: Entry) -> Spec {
    if let Slot::Field(field) = slot { field.pattern_spec(spec) } else { spec }
}

/// The dotted key and the declaration of every setting that takes a raster. Of a stack's entry, that is its mask.
pub(super) fn fields(draft: &Settings) -> Vec<(String, Spec)> {
    let mut all = draft.clone();
    let found = leaves(&mut all).into_iter().filter(|(_, entry)| matches!(entry.slot, Slot::Field(_)));
    let found = found.map(|(key, entry)| (key, painted_spec(entry)));
    found.filter(|(key, spec)| !key.starts_with("stack.") || spec.name == "mask").collect()
}

/// A field's key in words, such as "Water: rain".
pub(super) fn title(key: &str, draft: &Settings) -> String {
    let entry =
        key.strip_prefix("stack.").and_then(|rest| draft.stack.get(rest.split_once('.')?.0.parse::<usize>().ok()?));
    if let Some(entry) = entry {
        return format!("Stack: mask of {}", entry.title());
    }
    let (table, rest) = key.split_once('.').unwrap_or_default();
    let named = named_key(key, draft);
    let words = if named == key { rest.replace(['.', '_'], " ") } else { named };
    let mut letters = table.chars();
    format!("{}{}: {words}", letters.next().unwrap_or(' ').to_uppercase(), letters.as_str())
}

/// A key, with a species' or a mask's name in place of its index.
pub(super) fn named_key(key: &str, draft: &Settings) -> String {
    let named = key.strip_prefix("ecosystem.species.").and_then(|rest| {
        let (index, rest) = rest.split_once('.')?;
        let species = draft.ecosystem.clone().unwrap_or_default().species.into_iter().nth(index.parse().ok()?)?;
        Some(format!("{rest} of {}", species.name))
    });
    let mask = key.strip_prefix("surface.masks.").and_then(|rest| {
        let mask = draft.surface.as_ref()?.masks.get(rest.split_once('.')?.0.parse::<usize>().ok()?)?;
        Some(mask.name.clone())
    });
    named.or(mask).unwrap_or_else(|| key.to_owned())
}
