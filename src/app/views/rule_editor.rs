//! The rule editor: the climate, and the terrain types from the highest priority down.

use egui::collapsing_header::CollapsingState;
use egui::{Button, ComboBox, RichText, Slider, Ui};

use super::context::ViewContext;
use super::widgets::{self, Place};
use crate::app::actions::Action;
use crate::scene::{FloodMap, PictureSettings, Settings};
use crate::settings::{Choice, Entry, Slot, Spec, Table};
use crate::surface::{Climate, INPUTS, MAX_TYPES, Material, TerrainType};

/// A button that fades to each named climate, and a slider that runs between them.
pub(super) fn climate(ui: &mut Ui, view: &mut ViewContext) {
    let present = view.draft.surface().map(|surface| surface.climate.number());
    let has_own_types = view.draft.surface().is_some_and(|surface| !surface.types.is_empty());
    ui.horizontal(|ui| {
        for climate in Climate::NAMED {
            let name = widgets::title(&Spec::new(climate.names()[climate.chosen()], ""));
            let button = Button::selectable(present == Some(climate.number()) && !has_own_types, name);
            view.button(ui, button, Action::FadeToClimate(climate)).on_hover_text("Fade to this climate and its types");
        }
        let mut number = present.unwrap_or(0.0);
        let slider = Slider::new(&mut number, -1.0..=1.0).clamping(egui::SliderClamping::Edits).fixed_decimals(2);
        let help = "Anywhere between them. Under your own types it moves only the snow and the moisture";
        if ui.add(slider).on_hover_text(help).changed() {
            view.draft.surface.get_or_insert_default().climate = Climate::Between(number);
            view.emit(Action::StopClimateFade);
        }
    });
    if view.draft.surface.is_some() && view.session.climate.has_replaced_types() {
        view.button(ui, Button::new("Back to my types"), Action::RestoreOwnTypes)
            .on_hover_text("Each click brings back an earlier set of your own types, and keeps the present one");
    }
}

/// The list of terrain types, which can be edited, reordered, added to and removed. A climate's types are shown like
/// any others, and become the scene's own at the first change.
pub(super) fn types(ui: &mut Ui, draft: &mut Settings, place: &Place) {
    let Some(surface) = draft.surface.as_mut().filter(|surface| surface.enabled) else {
        return drop(ui.weak("The ground is untextured and of one colour. Choose a climate to cover it."));
    };
    let shown = if surface.types.is_empty() { surface.climate.types() } else { surface.types.clone() };
    let mut types = shown.clone();
    // `order` has the types' indices from the highest priority down. The buttons edit its copy, `wanted`.
    let mut order: Vec<usize> = (0..types.len()).collect();
    order.sort_by(|a, b| types[*b].priority.total_cmp(&types[*a].priority));

    let mut wanted = order.clone();
    for (rank, &index) in order.iter().enumerate() {
        let kind = &mut types[index];
        let is_last = rank + 1 == order.len();
        let old_name = kind.name.clone();
        let mut is_toggled = false;
        let mut header = CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(index), false)
            .show_header(ui, |ui| {
                ui.color_edit_button_srgb(&mut kind.color.0);
                is_toggled = ui
                    .add(
                        Button::new((RichText::new(&kind.name).strong(), egui::Atom::grow()))
                            .frame(false)
                            .min_size([92.0, 0.0].into()),
                    )
                    .clicked();
                weight_toggle(ui, &mut draft.picture, &kind.name);
                let mut button = |is_enabled, text, help| {
                    ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(help).clicked()
                };
                if button(rank > 0, "Up", "Let it take its share sooner") {
                    wanted.swap(rank, rank - 1);
                }
                if button(!is_last, "Down", "Let it take its share later") {
                    wanted.swap(rank, rank + 1);
                }
                if button(order.len() > 1, "×", "Remove this type") {
                    wanted.remove(rank);
                }
            });
        if is_toggled {
            header.toggle();
        }
        header.body(|ui| ui.push_id(index, |ui| rule(ui, kind, is_last, place)));
        if draft.picture.overlay_type.as_ref() == Some(&old_name) {
            draft.picture.overlay_type = wanted.contains(&index).then(|| kind.name.clone());
        }
    }
    let full = format!("A scene has at most {MAX_TYPES} types");
    if ui.add_enabled(types.len() < MAX_TYPES, Button::new("Add a type")).on_disabled_hover_text(full).clicked() {
        let name =
            (1..).map(|number| format!("type {number}")).find(|name| types.iter().all(|kind| kind.name != *name));
        let expression = Some("smooth(0.6, 0.7, noise)".into());
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(types.len()), true);
        fold.set_open(true);
        fold.store(ui.ctx());
        wanted.insert(0, types.len());
        types.push(TerrainType {
            name: name.unwrap_or_default(),
            material: Material::Soil,
            expression,
            ..Default::default()
        });
    }

    // The priorities are renumbered from the bottom of the list up, and any removed type is dropped.
    if wanted != order {
        wanted.iter().rev().zip(0..).for_each(|(index, priority)| types[*index].priority = f64::from(priority));
        types =
            types.into_iter().enumerate().filter(|(index, _)| wanted.contains(index)).map(|(_, kind)| kind).collect();
    }
    if types != shown {
        surface.types = types;
    }
}

