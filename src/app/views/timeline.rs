//! The bar under the picture in Ages, which scrubs through the keyframes and chooses a branch.

use egui::{Button, Panel, Slider, Ui};

use super::context::ViewContext;
use crate::app::actions::Action;
use crate::app::model::{Position, TimeScale};

pub(super) fn show(ui: &mut Ui, view: &mut ViewContext) {
    if view.session.time_scale() == TimeScale::Ages {
        Panel::bottom("timeline").show(ui, |ui| ui.horizontal(|ui| controls(ui, view)));
    }
}

fn controls(ui: &mut Ui, view: &mut ViewContext) {
    let timeline = &view.session.timeline;
    let shown = timeline.wanted.unwrap_or(timeline.position);
    let years = timeline.years(shown.branch);
    let label = ui.label("Timeline").on_hover_text("Drag to go back. Playing on from there starts a new branch");
    for branch in (0..timeline.branch_count()).filter(|_| timeline.branch_count() > 1) {
        let button = Button::selectable(branch == shown.branch, char::from(b'A' + branch as u8).to_string());
        let last = Position { branch, keyframe: timeline.years(branch).len() - 1 };
        view.button(ui, button, Action::ScrubTo(last)).on_hover_text("Go to the end of this branch");
    }
    let mut keyframe = shown.keyframe;
    ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
    let slider = Slider::new(&mut keyframe, 0..=years.len().saturating_sub(1)).show_value(false).trailing_fill(true);
    ui.add_enabled(years.len() > 1, slider).labelled_by(label.id);
    ui.monospace(years_text(years.get(keyframe).copied().unwrap_or(view.session.world.years())));
    if keyframe != shown.keyframe {
        view.emit(Action::ScrubTo(Position { keyframe, ..shown }));
    }
}

/// A span of geological time, in the unit that suits it.
pub(super) fn years_text(years: f64) -> String {
    match years {
        1e6.. => format!("{:.3} Myr", years / 1e6),
        1e3.. => format!("{:.1} kyr", years / 1e3),
        _ => format!("{years:.0} yr"),
    }
}
