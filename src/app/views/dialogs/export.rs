//! The export dialog.

use egui::{Button, ComboBox, DragValue, Grid, Key, TextEdit, Ui};

use super::file_chooser::typed_path;
use super::system_dialog::{SystemDialog, chosen};
use crate::app::actions::Action;
use crate::app::views::context::ViewContext;
use crate::export::{Engine, Export, Layout};

pub(super) struct ExportForm {
    /// The name of the document that these choices were made for.
    document: String,
    export: Export,
    /// Whether the scene is evaluated at the export's size, and not resampled.
    builds: bool,
    /// The folder, once the user has named one.
    folder: Option<String>,
    system: SystemDialog,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            document: String::new(),
            export: Export::new(Engine::Unreal),
            builds: false,
            folder: None,
            system: SystemDialog::default(),
        }
    }
}

impl ExportForm {
    pub fn show(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        let session = view.session;
        if self.document != session.document.name {
            *self = Self { document: session.document.name.clone(), ..Self::default() };
        }
        ui.set_width(480.0);
        ui.heading("Export the land as it is now");
        ui.horizontal(|ui| {
            for engine in Engine::ALL {
                if ui.selectable_label(self.export.engine == engine, engine.title()).clicked() {
                    self.export = Export { engine, size: None, ..self.export };
                }
            }
        });
        let default_folder = session.default_folder().join(format!(
            "{}-{}",
            session.document.stem(),
            self.export.engine.title().to_lowercase()
        ));
        let mut folder = self.folder.clone().unwrap_or_else(|| default_folder.to_string_lossy().into_owned());
        let layout = match self.builds {
            true => Layout::for_build(&self.export, session.world.grid()).map(|(layout, _)| layout),
            false => Layout::new(&self.export, session.world.grid()),
        };
        let folder_id = ui.make_persistent_id("folder");
        // In any other widget, Enter belongs to that widget.
        let enter_exports = ui.memory(|memory| memory.focused()).is_none_or(|focused| focused == folder_id);
        Grid::new("export").spacing([12.0, 8.0]).show(ui, |ui| {
            // Options that give no valid layout show a common size.
            self.sizes(ui, layout.as_ref().map_or(1025, |layout| layout.side));
            let label = ui.label("Folder");
            ui.horizontal(|ui| {
                let field = TextEdit::singleline(&mut folder).id(folder_id).desired_width(300.0);
                if ui.add(field).labelled_by(label.id).changed() {
                    self.folder = Some(folder.clone());
                }
                if ui.add_enabled(!self.system.is_open(), Button::new("Browse…")).clicked() {
                    self.system.open(ui.ctx(), chosen(rfd::AsyncFileDialog::new().pick_folder()));
                }
                if let Some(path) = self.system.poll() {
                    self.folder = Some(path.to_string_lossy().into_owned());
                }
            });
        });
        match &layout {
            Ok(_) if session.world.planet().is_some() => {
                ui.weak("A planet goes to Blender or a GIS, as maps and a globe.")
            }
            Ok(Layout { size: [columns, rows], spacing: [across, down], .. }) => {
                ui.weak(format!("Each tile has {columns} × {rows} samples, {across:.2} × {down:.2} m apart."))
            }
            Err(error) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
        };
        let path = session.default_folder().join(typed_path(&folder));
        if path.join("manifest.json").exists() {
            ui.colored_label(ui.visuals().warn_fg_color, "This replaces the export that is there.");
        }
        let is_ready = layout.is_ok() && !folder.trim().is_empty();
        let buttons = ui.horizontal(|ui| {
            [ui.add_enabled(is_ready, Button::new("Export")), ui.button("Cancel")].map(|button| button.clicked())
        });
        let [accepts, cancels] = buttons.inner;
        if accepts || (is_ready && enter_exports && ui.input(|input| input.key_pressed(Key::Enter))) {
            view.emit(Action::CloseDialog);
            let action = if self.builds { Action::BuildTiles } else { Action::Export };
            view.emit(action(self.export.clone(), path));
        } else if cancels {
            view.emit(Action::CloseDialog);
        }
    }

    /// The grid rows for the size of a tile, the number of tiles and the plants. `size` is the size now in effect.
    fn sizes(&mut self, ui: &mut Ui, mut size: u32) {
        let export = &mut self.export;
        let shown = size;
        ui.label("Size of a tile");
        // An engine that lists no sizes accepts any.
        if export.engine.sizes().is_empty() {
            ui.add(DragValue::new(&mut size).range(2..=16_384));
        } else {
            ComboBox::from_id_salt("size").selected_text(size.to_string()).show_ui(ui, |ui| {
                export
                    .engine
                    .sizes()
                    .iter()
                    .for_each(|listed| drop(ui.selectable_value(&mut size, *listed, listed.to_string())));
            });
        }
        export.size = if size == shown { export.size } else { Some(size) };
        ui.end_row();
        ui.label("Tiles");
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut export.tiles[0]).range(1..=64).speed(0.05).suffix(" across"));
            ui.add(DragValue::new(&mut export.tiles[1]).range(1..=64).speed(0.05).suffix(" down"));
        });
        ui.end_row();
        // The checkbox chooses between no limit on the number of plants and a limit of zero.
        let mut has_plants = export.most_plants.is_none();
        ui.label("");
        ui.checkbox(&mut has_plants, "With the plants and the debris");
        export.most_plants = (!has_plants).then_some(0);
        export.most_debris = export.most_plants;
        ui.end_row();
        ui.label("");
        ui.checkbox(&mut self.builds, "Build at this size").on_hover_text(
            "Draws the terrain, the stack and the surface again on each tile's own samples, instead of resampling them",
        );
        ui.end_row();
    }
}
