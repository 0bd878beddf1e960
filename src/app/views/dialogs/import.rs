//! The import dialog: a preview of a raster, the part of it to take, and what to use it as.

use std::path::{Path, PathBuf};

use egui::{Button, Color32, ColorImage, ComboBox, Key, Rect, Sense, Slider, Stroke, StrokeKind, TextureHandle, Ui};
use glam::{UVec2, Vec3};

use crate::app::actions::Action;
use crate::app::model::{Session, Transition};
use crate::app::views::context::ViewContext;
use crate::app::views::{toolbox, widgets};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::raster::{Raster, Resampling, cells};
use crate::scene::Scene;
use crate::settings::entry_at;
use crate::terrain::{Crop, TerrainSettings, Upsampling};

const PREVIEW_SIDE: u32 = 320;
/// The most cells along a side that are offered at first, on a software adapter.
const SOFTWARE_SIDE: u32 = 1024;
/// The most cells along a side that are offered at first, on a real GPU.
const HARDWARE_SIDE: u32 = 4096;

pub(super) struct ImportForm {
    path: PathBuf,
    raster: Result<Raster>,
    preview: Option<TextureHandle>,
    terrain: TerrainSettings,
    /// The most cells along a side or, with `resamples`, exactly the cells along the longer side.
    side: u32,
    resamples: bool,
    /// The dotted key of the setting that the raster is for, such as `water.rain`. With none, it becomes the terrain.
    field: Option<String>,
}

