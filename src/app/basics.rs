//! The few settings that matter most, and the search through all the rest.

use egui::{Button, RichText, Ui};

use super::document::Intent;
use super::rules;
use super::session::Session;
use super::toolbox;
use super::widgets::{self, Place};
use crate::scene::Settings;
use crate::settings::{Slot, Table, entry_at, leaves, table_at};

const MOST_FOUND: usize = 30;

/// Each system's title, its table and its first settings.
const SYSTEMS: [(&str, &str, &[&str]); 7] = [
    ("Rain and rivers", "water", &["rain"]),
    ("Live erosion", "erosion", &["time_lapse"]),
    ("Clouds", "clouds", &["cover"]),
    ("Snowfall", "snow", &[]),
    ("Trees and grass", "vegetation", &[]),
    ("Plants that grow and die", "ecosystem", &[]),
    ("Sun and air", "sky", &["hour", "fog"]),
];

pub(super) fn show(ui: &mut Ui, session: &mut Session, place: &Place) {
    ui.label(RichText::new("Land").strong());
    if session.draft.terrain.file.is_none() {
        rows(ui, &mut session.draft, "", &["seed"], place);
        let (table, name) =
            if session.draft.planet().is_some() { ("planet", "method") } else { ("terrain", "generator") };
        rows(ui, &mut session.draft, table, &[name], place);
    }
    if session.world.planet.is_none() {
        let help =
            "Starts again from the ground as it is now, and erodes it for 20,000 years. Sculpting wears away too";
        if ui.add_enabled(session.is_live(), Button::new("Carve valleys into this land")).on_hover_text(help).clicked()
        {
            session.request(Intent::Carve);
        }
    }
    if session.draft.carve().is_some() {
        rows(ui, &mut session.draft, "carve", &["years"], place);
    }
    ui.separator();
    ui.label(RichText::new("Climate").strong());
    rules::climate(ui, session);
    for (title, table, names) in SYSTEMS {
        ui.separator();
        let was_on = is_on(&mut session.draft, table);
        let mut on = was_on;
        ui.checkbox(&mut on, RichText::new(title).strong());
        if on != was_on
            && let Some(Slot::Toggle(enabled)) =
                entry_at(&mut session.draft, &format!("{table}.enabled")).map(|entry| entry.slot)
        {
            *enabled = on;
        }
        if on {
            rows(ui, &mut session.draft, table, names, place);
        }
    }
    ui.separator();
    ui.weak("The other tabs have every setting, and the search finds any of them.");
}

fn is_on(draft: &mut Settings, table: &str) -> bool {
    if table == "vegetation" {
        return draft.vegetation().is_some_and(|vegetation| vegetation.enabled);
    }
    draft.entries().into_iter().filter(|entry| entry.spec.name == table).any(|entry| match entry.slot {
        Slot::Optional(system) => {
            if let Some(Slot::Table(table)) = system.present() {
                widgets::is_enabled(table)
            } else {
                false
            }
        }
        _ => true,
    })
}

/// Those of the main tables come first, and among them those whose key has every word.
pub(super) fn search(ui: &mut Ui, session: &mut Session, place: &Place) {
    let (query, mut all) = (session.search.to_lowercase(), session.draft.clone());
    let holds = |text: &str| query.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found: Vec<_> = leaves(&mut all).into_iter().map(|(key, entry)| (key, entry.spec)).collect();
    found
        .retain(|(key, spec)| !["enabled", "version"].contains(&spec.name) && holds(&format!("{key} {}", spec.help())));
    found.sort_by_key(|(key, spec)| (key.matches('.').count().max(2), !holds(key), spec.name != query.trim()));
    if found.is_empty() {
        ui.weak("No setting has those words.");
    }
    for (key, spec) in found.iter().take(MOST_FOUND) {
        let system = key.split('.').next().unwrap_or_default();
        let state = if is_on(&mut session.draft, system) { "" } else { " (off)" };
        ui.label(RichText::new(toolbox::title(key, &session.draft) + state).monospace().weak());
        rows(ui, &mut session.draft, key.rsplit_once('.').unwrap_or_default().0, &[spec.name], place);
    }
    if found.len() > MOST_FOUND {
        ui.weak(format!("{} more have those words.", found.len() - MOST_FOUND));
    }
}

/// An absent table joins the scene once one of its settings is changed.
fn rows(ui: &mut Ui, draft: &mut Settings, table: &str, names: &[&str], place: &Place) {
    let mut trial = draft.clone();
    table_at(&mut trial, table);
    let before = trial.clone();
    if let Some(found) = table_at(&mut trial, table) {
        ui.push_id(table, |ui| widgets::rows(ui, found, None, place, |spec| names.contains(&spec.name)));
    }
    if trial != before {
        *draft = trial;
    }
}
