//! A text box for an expression. A valid one takes effect as it is typed. An invalid one is underlined, and the last
//! valid one stays in effect.

use egui::text::{LayoutJob, TextFormat};
use egui::{Response, RichText, Stroke, TextBuffer, TextEdit, TextStyle, Ui};

use super::Place;
use crate::settings::{Check, Diagnostic, Optional, Slot};

/// Edits an optional expression, which `check` validates. An empty box unsets it.
pub(super) fn show(ui: &mut Ui, setting: &mut dyn Optional, check: Check, label: &Response, place: &Place) {
    let footprints: Vec<_> = place.footprints.iter().map(String::as_str).collect();
    let running = match setting.present() {
        Some(Slot::Text(text)) => text.clone(),
        _ => String::new(),
    };
    // The typed text is stored with the expression that was in effect, and is dropped if that changes, as on an undo.
    let id = ui.scope_id().with("formula");
    let kept = ui.data(|data| data.get_temp::<(String, String)>(id)).filter(|(over, _)| *over == running);
    let mut typed = kept.map_or(running.clone(), |(_, typed)| typed);

    let mistake_in = |text: &str| check(text, &footprints).err().filter(|_| !text.trim().is_empty());
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = underlined(ui, text.as_str(), mistake_in(text.as_str()));
        job.wrap.max_width = width;
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let width = ui.clip_rect().right() - ui.cursor().left() - 24.0;
    let editor = TextEdit::multiline(&mut typed).id(id).desired_rows(1).desired_width(width).hint_text("none");
    // The box wraps a long expression, but Enter ends the edit and adds no line.
    let response = ui.add(editor.return_key(None).layouter(&mut layouter)).labelled_by(label.id);
    if response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        response.surrender_focus();
    }

    let mut running = running;
    if let Some(mistake) = mistake_in(&typed) {
        let note = format!("This {}", mistake.problem);
        ui.scope(|ui| {
            ui.set_max_width(width);
            ui.label(RichText::new(note).color(ui.visuals().error_fg_color));
        });
    } else if typed.trim().is_empty() {
        setting.clear();
        running.clear();
    } else if let Slot::Text(text) = setting.get_or_default() {
        text.clone_from(&typed);
        running.clone_from(&typed);
    }
    ui.data_mut(|data| data.insert_temp(id, (running, typed)));
}

/// Lays out the text with the span of its mistake, if any, underlined in the error colour.
fn underlined(ui: &Ui, text: &str, mistake: Option<Diagnostic>) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), ui.visuals().strong_text_color());
    let color = ui.visuals().error_fg_color;
    let span = mistake.map_or(0..0, |mistake| mistake.span);
    let mut job = LayoutJob::default();
    job.append(&text[..span.start], 0.0, plain.clone());
    job.append(&text[span.clone()], 0.0, TextFormat { color, underline: Stroke::new(2.0, color), ..plain.clone() });
    job.append(&text[span.end..], 0.0, plain);
    job
}
