//! The messages over the picture, and the row above the settings that resets the world or shows a build's progress.

use egui::{Area, Button, CollapsingHeader, Color32, Frame, Id, Rect, RichText, Ui, vec2};

use super::context::ViewContext;
use crate::app::actions::Action;
use crate::app::model::Transition;

const MAX_MESSAGE_WIDTH: f32 = 560.0;

/// Shows any error, news and warnings in the top left corner of `picture`, where they move no control.
pub(super) fn show_messages(ui: &Ui, view: &mut ViewContext, picture: Rect) {
    let session = view.session;
    let warnings = session.world.warnings();
    if session.problem.is_none() && session.notice.is_none() && warnings.is_empty() {
        return;
    }
    let width = (picture.width() - 40.0).clamp(120.0, MAX_MESSAGE_WIDTH);
    let area = Area::new(Id::unique("messages")).fixed_pos(picture.min + vec2(10.0, 10.0)).default_width(width);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(width);
            if let Some(problem) = &session.problem {
                message(ui, view, problem, ui.visuals().error_fg_color, Action::DismissProblem);
            }
            if let Some(notice) = &session.notice {
                message(ui, view, notice, ui.visuals().strong_text_color(), Action::DismissNotice);
            }
            if !warnings.is_empty() {
                let title = RichText::new("Notes on the scene").color(ui.visuals().warn_fg_color);
                CollapsingHeader::new(title)
                    .default_open(true)
                    .show(ui, |ui| warnings.iter().for_each(|warning| drop(ui.add(egui::Label::new(warning).wrap()))));
            }
        });
    });
}

pub(super) fn show_reset(ui: &mut Ui, view: &mut ViewContext) {
    let session = view.session;
    ui.add_space(4.0);
    // Its widgets come and go, so it has a scope of its own, which keeps the ids of the settings' widgets stable.
    ui.push_id("reset", |ui| {
        if let Some(building) = &session.building {
            return build_progress(ui, view, building.progress);
        }
        // The button is always there, so that a slider does not jump from under the pointer when it becomes needed.
        let button = Button::new("Reset to apply starting values").selected(session.needs_reset);
        let help = "Settings marked * shape the world's start, so they wait for a reset";
        if ui.add_enabled(session.needs_reset, button).on_hover_text(help).on_disabled_hover_text(help).clicked() {
            view.emit(Action::Request(Transition::Reset));
        }
    });
    ui.separator();
}

/// A line of text with a button that emits `dismiss`. A text of several lines can also be copied.
fn message(ui: &mut Ui, view: &mut ViewContext, text: &str, color: Color32, dismiss: Action) {
    ui.horizontal_top(|ui| {
        view.button(ui, Button::new("×").small(), dismiss).on_hover_text("Dismiss");
        if text.contains('\n') && ui.small_button("Copy").clicked() {
            ui.copy_text(text.to_owned());
        }
        ui.add(egui::Label::new(RichText::new(text).color(color)).wrap());
    });
}

/// A progress bar with a button that cancels the build. `progress` is the fraction of the terrain's erosion that is
/// done.
fn build_progress(ui: &mut Ui, view: &mut ViewContext, progress: f32) {
    ui.horizontal(|ui| {
        view.button(ui, Button::new("Cancel"), Action::CancelBuild)
            .on_hover_text("Stop, and keep the last world (Esc)");
        let is_carving = progress > 0.0 && progress < 1.0;
        let text = if is_carving {
            format!("Shaping the land: {:.0}%", 100.0 * progress)
        } else {
            "Building the world".into()
        };
        ui.add(egui::ProgressBar::new(progress).text(text));
    });
}