impl ImportForm {
    pub fn new(path: &Path, gpu: &Gpu) -> Self {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let side = if gpu.is_software() { SOFTWARE_SIDE } else { HARDWARE_SIDE };
        let terrain = TerrainSettings::default();
        Self { raster: Raster::open(&path), path, preview: None, terrain, side, resamples: false, field: None }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        let session = view.session;
        ui.set_width(720.0);
        ui.heading(format!("Import {}", self.path.file_name().unwrap_or_default().to_string_lossy()));
        let read = self.terrain.read.clone();
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(PREVIEW_SIDE as f32);
                self.show_preview(ui);
            });
            ui.vertical(|ui| self.show_options(ui, session));
        });
        if read != self.terrain.read {
            self.raster = Raster::open_as(&self.path, &self.terrain.read);
            self.preview = None;
        }
        let buttons = ui.horizontal(|ui| {
            [ui.add_enabled(self.raster.is_ok(), Button::new("Import")), ui.button("Cancel")]
                .map(|button| button.clicked())
        });
        let is_entered =
            self.raster.is_ok() && !ui.egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(Key::Enter));
        let [accepts, cancels] = buttons.inner;
        if accepts || is_entered {
            view.emit(Action::CloseDialog);
            view.emit(self.import_action(session).unwrap_or_else(Action::ReportError));
        } else if cancels {
            view.emit(Action::CloseDialog);
        }
    }

    /// Shows the raster's hillshade, on which a drag crops it and a click removes the crop, and then its size and
    /// warnings.
    fn show_preview(&mut self, ui: &mut Ui) {
        let raster = match &self.raster {
            Ok(raster) => raster,
            Err(error) => return drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string())),
        };
        let preview =
            self.preview.get_or_insert_with(|| ui.load_texture("import", hillshade(raster), Default::default()));
        let picture = ui.add(egui::Image::new(&*preview).alt_text("The heightmap").sense(Sense::click_and_drag()));
        let area = picture.rect;
        let size = egui::vec2(raster.width() as f32, raster.height() as f32);
        let dragged = picture
            .interact_pointer_pos()
            .zip(ui.input(|input| input.pointer.press_origin()))
            .filter(|_| picture.dragged());
        if let Some((start, end)) = dragged {
            let part = Rect::from_two_pos(area.clamp(start), area.clamp(end));
            let [corner, far] = [part.min, part.max]
                .map(|point| (point - area.min) / area.size() * size)
                .map(|cell| UVec2::new(cell.x as u32, cell.y as u32));
            self.terrain.crop = ((far - corner).min_element() >= 2)
                .then(|| Crop { corner: corner.into(), size: (far - corner).into() });
        }
        self.terrain.crop.take_if(|_| picture.clicked());
        if let Some(crop) = self.terrain.crop.as_ref().filter(|_| self.field.is_none()) {
            let [corner, part] =
                [crop.corner, crop.size].map(|[x, y]| egui::vec2(x as f32, y as f32) / size * area.size());
            let outline = Stroke::new(2.0, Color32::from_rgb(255, 205, 65));
            ui.painter_at(area).rect_stroke(
                Rect::from_min_size(area.min + corner, part),
                0.0,
                outline,
                StrokeKind::Inside,
            );
        }
        let cell = raster.cell_size().map_or(String::new(), |[x, y]| format!(" of {x:.2} × {y:.2} m"));
        ui.label(format!("{} × {} cells{cell}", raster.width(), raster.height()));
        raster.notes.iter().for_each(|note| drop(ui.colored_label(ui.visuals().warn_fg_color, note)));
    }

    /// Shows what to use the raster as and, for a terrain, its number of cells and how to read it.
    fn show_options(&mut self, ui: &mut Ui, session: &Session) {
        let title = |field: &Option<String>| {
            field.as_ref().map_or("the terrain".into(), |key| toolbox::title(key, &session.draft))
        };
        ui.horizontal(|ui| {
            let label = ui.label("Use it as");
            let list =
                ComboBox::from_id_salt("use").height(420.0).selected_text(title(&self.field)).show_ui(ui, |ui| {
                    for field in std::iter::once(None)
                        .chain(toolbox::fields(&session.draft).into_iter().map(|(key, _)| Some(key)))
                    {
                        ui.selectable_value(&mut self.field, field.clone(), title(&field));
                    }
                });
            list.response.labelled_by(label.id);
        });
        if self.field.is_some() {
            ui.weak("It is laid over the present land: by its position if both have one, and otherwise edge to edge.");
            return;
        }
        if let Some([columns, rows]) = self.cells() {
            let mut side = columns.max(rows);
            if ui
                .add(
                    Slider::new(&mut side, 16..=8192)
                        .logarithmic(true)
                        .clamping(egui::SliderClamping::Edits)
                        .text("cells on the longer side"),
                )
                .changed()
            {
                self.side = side;
                self.resamples = true;
            }
            ui.weak(format!("The world gets {columns} × {rows} cells. Drag on the picture to crop it."));
        }
        // An image holds pixel values with no unit, so it needs a range of heights in place of a scale.
        let has_codes =
            self.raster.as_ref().is_ok_and(|raster| raster.full_scale.or(raster.possible_full_scale).is_some());
        let names =
            ["cell_size", if has_codes { "height_range" } else { "height_scale" }, "nodata", "deterrace", "read"];
        ui.spacing_mut().slider_width = 108.0;
        ui.set_clip_rect(ui.clip_rect().with_min_x(ui.cursor().left()));
        widgets::all_rows(ui, &mut self.terrain, None, &widgets::Place::default(), |spec| names.contains(&spec.name));
    }

    /// The columns and rows of the file, or of the part that is cropped.
    fn file_cells(&self) -> Option<[u32; 2]> {
        self.raster.as_ref().ok().map(|raster| self.terrain.crop.as_ref().map_or(raster.size, |crop| crop.size))
    }

    /// The columns and rows that the world will get.
    fn cells(&self) -> Option<[u32; 2]> {
        let own = self.file_cells()?;
        let factor = f64::from(self.side) / f64::from(own[0].max(own[1]));
        Some(if self.resamples || factor < 1.0 {
            own.map(|side| ((f64::from(side) * factor).round() as u32).max(2))
        } else {
            own
        })
    }

    /// The action that opens the raster as a new scene's terrain, or gives it to the chosen field.
    fn import_action(&self, session: &Session) -> Result<Action> {
        let Some(key) = &self.field else {
            let mut scene = Scene::open(&self.path)?;
            let cells = self.cells().filter(|cells| Some(*cells) != self.file_cells());
            // The dialog's cell size is that of the file, and the scene's is that of the world.
            let finer =
                cells.zip(self.file_cells()).map_or(1.0, |(cells, own)| f64::from(own[0]) / f64::from(cells[0]));
            scene.settings.terrain = TerrainSettings {
                file: scene.settings.terrain.file.take(),
                cells,
                cell_size: self.terrain.cell_size.map(|side| side * finer),
                upsampling: Upsampling::Cubic,
                ..self.terrain.clone()
            };
            return Ok(Action::Request(Transition::Open(Box::new(scene))));
        };
        // An image's pixel values have no unit, so white stands for the top of the field's slider.
        let slider = entry_at(&mut session.draft.clone(), key).and_then(|entry| entry.spec.slider);
        let full_scale = self.raster.as_ref().map_err(Clone::clone)?.full_scale;
        let scale = full_scale.and(slider).map_or(1.0, |[_, white]| white);
        Ok(Action::ImportField { key: key.clone(), path: self.path.clone(), scale })
    }
}

/// A small hillshade of a raster, lit from the north-west and paler where it is higher.
fn hillshade(raster: &Raster) -> ColorImage {
    let factor = f64::from(PREVIEW_SIDE) / f64::from(raster.width().max(raster.height()));
    let size = raster.size.map(|side| ((f64::from(side) * factor) as u32).max(2));
    let mut small = Raster::new(size, raster.window(size, [0.0; 2], raster.size.map(f64::from), Resampling::Smooth));
    small.stretch([0.0, 1.0]);
    let pixel = |[x, y]: [u32; 2]| {
        let here = small.at(x, y);
        let rise = small.at((x + 1).min(size[0] - 1), (y + 1).min(size[1] - 1)) - here;
        // Ground that rises toward the south-east faces the light. `tanh` keeps the brightness from 0.3 to 1.3.
        let light = 0.8 + 0.5 * (25.0 * if rise.is_nan() { 0.0 } else { rise }).tanh();
        let [red, green, blue] =
            (Vec3::new(70.0, 105.0, 70.0).lerp(Vec3::new(235.0, 225.0, 205.0), here) * light).into();
        Color32::from_rgb(red as u8, green as u8, blue as u8)
    };
    ColorImage::new(size.map(|side| side as usize), cells(size).map(pixel).collect())
}
