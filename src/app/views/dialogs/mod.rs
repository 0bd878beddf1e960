//! The dialogs. One is open at a time, and simulated time stops behind it.

mod export;
mod file_chooser;
mod help;
mod import;
mod preferences;
mod start;
mod system_dialog;

use egui::{Button, Context, Id, Modal, Ui};

use export::ExportForm;
use file_chooser::FileChooser;
use import::ImportForm;
use start::StartPage;

use super::context::ViewContext;
use crate::app::actions::Action;
use crate::app::model::{Dialog, Session};

#[derive(Default)]
pub(super) struct Dialogs {
    /// The open dialog's form, with the session's count of dialogs when it was made.
    form: Option<(u64, Form)>,
    /// This form outlives its dialog, as land is exported again and again while it is worked on.
    export: ExportForm,
}

/// What the user has entered in a dialog so far.
enum Form {
    Start(StartPage),
    ChooseFile(FileChooser),
    Import(Box<ImportForm>),
    Export,
    Confirm,
    Preferences,
    Help,
}

impl Form {
    fn new(dialog: &Dialog, context: &Context, session: &Session) -> Self {
        match dialog {
            Dialog::Start => Self::Start(StartPage::new(context)),
            Dialog::ChooseFile(purpose) => Self::ChooseFile(FileChooser::new(purpose, session)),
            Dialog::Import(path) => Self::Import(Box::new(ImportForm::new(path, session.world.gpu()))),
            Dialog::Export => Self::Export,
            Dialog::Confirm(_) => Self::Confirm,
            Dialog::Preferences => Self::Preferences,
            Dialog::Help => Self::Help,
        }
    }
}

impl Dialogs {
    /// Shows the session's dialog. Escape closes it, and so does a click outside the start page, the help or the
    /// preferences.
    pub fn show(&mut self, context: &Context, view: &mut ViewContext) {
        let session = view.session;
        self.form.take_if(|(number, _)| session.dialog.is_none() || *number != session.dialogs_opened);
        let Some(dialog) = &session.dialog else { return };
        let (_, form) = self.form.get_or_insert_with(|| (session.dialogs_opened, Form::new(dialog, context, session)));
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(16.0);
        let modal = Modal::new(Id::unique(std::mem::discriminant(dialog))).frame(frame).show(context, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            match form {
                Form::Start(page) => page.show(ui, view),
                Form::ChooseFile(chooser) => chooser.show(ui, view),
                Form::Import(form) => form.show(ui, view),
                Form::Export => self.export.show(ui, view),
                Form::Confirm => confirm(ui, view),
                Form::Preferences => preferences::show(ui, view),
                Form::Help => help::show(ui, view),
            }
        });
        if modal.should_close() && !(dialog.is_question() && modal.backdrop_response.clicked()) {
            view.emit(Action::CloseDialog);
        }
    }
}

/// Asks whether to save work that is about to be lost.
fn confirm(ui: &mut Ui, view: &mut ViewContext) {
    ui.heading(format!("Save {} first?", view.session.document.name));
    ui.label("It has changes that would be lost.");
    ui.horizontal(|ui| {
        view.button(ui, Button::new("Save it"), Action::Confirm { saves_first: true });
        view.button(ui, Button::new("Discard"), Action::Confirm { saves_first: false });
        view.button(ui, Button::new("Cancel"), Action::CloseDialog);
    });
}
