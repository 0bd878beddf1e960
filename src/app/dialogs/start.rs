//! The start page: work to recover, the presets, and recent files.

use egui::{Button, ColorImage, Image, RichText, ScrollArea, TextureHandle, Ui, vec2};

use super::Purpose;
use crate::app::session::Session;
use crate::raster::read_picture;
use crate::scene::presets::{self, Preset};

const ACROSS: usize = 4;
const PICTURE: egui::Vec2 = vec2(192.0, 108.0);

pub(super) fn show(ui: &mut Ui, session: &mut Session, mut pictures: Vec<TextureHandle>) -> Option<Vec<TextureHandle>> {
    if pictures.is_empty() {
        pictures = presets::ALL
            .iter()
            .map(|preset| ui.load_texture(preset.name, picture(preset), Default::default()))
            .collect();
    }
    let (mut chosen, mut is_done) = (None, false);
    ui.set_width(ACROSS as f32 * (PICTURE.x + 10.0));
    ui.horizontal(|ui| {
        ui.label(RichText::new("Landform").size(24.0).strong());
        ui.add_space(16.0);
        if ui.button(RichText::new("Open a heightmap, a scene or a world…").size(15.0)).clicked() {
            session.choose(Purpose::Open);
        }
        ui.weak("or drop one on the window");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| is_done = ui.button("Close").clicked());
    });
    let orphans = &mut session.document.autosave.orphans;
    let discarded = orphans.iter().position(|orphan| {
        let minutes = orphan.saved_at().and_then(|moment| moment.elapsed().ok()).unwrap_or_default().as_secs() / 60;
        let age = match minutes {
            0..2 => "a moment".into(),
            2..120 => format!("{minutes} minutes"),
            _ => format!("{} hours", minutes / 60),
        };
        let row = ui.horizontal(|ui| {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("Unsaved work on {} was left {age} ago.", orphan.name()),
            );
            if ui.button("Recover").clicked() {
                chosen = Some(orphan.path.clone());
            }
            ui.button("Delete it").clicked()
        });
        row.inner
    });
    discarded.into_iter().for_each(|index| orphans.remove(index).discard());

    let room = ui.ctx().content_rect().height() - 200.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room.min(440.0)).show(ui, |ui| {
        egui::Grid::new("presets").spacing([8.0, 10.0]).show(ui, |ui| {
            for (index, (preset, picture)) in presets::ALL.iter().zip(&pictures).enumerate() {
                ui.vertical(|ui| {
                    let image = Image::new((picture.id(), PICTURE))
                        .corner_radius(4.0)
                        .alt_text(format!("The preset {}", preset.name));
                    if ui.add(Button::image(image).frame(false)).on_hover_text(preset.summary()).clicked() {
                        chosen = Some(preset.name.into());
                    }
                    ui.strong(preset.name);
                });
                if (index + 1) % ACROSS == 0 {
                    ui.end_row();
                }
            }
            ui.vertical(|ui| {
                ui.set_width(PICTURE.x);
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.weak(if session.preferences.recent.is_empty() {
                    "Your recent files will be here."
                } else {
                    "Recent files"
                });
                for path in &session.preferences.recent {
                    let name =
                        Button::new(path.file_name().unwrap_or_default().to_string_lossy()).frame(false).truncate();
                    if ui.add(name).on_hover_text(path.display().to_string()).clicked() {
                        chosen = Some(path.clone());
                    }
                }
            });
        });
    });
    chosen.iter().for_each(|path| session.open(path));
    (chosen.is_none() && !is_done).then_some(pictures)
}

fn picture(preset: &Preset) -> ColorImage {
    let (size, codes) = read_picture(preset.picture).expect("a test reads each preset's picture");
    ColorImage::from_rgb(size.map(|side| side as usize), &codes)
}
