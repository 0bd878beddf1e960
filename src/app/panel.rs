//! The toolbar, the settings and the status line.

use egui::{Button, CollapsingHeader, MenuBar, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::brush::Tool;
use super::dialogs::{self, ExportForm};
use super::document::Intent;
use super::navigation::Mode;
use super::session::Session;
use super::{actions, basics, instruments, orbit, rules, toolbox, widgets};
use crate::settings::{Entry, Slot, Table};

const TABS: [(Tab, &str); 4] =
    [(Tab::Basics, "Basics"), (Tab::World, "Land and water"), (Tab::Looks, "Sky and surface"), (Tab::Plants, "Plants")];

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Tab {
    Basics,
    World,
    Looks,
    Plants,
}

impl Tab {
    fn of(table: &str) -> Self {
        match table {
            "surface" | "sky" | "picture" | "camera" => Self::Looks,
            "ecosystem" | "vegetation" => Self::Plants,
            _ => Self::World,
        }
    }
}

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    actions::take_keys(ui, session);
    dialogs::show(ui.ctx(), session);
    session.meter.show(ui.ctx(), &mut session.world);
    Panel::top("toolbar").show(ui, |ui| {
        ui.add_space(2.0);
        MenuBar::new().ui(ui, |ui| actions::menus(ui, session));
        ui.spacing_mut().slider_width = 80.0;
        ui.horizontal_wrapped(|ui| {
            transport(ui, session);
            ui.separator();
            if session.world.planet.is_none() {
                orbit::leave_land(ui, session);
                cameras(ui, session);
                ui.separator();
            }
            edits(ui, session);
        });
        ui.add_space(2.0);
    });
    Panel::bottom("status").show(ui, |ui| status(ui, session));
    if session.studio.is_open {
        let Session { studio, draft, world, .. } = session;
        Panel::left("studio")
            .default_size(520.0)
            .min_size(420.0)
            .show(ui, |ui| studio.panel(ui, draft, &mut world.scene.assets));
        return;
    }
    Panel::left("settings").default_size(410.0).min_size(300.0).show(ui, |ui| {
        notices(ui, session);
        ui.horizontal(|ui| {
            for (tab, name) in TABS {
                if ui
                    .selectable_label(session.tab == tab && session.search.is_empty(), RichText::new(name).size(15.0))
                    .clicked()
                {
                    (session.tab, session.search) = (tab, String::new());
                }
            }
        });
        ui.horizontal(|ui| {
            let label = ui.label("Search");
            let words = TextEdit::singleline(&mut session.search).hint_text("any setting, such as rain or cliff");
            ui.add(words.desired_width(f32::INFINITY)).labelled_by(label.id);
        });
        ui.separator();
        ScrollArea::both().id_salt(session.tab).auto_shrink(false).show(ui, |ui| settings(ui, session));
    });
    if session.world.planet.is_none() {
        Panel::right("brushes").exact_size(toolbox::WIDTH).resizable(false).show(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                ui.set_max_width(toolbox::WIDTH - 18.0);
                toolbox::show(ui, session);
            });
        });
    }
    instruments::show(ui, session);
}

fn edits(ui: &mut Ui, session: &mut Session) {
    let [past, future] = session.history.counts();
    if ui.add_enabled(past > 0, Button::new("Undo")).on_hover_text("Take back a stroke or a setting").clicked() {
        session.undo();
    }
    if ui.add_enabled(future > 0, Button::new("Redo")).clicked() {
        session.redo();
    }
    ui.separator();
    ui.add_enabled_ui(session.is_live(), |ui| {
        if ui.button("Save world").on_hover_text("Save the whole world, to go on with later").clicked() {
            session.save(None);
        }
        if ui.button("Export…").on_hover_text("For Unreal, Unity, Godot, Blender or a GIS").clicked() {
            ExportForm::open(session);
        }
    });
}

