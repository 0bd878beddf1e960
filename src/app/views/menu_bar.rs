//! The menus, and their keyboard shortcuts.

use egui::{Button, Key, KeyboardShortcut, MenuBar, Modifiers, Ui};

use super::context::ViewContext;
use crate::app::actions::{MENUS, REDO_ALIAS, tool_key};
use crate::app::model::{Dialog, Tool};

/// A shortcut as the user's platform writes it, such as "Ctrl+S".
pub(super) fn shortcut_text(ui: &Ui, shortcut: &KeyboardShortcut) -> String {
    if shortcut.modifiers.is_none() {
        shortcut.logical_key.symbol_or_name().into()
    } else {
        ui.format_shortcut(shortcut)
    }
}

pub(super) fn show(ui: &mut Ui, view: &mut ViewContext) {
    MenuBar::new().ui(ui, |ui| {
        for (title, items) in MENUS {
            ui.menu_button(title, |ui| {
                for item in items {
                    let shortcut = item.shortcut.map(|shortcut| shortcut_text(ui, &shortcut)).unwrap_or_default();
                    view.button(ui, Button::new(item.name).shortcut_text(shortcut), (item.action)());
                }
            });
        }
    });
}

/// Emits the action of each shortcut that was pressed. Keys that edit text are left to any text box or dialog, and no
/// shortcut acts behind a dialog that must be answered.
pub(super) fn read_shortcuts(ui: &mut Ui, view: &mut ViewContext) {
    let dialog = view.session.dialog.as_ref();
    let is_typing = ui.egui_wants_keyboard_input() || dialog.is_some();
    let items = MENUS.iter().flat_map(|(_, items)| *items).chain([&REDO_ALIAS]);
    let mut shortcuts: Vec<_> = items.filter_map(|item| Some((item.shortcut?, item.action))).collect();
    // egui also matches a shortcut when Shift is held, so those that need Shift must be tried first.
    shortcuts.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
    for (KeyboardShortcut { modifiers, logical_key: key }, action) in shortcuts {
        let is_function_key = [Key::F1, Key::F3, Key::F12].contains(&key);
        let edits_text = (modifiers.is_none() && !is_function_key) || [Key::Z, Key::Y].contains(&key);
        let is_blocked = dialog.is_some_and(Dialog::is_question) || (edits_text && is_typing);
        if !is_blocked && action().is_enabled(view.session) {
            let presses = ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
            (0..presses).for_each(|_| view.emit(action()));
        }
    }
    let is_pressed = |key| !is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if let Some(tool) = Tool::all().find(|tool| tool_key(*tool).is_some_and(is_pressed)) {
        view.brush.choose(tool);
    }
}
