//! The few settings that matter most, and the search through all the rest.

use egui::{Button, RichText, Ui};

use super::context::ViewContext;
use super::widgets::{self, Place};
use super::{rule_editor, stack_panel, toolbox};
use crate::app::actions::Action;
use crate::app::model::{TimeScale, Transition};
use crate::scene::Settings;
use crate::settings::{Slot, Table, entry_at, leaves, table_at};
use crate::water::{ErosionRule, StartingPoint};

const MAX_RESULTS: usize = 30;

/// The systems on the Basics tab: each one's title, its table, and the settings to show while it is on.
const SYSTEMS: [(&str, &str, &[&str]); 13] = [
    ("Geological time", "evolution", &["uplift", "erodibility", "deposition", "sea_level"]),
    ("Glaciers", "glaciers", &["equilibrium_line"]),
    ("Dunes", "dunes", &["mobility"]),
    ("Meanders", "meanders", &["migration"]),
    ("Waves on the coast", "coast", &["retreat"]),
    ("Volcanoes", "volcanism", &["tephra"]),
    ("Rain and rivers", "water", &["rain"]),
    ("Live erosion", "erosion", &[]),
    ("Clouds", "clouds", &["cover"]),
    ("Snowfall", "snow", &[]),
    ("Trees and grass", "vegetation", &[]),
    ("Plants that grow and die", "ecosystem", &[]),
    ("Sun and air", "sky", &["hour", "fog"]),
];

/// Shows the Basics tab: the land, the climate, and a switch and a few settings for each main system.
pub(super) fn show(ui: &mut Ui, view: &mut ViewContext, place: &Place) {
    ui.label(RichText::new("Land").strong());
    if view.draft.terrain.file.is_none() {
        rows(ui, &mut view.draft, "", &["seed"], place);
        let (table, name) = if view.draft.planet().is_some() { ("planet", "method") } else { ("terrain", "generator") };
        rows(ui, &mut view.draft, table, &[name], place);
    }
    if view.session.world.planet().is_none() {
        let joins_stack = !view.draft.stack.is_empty() && !view.session.has_unscripted_land();
        let help = if joins_stack {
            "Adds 20,000 years of erosion to the end of the stack"
        } else {
            "Starts again from the ground as it is now, and erodes it for 20,000 years. Sculpting wears away too"
        };
        let button = ui.add_enabled(view.session.is_live(), Button::new("Carve valleys into this land"));
        match button.on_hover_text(help).clicked() {
            true if joins_stack => stack_panel::append(view, "carve"),
            true => view.emit(Action::Request(Transition::Carve)),
            false => {}
        }
    }
    if view.draft.carve().is_some() {
        rows(ui, &mut view.draft, "carve", &["years"], place);
    }
    ui.separator();
    ui.label(RichText::new("Climate").strong());
    rule_editor::climate(ui, view);
    for (title, table, names) in SYSTEMS {
        ui.separator();
        let was_on = is_on(&mut view.draft, table);
        let mut on = was_on;
        ui.checkbox(&mut on, RichText::new(title).strong());
        if table == "evolution" && on && !was_on {
            view.draft.start_evolution();
        } else if on != was_on
            && let Some(Slot::Toggle(enabled)) =
                entry_at(&mut view.draft, &format!("{table}.enabled")).map(|entry| entry.slot)
        {
            *enabled = on;
        }
        if !was_on && view.draft.geological_tables().any(|(name, _)| name == table) {
            view.emit(Action::SetTimeScale(TimeScale::Ages));
        }
        if on && was_on {
            rows(ui, &mut view.draft, table, names, place);
        }
        if on && table == "water" {
            rule_editor::flood_maps(ui, &mut view.draft);
        }
        if on && table == "erosion" {
            erosion(ui, &mut view.draft, place);
        }
    }
    ui.separator();
    ui.weak("The other tabs have every setting, and the search finds any of them.");
}

/// Shows the starting points of the stream power rule, and the one slider that matters most under the present rule.
fn erosion(ui: &mut Ui, draft: &mut Settings, place: &Place) {
    let Some(settings) = &mut draft.erosion else { return };
    ui.horizontal(|ui| {
        for start in StartingPoint::ALL {
            let applied = start.applied_to(settings);
            if ui.add(Button::selectable(applied == *settings, start.name)).on_hover_text(start.help).clicked() {
                *settings = applied;
            }
        }
    });
    let name = if settings.rule == ErosionRule::StreamPower { "strength" } else { "time_lapse" };
    rows(ui, draft, "erosion", &[name], place);
}

/// Whether a table of the scene is present and enabled. One that cannot be absent is always on.
fn is_on(draft: &mut Settings, table: &str) -> bool {
    // An ecosystem turns the vegetation on even if the scene has no such table.
    if table == "vegetation" {
        return draft.vegetation().is_some_and(|vegetation| vegetation.enabled);
    }
    draft.entries().into_iter().filter(|entry| entry.spec.name == table).any(|entry| match entry.slot {
        Slot::Optional(system) => matches!(system.present(), Some(Slot::Table(table)) if table.is_enabled()),
        _ => true,
    })
}

/// Shows each setting whose key or help has all of `words`. Keys with more than two dots come last. Otherwise those
/// whose key alone has every word come first.
pub(super) fn search(ui: &mut Ui, draft: &mut Settings, words: &str, place: &Place) {
    let query = words.to_lowercase();
    let mut all = draft.clone();
    let holds = |text: &str| query.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found: Vec<_> = leaves(&mut all).into_iter().map(|(key, entry)| (key, entry.spec)).collect();
    // The stack's entries have a tab of their own.
    found.retain(|(key, _)| !key.starts_with("stack."));
    found
        .retain(|(key, spec)| !["enabled", "version"].contains(&spec.name) && holds(&format!("{key} {}", spec.help())));
    found.sort_by_key(|(key, spec)| (key.matches('.').count().max(2), !holds(key), spec.name != query.trim()));
    if found.is_empty() {
        ui.weak("No setting has those words.");
    }
    for (key, spec) in found.iter().take(MAX_RESULTS) {
        let system = key.split('.').next().unwrap_or_default();
        let state = if is_on(draft, system) { "" } else { " (off)" };
        ui.label(RichText::new(toolbox::named_key(key, draft) + state).monospace().weak());
        rows(ui, draft, key.rsplit_once('.').unwrap_or_default().0, &[spec.name], place);
    }
    if found.len() > MAX_RESULTS {
        ui.weak(format!("{} more have those words.", found.len() - MAX_RESULTS));
    }
}

/// Shows the settings called `names` in the table at a dotted key. An absent table is added to the scene only once one
/// of them is changed.
fn rows(ui: &mut Ui, draft: &mut Settings, table: &str, names: &[&str], place: &Place) {
    let mut trial = draft.clone();
    table_at(&mut trial, table);
    let before = trial.clone();
    if let Some(found) = table_at(&mut trial, table) {
        ui.push_id(table, |ui| widgets::all_rows(ui, found, None, place, |spec| names.contains(&spec.name)));
    }
    if trial != before {
        *draft = trial;
    }
}
