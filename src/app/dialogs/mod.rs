//! The dialogs. One is open at a time, and the world waits behind it.

mod chooser;
mod export;
mod help;
mod import;
mod start;

use std::path::PathBuf;

use egui::{Context, DragValue, Id, Modal, Slider, TextureHandle, Ui};

use chooser::Chooser;
pub(super) use export::ExportForm;
pub(super) use import::Import;

use super::document::Intent;
use super::preferences::Preferences;
use super::session::Session;
use crate::files::MIB;

pub(super) enum Dialog {
    /// With the presets' pictures, once they are loaded.
    Start(Vec<TextureHandle>),
    Choose(Chooser),
    Import(Box<Import>),
    Export(ExportForm),
    Confirm(Intent),
    Preferences,
    Help,
}

/// What a file is chosen for.
pub(super) enum Purpose {
    Open,
    /// With what to do afterward.
    SaveWorld(Option<Intent>),
    SaveScene,
    SavePicture,
}

impl Dialog {
    /// Whether it must be answered before anything else is done.
    pub fn is_question(&self) -> bool {
        !matches!(self, Self::Start(_) | Self::Help | Self::Preferences)
    }
}

impl Session {
    pub fn choose(&mut self, purpose: Purpose) {
        let known = if let Purpose::SaveScene = purpose { &self.document.link.path } else { &None };
        let name = known
            .as_ref()
            .and_then(|path| path.file_stem())
            .map_or(self.document.stem(), |stem| stem.to_string_lossy().into_owned());
        let folder = known.as_ref().and_then(|path| path.parent()).map_or_else(|| self.usual_folder(), PathBuf::from);
        self.dialog = Some(Dialog::Choose(Chooser::new(purpose, folder, &name)));
    }

    /// That of the last file that was used, or else the working one.
    fn usual_folder(&self) -> PathBuf {
        let last = self.preferences.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        last.map_or_else(|| std::env::current_dir().unwrap_or_default(), PathBuf::from)
    }
}

pub(super) fn show(context: &Context, session: &mut Session) {
    let Some(dialog) = session.dialog.take() else { return };
    let (is_question, id) = (dialog.is_question(), Id::unique(std::mem::discriminant(&dialog)));
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16.0);
    // Each gives itself back for as long as it stays open.
    let modal = Modal::new(id).frame(frame).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        match dialog {
            Dialog::Start(pictures) => start::show(ui, session, pictures).map(Dialog::Start),
            Dialog::Choose(chooser) => chooser.show(ui, session).map(Dialog::Choose),
            Dialog::Import(import) => import.show(ui, session).map(Dialog::Import),
            Dialog::Export(form) => form.show(ui, session).map(Dialog::Export),
            Dialog::Confirm(intent) => confirm(ui, session, intent).map(Dialog::Confirm),
            Dialog::Preferences => preferences(ui, session).then_some(Dialog::Preferences),
            Dialog::Help => help::show(ui).then_some(Dialog::Help),
        }
    });
    let is_dismissed = modal.should_close() && !(is_question && modal.backdrop_response.clicked());
    if is_dismissed || modal.inner.is_none() {
        context.request_repaint();
    }
    session.dialog = session.dialog.take().or(modal.inner.filter(|_| !is_dismissed));
}

fn confirm(ui: &mut Ui, session: &mut Session, intent: Intent) -> Option<Intent> {
    ui.heading(format!("Save {} first?", session.document.name));
    ui.label("It has changes that would be lost.");
    let row = ui.horizontal(|ui| ["Save it", "Discard", "Cancel"].map(|name| ui.button(name).clicked()));
    match row.inner {
        [true, ..] => session.save(Some(intent)),
        [_, true, _] => session.carry_out(intent),
        [.., true] => {}
        _ => return Some(intent),
    }
    None
}

/// Returns whether it stays open.
fn preferences(ui: &mut Ui, session: &mut Session) -> bool {
    let (preferences, used) = (&mut session.preferences, session.history.bytes() as u64 / MIB);
    ui.heading("Preferences");
    ui.horizontal(|ui| {
        ui.label("Display scale");
        for percent in [75, 100, 125, 150, 200] {
            let scale = percent as f32 / 100.0;
            if ui.selectable_label(preferences.scale == scale, format!("{percent}%")).clicked() {
                ui.set_zoom_factor(scale.clamp(*Preferences::SCALES.start(), *Preferences::SCALES.end()));
            }
        }
    });
    ui.add(
        Slider::new(&mut preferences.undo_mib, 16..=32_768)
            .logarithmic(true)
            .text(format!("MiB for undo, of which {used} are in use")),
    );
    ui.horizontal(|ui| {
        ui.label("Autosave unsaved work every");
        ui.add(
            DragValue::new(&mut preferences.autosave_seconds)
                .range(10.0..=3600.0)
                .clamp_existing_to_range(false)
                .suffix(" s"),
        );
    });
    !ui.button("Close").clicked()
}