fn transport(ui: &mut Ui, session: &mut Session) {
    let play = Button::new(if session.playing { "Pause" } else { "Play" }).min_size(egui::vec2(52.0, 0.0));
    session.playing ^= ui.add(play).on_hover_text("Start or stop time (Space)").clicked();
    if ui.button("Step").on_hover_text("Take one step (.)").clicked() {
        session.step_once();
    }
    if ui.button("Reset").on_hover_text("Start again with the present settings").clicked() {
        session.request(Intent::Reset);
    }
    if session.world.growth.is_some() && ui.button("Regrow").on_hover_text("Watch the cluster grow again").clicked() {
        session.growth = 0.0;
    }
    let mut entries = session.draft.water.as_mut().map(Table::entries).unwrap_or_default();
    if let Some(pace) = entries.drain(..).find(|entry| entry.spec.name == "pace") {
        widgets::inline(ui, pace);
    }
}

fn cameras(ui: &mut Ui, session: &mut Session) {
    ui.selectable_value(&mut session.mode, Mode::Orbit, "Orbit").on_hover_text("Drag to circle the view's centre (F)");
    ui.selectable_value(&mut session.mode, Mode::Fly, "Fly")
        .on_hover_text("Drag to look around, and fly with W A S D Q E (F)");
    if ui.selectable_label(session.draft.camera.map, "Map").on_hover_text("Look straight down (M)").clicked() {
        session.toggle_map();
    }
    if session.draft.sea_level().is_some() {
        ui.toggle_value(&mut session.draft.camera.dive, "Dive").on_hover_text("Let the eye go under the sea");
    }
    ui.toggle_value(&mut session.draft.picture.contours, "Contours").on_hover_text("Draw lines of equal height (C)");
    if ui.button("Home").on_hover_text("Go back to the scene's view (Home)").clicked() {
        session.reset_camera();
    }
}

fn status(ui: &mut Ui, session: &Session) {
    let world = &session.world;
    let (time, [columns, rows]) =
        (world.time(), world.planet.as_ref().map_or(world.fields.grid.size, |planet| planet.settings.cells));
    let pace = if session.is_playing() {
        format!("{:.1}× real time", session.achieved_pace)
    } else {
        String::from(if session.playing { "waiting" } else { "paused" })
    };
    let controls = match session.brush.tool {
        _ if world.planet.is_some() => "Drag slides, Shift+drag turns and tilts, scroll zooms, a click lands",
        Tool::Look => "Drag turns, Shift+drag pans, scroll zooms, W A S D Q E move",
        _ => "Left button uses the tool, right button turns, scroll zooms",
    };
    ui.horizontal(|ui| {
        ui.monospace(format!(
            "{}:{:02}:{:04.1}",
            time as u64 / 3600,
            time as u64 / 60 % 60,
            (time % 60.0 * 10.0).floor() / 10.0
        ));
        for text in [pace, format!("{} steps", world.steps()), format!("{columns} × {rows} cells"), world.gpu.name()] {
            ui.separator();
            ui.label(text);
        }
        ui.separator();
        match &session.document.job {
            Some(job) => ui.colored_label(ui.visuals().warn_fg_color, format!("{}…", job.title)),
            None => ui.weak(controls),
        };
    });
}

