//! The window's views. Each reads the model and emits actions, and keeps only what belongs to its own display.

mod basics;
mod color_ramp;
mod context;
mod dialogs;
mod frame_profiler;
mod hydrographs;
mod icons;
mod menu_bar;
mod notices;
mod plots;
mod populations;
mod probe;
mod rule_editor;
mod settings_panel;
mod stack_panel;
mod status_bar;
mod studio;
mod theme;
mod timeline;
mod toolbar;
mod toolbox;
mod viewport;
mod water_budget;
mod widgets;

use egui::{Panel, ScrollArea, Ui};

use context::ViewContext;
use dialogs::Dialogs;
use frame_profiler::FrameProfiler;
pub(super) use frame_profiler::FrameTimes;
use plots::Plots;
use settings_panel::SettingsPanel;
#[cfg(test)]
pub(super) use settings_panel::Tab;
use studio::Studio;
pub(super) use theme::apply_theme;
pub(super) use viewport::{Picture, ShowPicture, Viewport};

use super::actions::Action;
use super::model::{Preferences, Session};
use crate::error::Result;

/// The state that the views keep from one frame to the next.
#[derive(Default)]
pub(super) struct Views {
    pub settings: SettingsPanel,
    pub studio: Studio,
    pub plots: Plots,
    pub profiler: FrameProfiler,
    pub viewport: Viewport,
    dialogs: Dialogs,
    /// The actions that are waiting for a task to give the world back, oldest first.
    pub deferred: Vec<Action>,
}

impl Views {
    /// The actions of the keyboard shortcuts that were pressed.
    pub fn read_shortcuts(&self, ui: &mut Ui, session: &Session) -> Vec<Action> {
        let mut view = ViewContext::new(session);
        menu_bar::read_shortcuts(ui, &mut view);
        view.into_actions()
    }

    /// Shows the open dialog, if there is one.
    pub fn show_dialog(&mut self, ui: &Ui, session: &Session) -> Vec<Action> {
        let mut view = ViewContext::new(session);
        self.dialogs.show(ui.ctx(), &mut view);
        view.into_actions()
    }

    /// Shows the bars and the panels around the picture.
    pub fn show_panels(&mut self, ui: &mut Ui, session: &Session) -> Vec<Action> {
        let mut view = ViewContext::new(session);
        self.profiler.show(ui.ctx(), &mut view);
        Panel::top("toolbar").show(ui, |ui| toolbar::show(ui, &mut view));
        Panel::bottom("status").show(ui, |ui| status_bar::show(ui, &mut view));
        if session.workspace.shows_studio {
            Panel::left("studio").default_size(520.0).min_size(420.0).show(ui, |ui| self.studio.panel(ui, &mut view));
        } else {
            self.show_world_panels(ui, &mut view);
        }
        // Changes are committed only while no button is down, so that a whole drag of a slider is one undo step.
        view.stack.is_held = view.stack.is_open && ui.input(|input| input.pointer.primary_down());
        if !ui.input(|input| input.pointer.any_down()) {
            view.emit(Action::CommitChanges);
        }
        view.into_actions()
    }

    /// Reads the pointer and the keys over the picture, which move the camera and use the tools.
    pub fn read_picture_input(&mut self, ui: &mut Ui, session: &Session) -> Result<Vec<Action>> {
        let mut view = ViewContext::new(session);
        if ui.zoom_factor() != session.preferences.scale {
            view.emit(Action::SetPreferences(Preferences { scale: ui.zoom_factor(), ..session.preferences.clone() }));
        }
        self.viewport.read_input(ui, &mut view)?;
        Ok(view.into_actions())
    }

    /// Fills what the panels have left with the world, or with the plant that the studio is designing.
    pub fn show_picture(&mut self, ui: &mut Ui, session: &Session, show_picture: ShowPicture) -> Result<()> {
        if session.workspace.shows_studio {
            self.studio.picture(ui, session.world.gpu());
        }
        self.viewport.show(ui, session, &self.plots.river.samples, show_picture)
    }

    /// Shows the settings, the tools and the plots.
    fn show_world_panels(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        Panel::left("settings").default_size(410.0).min_size(300.0).show(ui, |ui| {
            notices::show_reset(ui, view);
            self.settings.show(ui, view);
        });
        if view.session.world.planet().is_none() {
            Panel::right("brushes").exact_size(toolbox::WIDTH).resizable(false).show(ui, |ui| {
                ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                    // This leaves room for the panel's margins.
                    ui.set_max_width(toolbox::WIDTH - 18.0);
                    toolbox::show(ui, view);
                });
            });
        }
        timeline::show(ui, view);
        self.plots.show(ui, view);
        notices::show_messages(ui, view, ui.available_rect_before_wrap());
    }
}