/// A button that overlays the weight of the type called `name` on the land.
fn weight_toggle(ui: &mut Ui, picture: &mut PictureSettings, name: &str) {
    let is_on = picture.overlay_type.as_deref() == Some(name);
    if ui.selectable_label(is_on, "Show").on_hover_text("Colour the land by this type's weight").clicked() {
        picture.overlay = None;
        picture.flood_map = None;
        picture.overlay_range = None;
        picture.overlay_type = (!is_on).then(|| name.to_owned());
    }
}

/// The settings of one terrain type: its appearance, its expression, and only those ranges that it has. The last type
/// has no rule, as it takes what the others leave.
fn rule(ui: &mut Ui, kind: &mut TerrainType, is_last: bool, place: &Place) {
    // Other text boxes apply their text when they lose focus. This one applies it at once, or a click on a climate
    // would rename one of that climate's types.
    widgets::row(ui, &Spec::new("name", "What the panel and `--set` call it."), |ui, label| {
        ui.add(egui::TextEdit::singleline(&mut kind.name).desired_width(130.0)).labelled_by(label.id);
    });
    let mut unused = Vec::new();
    for Entry { spec, mut slot } in kind.entries() {
        // A setting named after an input, such as `slope`, is the range of that input in which the type occurs.
        let is_range = INPUTS.contains(&spec.name);
        let is_rule = is_range || ["likelihood", "expression"].contains(&spec.name);
        let is_unset = if let Slot::Optional(optional) = &mut slot { optional.present().is_none() } else { false };
        if is_range && is_unset {
            unused.push(spec);
        } else if !(["name", "priority", "color"].contains(&spec.name) || is_rule && is_last) {
            widgets::entry(ui, Entry { spec, slot }, place);
        }
    }
    if is_last {
        return drop(ui.weak("The lowest type takes all that is left."));
    }
    let mut chosen = None;
    ComboBox::from_id_salt("range").selected_text("Add a range").height(600.0).show_ui(ui, |ui| {
        for spec in unused {
            if ui.selectable_label(false, spec.name).on_hover_text(spec.plain_help()).clicked() {
                chosen = Some(spec);
            }
        }
    });
    if let Some(spec) = chosen {
        kind.start_range(&spec);
    }
}

/// A button for each input of the surface rules, which overlays that input on the land.
pub(super) fn overlays(ui: &mut Ui, picture: &mut PictureSettings) {
    ui.set_max_width(ui.clip_rect().right() - ui.cursor().left() - 12.0);
    ui.horizontal_wrapped(|ui| {
        for Entry { spec, .. } in
            TerrainType::default().entries().into_iter().filter(|entry| INPUTS.contains(&entry.spec.name))
        {
            let is_on = picture.overlay.as_deref() == Some(spec.name);
            if ui.add(Button::new(spec.name).selected(is_on)).on_hover_text(spec.plain_help()).clicked() {
                picture.overlay_type = None;
                picture.flood_map = None;
                picture.overlay_range = None;
                picture.overlay = (!is_on).then(|| spec.name.to_owned());
            }
        }
    });
}

/// A button for each map of the flood's peaks. The first that is chosen has the water keep them from then on.
pub(super) fn flood_maps(ui: &mut Ui, draft: &mut Settings) {
    let Some(water) = &mut draft.water else { return };
    let maps = [
        (FloodMap::Depth, "Depth", "The greatest depth so far"),
        (FloodMap::Speed, "Speed", "The greatest speed so far"),
        (FloodMap::Hazard, "Hazard", "The greatest depth times speed so far"),
        (FloodMap::Arrival, "Arrival", "When the flood arrived"),
    ];
    ui.horizontal(|ui| {
        ui.label("Flood map");
        for (map, name, help) in maps {
            let is_on = draft.picture.flood_map == Some(map);
            if ui.add(Button::new(name).selected(is_on)).on_hover_text(help).clicked() {
                water.maps = true;
                draft.picture.overlay_range = None;
                draft.picture.flood_map = (!is_on).then_some(map);
            }
        }
    });
}