fn notices(ui: &mut Ui, session: &mut Session) {
    ui.add_space(4.0);
    // These come and go, so they keep to a scope whose ids do not shift those of the settings.
    ui.push_id("notices", |ui| {
        for (message, color) in [
            (&mut session.problem, ui.visuals().error_fg_color),
            (&mut session.notice, ui.visuals().strong_text_color()),
        ] {
            message.take_if(|text| {
                let row = ui.horizontal_top(|ui| {
                    let is_dismissed = ui.small_button("×").on_hover_text("Dismiss").clicked();
                    if text.contains('\n') && ui.small_button("Copy").clicked() {
                        ui.copy_text(text.clone());
                    }
                    ui.add(egui::Label::new(RichText::new(&*text).color(color)).wrap());
                    is_dismissed
                });
                row.inner
            });
        }
        let warnings = session.world.warnings();
        if !warnings.is_empty() {
            let title = RichText::new("Notes on the files").color(ui.visuals().warn_fg_color);
            CollapsingHeader::new(title)
                .default_open(true)
                .show(ui, |ui| warnings.iter().for_each(|warning| drop(ui.label(warning))));
        }
        if let Some(progress) = session.building.as_ref().map(|building| building.progress) {
            return building(ui, session, progress);
        }
        // Always there, so that a slider does not jump from under the pointer when it is needed.
        let button = Button::new("Reset to apply starting values").selected(session.needs_reset);
        let help = "Settings marked * shape the world's start, so they wait for a reset";
        if ui.add_enabled(session.needs_reset, button).on_hover_text(help).on_disabled_hover_text(help).clicked() {
            session.request(Intent::Reset);
        }
    });
    ui.separator();
}

fn building(ui: &mut Ui, session: &mut Session, progress: f32) {
    ui.horizontal(|ui| {
        if ui.button("Cancel").on_hover_text("Stop, and keep the last world (Esc)").clicked() {
            session.cancel();
        }
        let is_carving = progress > 0.0 && progress < 1.0;
        let text = if is_carving { format!("Carving {:.0}%", 100.0 * progress) } else { "Building the world".into() };
        ui.add(egui::ProgressBar::new(progress).text(text));
    });
}

/// The rule editor, above the full tables.
fn looks(ui: &mut Ui, session: &mut Session) {
    let section = |name: &str| CollapsingHeader::new(RichText::new(name).strong()).default_open(true);
    rules::climate(ui, session);
    section("Terrain types").show(ui, |ui| rules::types(ui, session));
    section("Overlay").show(ui, |ui| rules::overlays(ui, &mut session.draft.picture));
    ui.separator();
}

fn plants(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        session.studio.is_open |= ui.button("Design a plant").on_hover_text("Open the studio (P)").clicked();
        ui.toggle_value(&mut session.draft.picture.circles, "Circles").on_hover_text(
            "Draw each plant's ground: red if it dominates a neighbour, yellow if it is old, and otherwise green",
        );
    });
    session.populations.show(ui, &session.world);
    ui.separator();
}

fn settings(ui: &mut Ui, session: &mut Session) {
    ui.spacing_mut().slider_width = 108.0;
    let grid = &session.world.fields.grid;
    let place = widgets::Place { centre: grid.to_map(grid.extent().map(|side| side / 2.0)), step: grid.place.step[0] };
    match session.tab {
        _ if !session.search.trim().is_empty() => return basics::search(ui, session, &place),
        Tab::Basics => return basics::show(ui, session, &place),
        Tab::World if let Some(planet) = session.draft.planet.as_mut().filter(|_| session.world.planet.is_some()) => {
            CollapsingHeader::new(RichText::new("Colours by height").strong()).show(ui, |ui| orbit::ramp(ui, planet));
        }
        Tab::World => {
            let title = RichText::new("Where the water is").strong();
            CollapsingHeader::new(title).show(ui, |ui| session.budget.show(ui, &session.world));
        }
        Tab::Looks => looks(ui, session),
        Tab::Plants => plants(ui, session),
    }
    // An ecosystem is drawn with no table for that, which must then not show as off.
    let implied = session.draft.vegetation.is_none().then(|| session.draft.vegetation()).flatten();
    session.draft.vegetation = session.draft.vegetation();
    for Entry { spec, slot } in session.draft.entries() {
        match (spec.name, slot) {
            (name, _) if name == "version" || Tab::of(name) != session.tab => {}
            (_, Slot::Optional(system)) => widgets::system(ui, &spec, system, &place),
            (_, slot) => widgets::entry(ui, Entry { spec, slot }, &place),
        }
    }
    session.draft.vegetation.take_if(|vegetation| implied.as_ref() == Some(vegetation));
}
