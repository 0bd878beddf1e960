//! The plant studio: one species, whose grammar or curves are edited beside its picture.

mod easel;

use std::io::Write;
use std::path::Path;

use egui::{Button, CollapsingHeader, ComboBox, DragValue, RichText, ScrollArea, Slider, TextEdit, Ui};

use super::widgets;
use crate::error::{Error, Result};
use crate::fields::Assets;
use crate::files;
use crate::gpu::Gpu;
use crate::lsystem::MAX_GRAMMAR_BYTES;
use crate::plants::{EcosystemSettings, MAX_SPECIES, SpeciesSettings, library_names};
use crate::scene::Settings;
use crate::settings::{Table, to_toml};
use easel::{Easel, Subject};

const FORM_KEYS: [&str; 6] = ["name", "like", "file", "grammar", "strands", "coral"];
const CRIB: &str = "F draws, f jumps, [ ] branch\n+ - turn, & ^ pitch, \\ / roll, $ levels\n~ sprig, @ flower, { . } polygon\n\
                    ! width, ' colour, _ droop, % cuts off\nA(x) : x < 3 -> F(x) A(x+1) : 0.5\nB < A > C -> F\n(A,2) -> (F,0) (A,0)   with timed: true";

pub(super) struct Studio {
    pub is_open: bool,
    /// Its species has its own `grammar`, `strands` or `coral`, and needs no file.
    subject: Subject,
    easel: Easel,
    path: String,
    /// The file that was last read or written, or that the user has been warned about.
    may_replace: Option<String>,
    news: Option<Result<String>>,
}

impl Default for Studio {
    fn default() -> Self {
        let subject = Subject { species: SpeciesSettings::default(), seed: 1, growth: 1.0 };
        let mut studio = Self {
            is_open: false,
            subject,
            easel: Easel::default(),
            path: String::new(),
            may_replace: None,
            news: None,
        };
        studio.take_up(SpeciesSettings::from_library("oak").unwrap_or_default(), &mut Assets::default());
        studio
    }
}

