//! The start page: work to recover, the presets, and recent files.

use egui::{Button, ColorImage, Context, Image, RichText, ScrollArea, TextureHandle, Ui, vec2};

use crate::app::actions::Action;
use crate::app::model::{Dialog, FilePurpose};
use crate::app::views::context::ViewContext;
use crate::raster::read_picture;
use crate::scene::presets::{self, Preset};

const COLUMNS: usize = 4;
const THUMBNAIL_SIZE: egui::Vec2 = vec2(192.0, 108.0);

pub(super) struct StartPage {
    /// The picture of each preset.
    pictures: Vec<TextureHandle>,
}

impl StartPage {
    pub fn new(context: &Context) -> Self {
        let load = |preset: &Preset| context.load_texture(preset.name, picture(preset), Default::default());
        Self { pictures: presets::ALL.iter().map(load).collect() }
    }

    pub fn show(&self, ui: &mut Ui, view: &mut ViewContext) {
        let session = view.session;
        let mut chosen = None;
        ui.set_width(COLUMNS as f32 * (THUMBNAIL_SIZE.x + 10.0));
        ui.horizontal(|ui| {
            ui.label(RichText::new("Landform").size(24.0).strong());
            ui.add_space(16.0);
            if ui.button(RichText::new("New terrain").size(15.0)).clicked() {
                view.emit(Action::CloseDialog);
                view.emit(Action::NewTerrain);
            }
            if ui.button(RichText::new("Open a heightmap, a scene or a world…").size(15.0)).clicked() {
                view.emit(Action::ShowDialog(Dialog::ChooseFile(FilePurpose::Open)));
            }
            ui.weak("or drop one on the window");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                view.button(ui, Button::new("Close"), Action::CloseDialog)
            });
        });
        let discarded = session.document.autosave.orphans.iter().position(|orphan| {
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
        discarded.into_iter().for_each(|index| view.emit(Action::DeleteAutosave(index)));

        let height = ui.ctx().content_rect().height() - 200.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(440.0)).show(ui, |ui| {
            egui::Grid::new("presets").spacing([8.0, 10.0]).show(ui, |ui| {
                for (index, (preset, picture)) in presets::ALL.iter().zip(&self.pictures).enumerate() {
                    ui.vertical(|ui| {
                        let image = Image::new((picture.id(), THUMBNAIL_SIZE))
                            .corner_radius(4.0)
                            .alt_text(format!("The preset {}", preset.name));
                        if ui.add(Button::image(image).frame(false)).on_hover_text(preset.summary()).clicked() {
                            chosen = Some(preset.name.into());
                        }
                        ui.strong(preset.name);
                    });
                    if (index + 1) % COLUMNS == 0 {
                        ui.end_row();
                    }
                }
                ui.vertical(|ui| {
                    ui.set_width(THUMBNAIL_SIZE.x);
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
        if let Some(path) = chosen {
            view.emit(Action::CloseDialog);
            view.emit(Action::Open(path));
        }
    }
}

/// Decodes a preset's thumbnail.
fn picture(preset: &Preset) -> ColorImage {
    let (size, codes) = read_picture(preset.picture).expect("a test reads each preset's picture");
    ColorImage::from_rgb(size.map(|side| side as usize), &codes)
}
