//! The rule editor: the climate, and the terrain types from the highest priority down.

use egui::collapsing_header::CollapsingState;
use egui::{Button, ComboBox, RichText, Slider, Ui};

use super::session::Session;
use super::widgets::{self, Place};
use crate::scene::PictureSettings;
use crate::settings::{Choice, Entry, Slot, Spec, Table};
use crate::surface::{Climate, INPUTS, MAX_TYPES, Material, TerrainType};

/// Of the climate's number, which runs from -1 to 1.
const FADE_PER_SECOND: f64 = 0.45;

#[derive(Default)]
pub(super) struct Editor {
    fading_to: Option<Climate>,
    /// Each set of the user's own types that another has taken the place of, with the latest last.
    set_aside: Vec<Vec<TerrainType>>,
}

pub(super) fn climate(ui: &mut Ui, session: &mut Session) {
    let Session { draft, editor, .. } = session;
    let now = draft.surface().map(|surface| surface.climate.number());
    let mut number = now.unwrap_or(0.0);
    ui.horizontal(|ui| {
        for climate in Climate::NAMED {
            let is_shown =
                now == Some(climate.number()) && draft.surface().is_some_and(|surface| surface.types.is_empty());
            let name = widgets::title(&Spec::new(climate.names()[climate.chosen()], ""));
            if ui.selectable_label(is_shown, name).on_hover_text("Fade to this climate and its types").clicked() {
                let surface = draft.surface.get_or_insert_default();
                (surface.enabled, editor.fading_to) = (true, Some(climate));
                if !surface.types.is_empty() {
                    editor.set_aside.push(std::mem::take(&mut surface.types));
                }
            }
        }
        let help = "Anywhere between them. Under your own types it moves only the snow and the moisture";
        if ui
            .add(Slider::new(&mut number, -1.0..=1.0).clamping(egui::SliderClamping::Edits).fixed_decimals(2))
            .on_hover_text(help)
            .changed()
        {
            (draft.surface.get_or_insert_default().climate, editor.fading_to) = (Climate::Between(number), None);
        }
    });

    let Some(surface) = &mut draft.surface else { return };
    if let Some(goal) = editor.fading_to {
        let step = FADE_PER_SECOND * f64::from(ui.input(|input| input.stable_dt).min(0.5));
        let left = goal.number() - number;
        surface.climate = if left.abs() > step { Climate::Between(number + step * left.signum()) } else { goal };
        editor.fading_to.take_if(|goal| *goal == surface.climate);
        ui.request_repaint();
    }
    let help = "Each click brings back an earlier set of your own types, and keeps the present one";
    if !editor.set_aside.is_empty() && ui.button("Back to my types").on_hover_text(help).clicked() {
        let present = std::mem::replace(&mut surface.types, editor.set_aside.pop().unwrap_or_default());
        if !present.is_empty() {
            editor.set_aside.insert(0, present);
        }
    }
}

impl Editor {
    pub fn stop_fading(&mut self) {
        self.fading_to = None;
    }

    pub fn is_fading(&self) -> bool {
        self.fading_to.is_some()
    }
}

/// A climate's types are shown like any others, and become the scene's own at the first change.
pub(super) fn types(ui: &mut Ui, session: &mut Session) {
    let draft = &mut session.draft;
    let Some(surface) = draft.surface.as_mut().filter(|surface| surface.enabled) else {
        return drop(ui.weak("The ground is plain clay. Choose a climate to cover it."));
    };
    let shown = if surface.types.is_empty() { surface.climate.types() } else { surface.types.clone() };
    let mut types = shown.clone();
    let mut order: Vec<usize> = (0..types.len()).collect();
    order.sort_by(|a, b| types[*b].priority.total_cmp(&types[*a].priority));

    let mut wanted = order.clone();
    for (rank, &index) in order.iter().enumerate() {
        let (kind, is_last) = (&mut types[index], rank + 1 == order.len());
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
        header.body(|ui| ui.push_id(index, |ui| rule(ui, kind, is_last)));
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

    if wanted != order {
        wanted.iter().rev().zip(0..).for_each(|(index, priority)| types[*index].priority = f64::from(priority));
        types =
            types.into_iter().enumerate().filter(|(index, _)| wanted.contains(index)).map(|(_, kind)| kind).collect();
    }
    if types != shown {
        surface.types = types;
    }
}

fn weight_toggle(ui: &mut Ui, picture: &mut PictureSettings, name: &str) {
    let is_on = picture.overlay_type.as_deref() == Some(name);
    if ui.selectable_label(is_on, "Show").on_hover_text("Colour the land by this type's weight").clicked() {
        (picture.overlay, picture.overlay_range) = (None, None);
        picture.overlay_type = (!is_on).then(|| name.to_owned());
    }
}

/// Its looks, its expression, and only those ranges that it has.
fn rule(ui: &mut Ui, kind: &mut TerrainType, is_last: bool) {
    // Unlike other text, a name changes at once, or a climate chosen meanwhile would get it.
    widgets::row(ui, &Spec::new("name", "What the panel and `--set` call it."), |ui, label| {
        ui.add(egui::TextEdit::singleline(&mut kind.name).desired_width(130.0)).labelled_by(label.id);
    });
    let mut unused = Vec::new();
    for Entry { spec, mut slot } in kind.entries() {
        let is_range = INPUTS.contains(&spec.name);
        let is_rule = is_range || ["likelihood", "expression"].contains(&spec.name);
        let is_unset = if let Slot::Optional(optional) = &mut slot { optional.present().is_none() } else { false };
        if is_range && is_unset {
            unused.push(spec);
        } else if !(["name", "priority", "color"].contains(&spec.name) || is_rule && is_last) {
            widgets::entry(ui, Entry { spec, slot }, &Place::default());
        }
    }
    if is_last {
        return drop(ui.weak("The lowest type takes all that is left."));
    }
    let mut chosen = None;
    ComboBox::from_id_salt("range").selected_text("Add a range").height(600.0).show_ui(ui, |ui| {
        for spec in unused {
            if ui.selectable_label(false, spec.name).on_hover_text(spec.help()).clicked() {
                chosen = Some(spec);
            }
        }
    });
    if let Some(spec) = chosen {
        kind.start_range(&spec);
    }
}

/// A button for each input.
pub(super) fn overlays(ui: &mut Ui, picture: &mut PictureSettings) {
    ui.set_max_width(ui.clip_rect().right() - ui.cursor().left() - 12.0);
    ui.horizontal_wrapped(|ui| {
        for Entry { spec, .. } in
            TerrainType::default().entries().into_iter().filter(|entry| INPUTS.contains(&entry.spec.name))
        {
            let is_on = picture.overlay.as_deref() == Some(spec.name);
            if ui.add(Button::new(spec.name).selected(is_on)).on_hover_text(spec.help()).clicked() {
                (picture.overlay_type, picture.overlay_range) = (None, None);
                picture.overlay = (!is_on).then(|| spec.name.to_owned());
            }
        }
    });
}