impl Studio {
    /// Reads a `.lsys` file.
    pub fn open(&mut self, path: &Path) {
        self.is_open = true;
        self.news = Some(files::read(path, MAX_GRAMMAR_BYTES).map(|bytes| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            self.subject.species = SpeciesSettings {
                name,
                grammar: Some(files::text(&bytes).replace("\r\n", "\n")),
                ..Default::default()
            };
            self.path = path.to_string_lossy().into_owned();
            self.may_replace = Some(self.path.clone());
            format!("Opened {}", self.path)
        }));
    }

    pub fn picture(&mut self, ui: &mut Ui, gpu: &Gpu) {
        self.easel.show(ui, gpu, &self.subject);
    }

    pub fn panel(&mut self, ui: &mut Ui, draft: &mut Settings, assets: &mut Assets) {
        ui.horizontal(|ui| {
            ui.heading("Plant studio");
            self.shelf(ui, draft, assets);
            self.is_open &=
                !ui.button("Back to the world").on_hover_text("It waits while the studio is open (P)").clicked();
        });
        ui.horizontal(|ui| {
            let label = ui.label("Growth");
            ui.spacing_mut().slider_width = 230.0;
            ui.add(Slider::new(&mut self.subject.growth, 0.0..=1.0))
                .labelled_by(label.id)
                .on_hover_text("From a seed to the grown plant");
            let label = ui.label("Seed");
            ui.add(DragValue::new(&mut self.subject.seed).speed(0.1))
                .labelled_by(label.id)
                .on_hover_text("Another plant of the same kind");
        });
        ui.horizontal(|ui| self.planting(ui, draft));
        ui.horizontal(|ui| self.filing(ui));
        ui.separator();
        egui::Panel::bottom("verdict").show(ui, |ui| self.verdict(ui));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.form(ui));
    }

    fn take_up(&mut self, species: SpeciesSettings, assets: &mut Assets) {
        match species.grammar_text(assets) {
            Ok(grammar) => {
                self.path = format!("{}.{}", species.name, if grammar.is_some() { "lsys" } else { "toml" });
                self.subject.species =
                    SpeciesSettings { grammar: grammar.map(|(_, text)| text), file: None, like: None, ..species };
                (self.news, self.may_replace) = (None, None);
            }
            Err(error) => self.news = Some(Err(error)),
        }
    }

    fn shelf(&mut self, ui: &mut Ui, draft: &Settings, assets: &mut Assets) {
        let mut chosen = None;
        let shelf = ComboBox::from_id_salt("shelf").selected_text("Start from").height(600.0).show_ui(ui, |ui| {
            for species in draft.ecosystem.iter().flat_map(|ecosystem| &ecosystem.species) {
                if ui.button(format!("{} in this world", species.name)).clicked() {
                    chosen = Some(species.clone());
                }
            }
            for name in library_names().filter(|name| ui.button(*name).clicked()) {
                chosen = SpeciesSettings::from_library(name);
            }
        });
        shelf.response.on_hover_text("Replaces the plant below");
        if let Some(species) = chosen {
            self.take_up(species, assets);
        }
    }

    fn planting(&mut self, ui: &mut Ui, draft: &mut Settings) {
        let label = ui.label("Name");
        ui.add(TextEdit::singleline(&mut self.subject.species.name).desired_width(200.0)).labelled_by(label.id);
        let species = &self.subject.species;
        let planted = draft.ecosystem.as_ref().map_or(&[][..], |ecosystem| &ecosystem.species);
        let place = planted.iter().position(|other| other.name.eq_ignore_ascii_case(&species.name));
        let is_sound =
            self.easel.shows(&self.subject) && self.easel.mistake.is_none() && !species.name.trim().is_empty();
        let button = Button::new(if place.is_some() { "Replace in the world" } else { "Add to the world" });
        if ui.add_enabled(is_sound && (place.is_some() || planted.len() < MAX_SPECIES), button).clicked() {
            let ecosystem =
                draft.ecosystem.get_or_insert_with(|| EcosystemSettings { species: Vec::new(), ..Default::default() });
            match place {
                Some(place) => ecosystem.species[place] = species.clone(),
                None => ecosystem.species.push(species.clone()),
            }
            (ecosystem.enabled, self.is_open) = (true, false);
        }
    }

    fn filing(&mut self, ui: &mut Ui) {
        let label = ui.label("File");
        (ui.add(TextEdit::singleline(&mut self.path).desired_width(214.0)).labelled_by(label.id))
            .on_hover_text("A .lsys file holds the grammar. A .toml file is a scene that holds the whole species");
        if ui.button("Save").clicked() {
            self.news = Some(self.save());
        }
        if ui.add_enabled(files::extension(&self.path) == "lsys", Button::new("Open")).clicked() {
            self.open(Path::new(&self.path.clone()));
        }
    }

    fn save(&mut self) -> Result<String> {
        let (path, species) = (Path::new(&self.path), &self.subject.species);
        let text = match (files::extension(path).as_str(), &species.grammar) {
            ("lsys", Some(grammar)) => grammar.clone(),
            ("toml", _) => {
                let ecosystem = Some(EcosystemSettings { species: vec![species.clone()], ..Default::default() });
                to_toml(&mut Settings { ecosystem, ..Default::default() })
            }
            _ => return Err(Error::in_file(path, "the name must end in .toml, or in .lsys for a grammar")),
        };
        if self.may_replace.replace(self.path.clone()).as_ref() != Some(&self.path) && path.exists() {
            return Err(Error::in_file(path, "this exists; save again to replace it"));
        }
        files::write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(format!("Saved {}", self.path))
    }

    fn verdict(&self, ui: &mut Ui) {
        let (wrong, doubtful) = (ui.visuals().error_fg_color, ui.visuals().warn_fg_color);
        match &self.news {
            Some(Ok(news)) => drop(ui.label(news)),
            Some(Err(error)) => drop(ui.colored_label(wrong, error.to_string())),
            None => {}
        }
        match (&self.easel.mistake, &self.easel.grown) {
            (Some(mistake), _) => {
                // The quoted line must not wrap, or its caret would point elsewhere.
                let (problem, place) = mistake.split_once('\n').unwrap_or((mistake, ""));
                ui.colored_label(wrong, problem);
                ScrollArea::horizontal()
                    .show(ui, |ui| ui.add(egui::Label::new(RichText::new(place).monospace()).extend()));
            }
            (None, Some(grown)) => {
                grown.warnings.iter().for_each(|warning| drop(ui.colored_label(doubtful, warning)));
                ui.weak(format!("{} quads. Drag the picture to turn it.", grown.mesh.quads.len()));
            }
            (None, None) => {}
        }
    }

    fn form(&mut self, ui: &mut Ui) {
        let (species, place) = (&mut self.subject.species, widgets::Place::default());
        ui.spacing_mut().slider_width = 140.0;
        CollapsingHeader::new(RichText::new("How it lives").strong()).show(ui, |ui| {
            let entries = species.entries().into_iter().filter(|entry| !FORM_KEYS.contains(&entry.spec.name));
            entries.for_each(|entry| widgets::entry(ui, entry, &place));
        });
        if let Some(grammar) = &mut species.grammar {
            CollapsingHeader::new(RichText::new("Symbols").strong()).show(ui, |ui| ui.monospace(CRIB));
            let label = ui.label("Grammar");
            ui.add(TextEdit::multiline(grammar).code_editor().desired_width(f32::INFINITY).desired_rows(24))
                .labelled_by(label.id);
        } else if let Some(strands) = &mut species.strands {
            strands.entries().into_iter().for_each(|entry| widgets::entry(ui, entry, &place));
        } else if let Some(coral) = &mut species.coral {
            coral.entries().into_iter().for_each(|entry| widgets::entry(ui, entry, &place));
        }
    }

    /// The quads in the picture, once that is of the present plant.
    #[cfg(test)]
    pub fn quads(&self) -> Option<usize> {
        self.easel.shows(&self.subject).then(|| self.easel.grown.as_ref().map_or(0, |grown| grown.mesh.quads.len()))
    }
}
