//! Choosing a file. It is drawn here because a Linux desktop may have no dialog of its own to lend.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Key, ScrollArea, TextEdit, Ui};

use super::Purpose;
use crate::app::session::Session;
use crate::{files, raster};

pub(in crate::app) struct Chooser {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its name.
    listing: Vec<(bool, String)>,
    /// A name in the folder, or a whole path.
    name: String,
    /// The file that the user has been told would be replaced.
    warned_of: Option<PathBuf>,
    is_focused: bool,
}

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a world, a scene or a heightmap",
            Self::SaveWorld(_) => "Save the world",
            Self::SaveScene => "Save the scene",
            Self::SavePicture => "Save a screenshot",
        }
    }

    fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open => [&["landform", "toml", "lsys"][..], &raster::EXTENSIONS].concat(),
            Self::SaveWorld(_) => vec!["landform"],
            Self::SaveScene => vec!["toml"],
            Self::SavePicture => vec!["png"],
        }
    }
}

impl Chooser {
    pub fn new(purpose: Purpose, folder: PathBuf, stem: &str) -> Self {
        let name =
            if let Purpose::Open = purpose { String::new() } else { format!("{stem}.{}", purpose.extensions()[0]) };
        let mut chooser =
            Self { purpose, folder: PathBuf::new(), listing: Vec::new(), name, warned_of: None, is_focused: false };
        chooser.enter(folder);
        chooser
    }

    fn is_saving(&self) -> bool {
        !matches!(self.purpose, Purpose::Open)
    }

    fn enter(&mut self, folder: PathBuf) {
        let (entries, wanted) = (std::fs::read_dir(&folder).into_iter().flatten().flatten(), self.purpose.extensions());
        self.listing =
            entries.map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned())).collect();
        self.listing.retain(|(is_file, name)| {
            !name.starts_with('.') && (!is_file || wanted.contains(&files::extension(name).as_str()))
        });
        self.listing.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        (self.folder, self.is_focused) = (folder, false);
    }

    pub fn show(mut self, ui: &mut Ui, session: &mut Session) -> Option<Self> {
        ui.set_width(520.0);
        ui.heading(self.purpose.title());
        let mut is_chosen = self.browse(ui);
        is_chosen |= self.type_name(ui);
        let (path, verb) = (self.path(), if self.is_saving() { "Save here" } else { "Open" });
        let is_warned = self.warned_of.as_ref() == Some(&path);
        if is_warned {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "A file of that name is there. Choose it again to replace it.",
            );
        }
        let [accepts, cancels, borrows] = ui
            .horizontal(|ui| {
                let accept =
                    ui.add_enabled(!self.name.trim().is_empty(), Button::new(if is_warned { "Replace" } else { verb }));
                [accept, ui.button("Cancel"), ui.button("System dialog…")].map(|button| button.clicked())
            })
            .inner;
        if cancels {
            return None;
        }
        if let Some(path) = borrows.then(|| self.ask_system()).flatten() {
            // It has asked about replacing.
            (self.name, self.warned_of, is_chosen) = (path.to_string_lossy().into_owned(), Some(path), true);
        }
        if (accepts || is_chosen) && !self.name.trim().is_empty() { self.accept(session) } else { Some(self) }
    }

    /// Returns whether a file was chosen.
    fn browse(&mut self, ui: &mut Ui) -> bool {
        let (mut entered, mut is_chosen) = (None, false);
        ui.horizontal(|ui| {
            let places = [
                ("Up", self.folder.parent().map(Path::to_owned)),
                ("Home folder", dirs::home_dir()),
                ("Downloads", dirs::download_dir()),
            ];
            for (name, place) in places.into_iter().filter(|(_, place)| place.is_some()) {
                if ui.button(name).clicked() {
                    entered = place;
                }
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        let (list, row) = (
            ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false),
            ui.spacing().interact_size.y,
        );
        list.show_rows(ui, row, self.listing.len(), |ui, rows| {
            for (is_file, name) in &self.listing[rows] {
                let item =
                    ui.selectable_label(*name == self.name, if *is_file { name.clone() } else { format!("{name}/") });
                if item.clicked() && *is_file {
                    (self.name, is_chosen) = (name.clone(), !self.is_saving());
                } else if item.clicked() {
                    entered = Some(self.folder.join(name));
                }
            }
        });
        entered.into_iter().for_each(|folder| self.enter(folder));
        is_chosen
    }

    /// Returns whether Enter was pressed.
    fn type_name(&mut self, ui: &mut Ui) -> bool {
        let label = ui.label("Name or path");
        let mut edit = TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
        let response = edit.response.response.clone().labelled_by(label.id);
        if !self.is_focused && !ui.is_sizing_pass() {
            edit.state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()))));
            edit.state.store(ui.ctx(), response.id);
            response.request_focus();
            self.is_focused = true;
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn ask_system(&self) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new().set_title(self.purpose.title()).set_directory(&self.folder);
        let dialog = dialog.add_filter("Landform", &self.purpose.extensions());
        if self.is_saving() { dialog.set_file_name(&self.name).save_file() } else { dialog.pick_file() }
    }

    fn path(&self) -> PathBuf {
        let (path, extension) = (self.folder.join(typed_path(&self.name)), self.purpose.extensions()[0]);
        let is_whole = !self.is_saving() || path.is_dir() || files::extension(&path) == extension;
        if is_whole { path } else { path.with_added_extension(extension) }
    }

    fn accept(mut self, session: &mut Session) -> Option<Self> {
        let path = self.path();
        if path.is_dir() {
            self.name.clear();
            self.enter(path);
            return Some(self);
        }
        if self.is_saving() && path.exists() && self.warned_of.replace(path.clone()).as_ref() != Some(&path) {
            return Some(Self { is_focused: false, ..self });
        }
        match self.purpose {
            Purpose::Open => session.open(&path),
            Purpose::SaveWorld(then) => session.save_as(path, then),
            Purpose::SaveScene => session.save_scene(&path).unwrap_or_else(|error| session.complain(&error)),
            Purpose::SavePicture => session.save_picture(path),
        }
        None
    }
}

/// As a shell would take it: with `~` for the home folder, and without the quotes of a copied path.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    path.strip_prefix("~").ok().zip(dirs::home_dir()).map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}
