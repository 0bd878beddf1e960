//! Every key and gesture.

use egui::{Grid, Ui};

use crate::app::actions::{MENUS, spell};
use crate::app::brush::Tool;

const MOUSE: [(&str, &str); 6] = [
    ("Drag", "Turn the view, or use the brush"),
    ("Right drag", "Turn the view"),
    ("Shift+drag", "Pan; the middle button does too"),
    ("Scroll", "Zoom, or fly forward"),
    ("W A S D, Q E", "Move; down and up"),
    ("Ctrl + and −", "Scale the panels"),
];

/// Returns whether it stays open.
pub(super) fn show(ui: &mut Ui) -> bool {
    let actions = MENUS.iter().flat_map(|(_, actions)| *actions);
    let keys: Vec<_> = actions.filter_map(|action| Some((spell(ui, &action.keys?), action.name.to_owned()))).collect();
    let tools = Tool::listings().filter_map(|(tool, key, _)| Some(((*key)?.name().to_owned(), format!("{tool:?}"))));
    let others: Vec<_> =
        MOUSE.map(|(input, effect)| (input.to_owned(), effect.to_owned())).into_iter().chain(tools).collect();
    ui.heading("Keys and mouse");
    ui.horizontal_top(|ui| {
        for (index, rows) in [others, keys].into_iter().enumerate() {
            Grid::new(index).striped(true).spacing([14.0, 3.0]).show(ui, |ui| {
                for (input, effect) in rows {
                    ui.strong(input);
                    ui.label(effect);
                    ui.end_row();
                }
            });
            ui.add_space(16.0);
        }
    });
    !ui.button("Close").clicked()
}
