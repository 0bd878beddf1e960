//! The toolbar, the settings and the status line.

use egui::{Button, CollapsingHeader, Key, KeyboardShortcut, Modifiers, Panel, RichText, ScrollArea, Slider, Ui};

use super::brush::{Brush, Tool};
use super::navigation::Mode;
use super::session::Session;
use super::{orbit, rules, widgets};
use crate::settings::{Entry, Slot, Table};

const TOOLS: [(Tool, &str, Key, &str); 7] = [
    (Tool::Look, "Look", Key::Num1, "Drag to move the camera (1)"),
    (Tool::Raise, "Raise", Key::Num2, "Hold to raise the ground (2)"),
    (Tool::Lower, "Lower", Key::Num3, "Hold to lower the ground (3)"),
    (Tool::Pour, "Pour", Key::Num4, "Hold to pour water (4)"),
    (Tool::Burn, "Burn", Key::Num5, "Hold to set light to dry plants (5)"),
    (Tool::Cloud, "Cloud", Key::Num6, "Drag a cloud of your own, or press on clear ground to place one (6)"),
    (Tool::Frost, "Frost", Key::Num7, "Drag to lay seeds, from which a cluster grows (7)"),
];

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Tab {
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
    shortcuts(ui, session);
    Panel::top("toolbar").show(ui, |ui| {
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 60.0;
        ui.horizontal_wrapped(|ui| {
            transport(ui, session);
            ui.separator();
            if session.world.planet.is_none() {
                orbit::leave_land(ui, session);
                cameras(ui, session);
                ui.separator();
                brushes(ui, session);
            }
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
    Panel::left("settings").default_size(392.0).min_size(300.0).show(ui, |ui| {
        notices(ui, session);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut session.tab, Tab::World, RichText::new("Land and water").heading());
            ui.selectable_value(&mut session.tab, Tab::Looks, RichText::new("Sky and surface").heading());
            ui.selectable_value(&mut session.tab, Tab::Plants, RichText::new("Plants").heading());
        });
        ScrollArea::both().id_salt(session.tab).auto_shrink(false).show(ui, |ui| settings(ui, session));
    });
}

fn shortcuts(ui: &mut Ui, session: &mut Session) {
    session.quitting |=
        ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, Key::Q)));
    if ui.egui_wants_keyboard_input() {
        return;
    }
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    session.playing ^= pressed(Key::Space);
    if pressed(Key::Period) {
        session.step_once();
    }
    if session.building.is_some() && pressed(Key::Escape) {
        session.cancel();
    }
    if pressed(Key::F) {
        session.mode = if session.mode == Mode::Fly { Mode::Orbit } else { Mode::Fly };
    }
    if pressed(Key::M) {
        session.toggle_map();
    }
    session.draft.picture.contours ^= pressed(Key::C);
    session.studio.is_open ^= pressed(Key::P);
    if pressed(Key::Home) {
        session.reset_camera();
    }
    if let Some((tool, ..)) = TOOLS.into_iter().find(|(_, _, key, _)| pressed(*key)) {
        session.brush.tool = tool;
    }
}

fn transport(ui: &mut Ui, session: &mut Session) {
    let play = Button::new(if session.playing { "Pause" } else { "Play" }).min_size(egui::vec2(52.0, 0.0));
    session.playing ^= ui.add(play).on_hover_text("Start or stop time (Space)").clicked();
    if ui.button("Step").on_hover_text("Take one step (.)").clicked() {
        session.step_once();
    }
    if ui
        .button("Reset")
        .on_hover_text("Start again with the present settings, and lose all changes to the land")
        .clicked()
    {
        session.reset();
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

fn brushes(ui: &mut Ui, session: &mut Session) {
    let brush = &mut session.brush;
    for (tool, name, _, help) in TOOLS {
        ui.selectable_value(&mut brush.tool, tool, name).on_hover_text(help);
    }
    ui.add_enabled_ui(brush.tool != Tool::Look, |ui| {
        let [least, most] = Brush::radii(&session.world.fields.grid);
        ui.label("Radius");
        ui.add(Slider::new(&mut brush.radius, least..=most).logarithmic(true).suffix(" m"))
            .on_hover_text("How far the brush reaches");
        ui.label("Strength");
        ui.add(Slider::new(&mut brush.strength, 0.01..=1.0)).on_hover_text("How fast the brush works");
    });
}

fn status(ui: &mut Ui, session: &Session) {
    let world = &session.world;
    let (time, [columns, rows]) =
        (world.time(), world.planet.as_ref().map_or(world.fields.grid.size, |planet| planet.settings.cells));
    let pace = if session.playing && session.is_live() && !session.studio.is_open {
        format!("{:.1}× real time", session.achieved_pace)
    } else {
        "paused".into()
    };
    let controls = match session.brush.tool {
        _ if world.planet.is_some() => "Drag slides, Shift+drag turns and tilts, scroll zooms, a click lands",
        Tool::Look => "Drag turns, Shift+drag pans, scroll zooms, W A S D Q E move",
        _ => "Left button paints, right button turns, scroll zooms",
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
        ui.weak(controls);
    });
}

fn notices(ui: &mut Ui, session: &mut Session) {
    ui.add_space(4.0);
    // These come and go, so they keep to a scope whose ids do not shift those of the settings.
    ui.push_id("notices", |ui| {
        if let Some(problem) = &session.problem {
            ui.label(RichText::new(problem).color(ui.visuals().error_fg_color));
        }
        if let Some(notice) = &session.notice {
            ui.label(RichText::new(notice).color(ui.visuals().warn_fg_color));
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
            session.reset();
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

/// What is changed most, above the full tables.
fn looks(ui: &mut Ui, session: &mut Session) {
    let before = session.draft.sky().cloned().unwrap_or_default();
    let mut sky = before.clone();
    for entry in sky.entries().into_iter().filter(|entry| ["hour", "fog"].contains(&entry.spec.name)) {
        ui.push_id("quick", |ui| widgets::entry(ui, entry, &widgets::Place::default()));
    }
    if sky != before {
        session.draft.sky = Some(sky);
    }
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
    match session.tab {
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
    let grid = &session.world.fields.grid;
    let place = widgets::Place { centre: grid.to_map(grid.extent().map(|side| side / 2.0)), step: grid.place.step[0] };
    for Entry { spec, slot } in session.draft.entries() {
        match (spec.name, slot) {
            (name, _) if name == "version" || Tab::of(name) != session.tab => {}
            (_, Slot::Optional(system)) => widgets::system(ui, &spec, system, &place),
            (_, slot) => widgets::entry(ui, Entry { spec, slot }, &place),
        }
    }
    session.draft.vegetation.take_if(|vegetation| implied.as_ref() == Some(vegetation));
    for (name, level) in session.world.water.gauges.levels().filter(|_| session.tab == Tab::World) {
        ui.label(format!("Level at {name}: {level:.2} m"));
    }
}
