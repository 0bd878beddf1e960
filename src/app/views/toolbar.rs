//! The bar at the top of the window: the menus, play and pause, the camera, undo and saving.

use egui::{Button, Ui};

use super::context::ViewContext;
use super::{menu_bar, widgets};
use crate::app::actions::Action;
use crate::app::model::{Dialog, NavigationMode, TimeScale, Transition};
use crate::settings::{Table, table_at};

pub(super) fn show(ui: &mut Ui, view: &mut ViewContext) {
    ui.add_space(2.0);
    menu_bar::show(ui, view);
    ui.spacing_mut().slider_width = 80.0;
    ui.horizontal_wrapped(|ui| {
        playback_controls(ui, view);
        ui.separator();
        if view.session.world.planet().is_none() {
            camera_controls(ui, view);
            ui.separator();
        }
        document_controls(ui, view);
    });
    ui.add_space(2.0);
}

fn playback_controls(ui: &mut Ui, view: &mut ViewContext) {
    let play = Button::new(if view.session.playing { "Pause" } else { "Play" }).min_size(egui::vec2(52.0, 0.0));
    view.button(ui, play, Action::TogglePlay).on_hover_text("Start or stop time (Space)");
    view.button(ui, Button::new("Step"), Action::StepOnce).on_hover_text("Take one step (.)");
    view.button(ui, Button::new("Reset"), Action::Request(Transition::Reset))
        .on_hover_text("Start again with the present settings");
    if view.session.world.settings().dla().is_some() {
        view.button(ui, Button::new("Regrow"), Action::ReplayClusterGrowth)
            .on_hover_text("Watch the cluster grow again");
    }
    if view.session.world.planet().is_none() {
        time_control(ui, view);
    }
}

/// The choice of the clock that plays, and its pace.
fn time_control(ui: &mut Ui, view: &mut ViewContext) {
    ui.separator();
    let chosen = view.session.time_scale();
    for (scale, help) in [
        (TimeScale::Minutes, "The water flows"),
        (TimeScale::Seasons, "Snow falls and melts, and a year takes about a minute"),
        (TimeScale::Ages, "Mountains rise, and rivers, ice, wind, waves and lava shape them"),
    ] {
        let button = Button::selectable(scale == chosen, format!("{scale:?}"));
        view.button(ui, button, Action::SetTimeScale(scale)).on_hover_text(help);
    }
    let entries = match chosen {
        TimeScale::Ages => {
            view.draft.pacing_table().and_then(|(table, _)| table_at(&mut view.draft, table)).map(Table::entries)
        }
        _ => view.draft.water.as_mut().map(Table::entries),
    };
    if let Some(pace) = entries.into_iter().flatten().find(|entry| entry.spec.name == "pace") {
        widgets::inline(ui, pace);
    }
}

fn camera_controls(ui: &mut Ui, view: &mut ViewContext) {
    if view.draft.planet().is_some_and(|planet| planet.site.is_some()) {
        view.button(ui, Button::new("Back to orbit"), Action::Request(Transition::Orbit))
            .on_hover_text("See the whole planet, and leave this land");
    }
    for (mode, name, help) in [
        (NavigationMode::Orbit, "Orbit", "Drag to circle the view's centre (F)"),
        (NavigationMode::Fly, "Fly", "Drag to look around, and fly with W A S D Q E (F)"),
    ] {
        let button = Button::selectable(view.session.workspace.navigation == mode && !view.draft.camera.walk, name);
        view.button(ui, button, Action::SetNavigation(mode)).on_hover_text(help);
    }
    let walk = Button::selectable(view.draft.camera.walk, "Walk");
    view.button(ui, walk, Action::ToggleWalking).on_hover_text("Stand at the view's centre, and walk with W A S D (V)");
    let map = Button::selectable(view.draft.camera.map, "Map");
    view.button(ui, map, Action::ToggleMap).on_hover_text("Look straight down (M)");
    if view.draft.sea_level().is_some() {
        ui.toggle_value(&mut view.draft.camera.dive, "Dive").on_hover_text("Let the eye go under the sea");
    }
    ui.toggle_value(&mut view.draft.picture.contours, "Contours").on_hover_text("Draw lines of equal height (C)");
    view.button(ui, Button::new("Home"), Action::ResetCamera).on_hover_text("Go back to the scene's view (Home)");
    ui.menu_button("Views", |ui| bookmarks(ui, view))
        .response
        .on_hover_text("Bookmarks, which a film passes through in order");
}

fn bookmarks(ui: &mut Ui, view: &mut ViewContext) {
    view.button(ui, Button::new("Bookmark this view").shortcut_text("K"), Action::AddBookmark);
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for index in 0..view.draft.camera.path.len() {
            ui.horizontal(|ui| {
                view.button(ui, Button::new(format!("View {}", index + 1)), Action::GoToBookmark(index));
                view.button(ui, Button::new("Remove"), Action::RemoveBookmark(index));
            });
        }
    });
}

fn document_controls(ui: &mut Ui, view: &mut ViewContext) {
    view.button(ui, Button::new("Undo"), Action::Undo).on_hover_text("Take back a stroke or a setting");
    view.button(ui, Button::new("Redo"), Action::Redo);
    ui.menu_button("History", |ui| history(ui, view));
    ui.separator();
    view.button(ui, Button::new("Save world"), Action::SaveWorld)
        .on_hover_text("Save the whole world, to go on with later");
    view.button(ui, Button::new("Export…"), Action::ShowDialog(Dialog::Export))
        .on_hover_text("For Unreal, Unity, Godot, Blender or a GIS");
}

/// The steps of the history, the newest first. A click on one undoes or redoes all that lie between.
fn history(ui: &mut Ui, view: &mut ViewContext) {
    let history = &view.session.history;
    let [present, _] = history.counts();
    let steps: Vec<_> = history.names().enumerate().collect();
    egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
        for (index, name) in steps.into_iter().rev() {
            let text = egui::RichText::new(name);
            if ui.add(Button::selectable(index == present, if index > present { text.weak() } else { text })).clicked()
            {
                (index..present).for_each(|_| view.emit(Action::Undo));
                (present..index).for_each(|_| view.emit(Action::Redo));
            }
        }
    });
}
