//! What a view is given: the model to read, and a place to put the actions that the user asks for.

use egui::{Button, Ui};

use crate::app::actions::Action;
use crate::app::model::{BrushSettings, Session, StackEditor};
use crate::scene::Settings;

pub(super) struct ViewContext<'a> {
    pub session: &'a Session,
    /// A copy of the draft settings for widgets to edit. Any change becomes an `Action::EditSettings`.
    pub draft: Settings,
    /// A copy of the brush for widgets to edit. Any change becomes an `Action::SetBrush`.
    pub brush: BrushSettings,
    /// A copy of the stack editor's state. Any change becomes an `Action::SetStackEditor`.
    pub stack: StackEditor,
    actions: Vec<Action>,
}

impl<'a> ViewContext<'a> {
    pub fn new(session: &'a Session) -> Self {
        let stack = session.workspace.stack;
        Self { session, draft: session.draft.clone(), brush: session.brush.clone(), stack, actions: Vec::new() }
    }

    pub fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Adds a button that emits `action`, and that is disabled while the action is.
    pub fn button(&mut self, ui: &mut Ui, button: Button, action: Action) -> egui::Response {
        let response = ui.add_enabled(action.is_enabled(self.session), button);
        if response.clicked() {
            self.emit(action);
        }
        response
    }

    /// The actions to apply, in order. The edits come first, so that the other actions see them.
    pub fn into_actions(self) -> Vec<Action> {
        let settings = (self.draft != self.session.draft).then(|| Action::EditSettings(Box::new(self.draft)));
        let brush = (self.brush != self.session.brush).then_some(Action::SetBrush(self.brush));
        let stack = (self.stack != self.session.workspace.stack).then_some(Action::SetStackEditor(self.stack));
        settings.into_iter().chain(brush).chain(stack).chain(self.actions).collect()
    }
}
