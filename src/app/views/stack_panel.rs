//! The Stack tab: the list of entries, and the keys of the selected one.

use std::ops::Range;
use std::sync::Arc;

use egui::{Button, CollapsingHeader, ColorImage, Image, RichText, TextureHandle, Ui, Vec2};
use glam::DVec2;

use super::context::ViewContext;
use super::icons;
use super::widgets::{self, Place};
use crate::app::actions::Action;
use crate::app::model::{Session, StackEditor, Tool};
use crate::error::Error;
use crate::settings::{Color, Spec, Table};
use crate::stack::{Group, KINDS, MAX_ENTRIES, StackEntry, THUMBNAIL_SIDE, Thumbnail, check_name, footprint_names};
use crate::surface::{MAX_TYPES, Material, TerrainType};

const GROUPS: [(&str, &[Group]); 4] = [
    ("+ Shape", &[Group::Shape]),
    ("+ Path", &[Group::Spline]),
    ("+ Erosion", &[Group::Erosion]),
    ("+ Other", &[Group::Filter, Group::Sculpt]),
];
/// The cells along the longer side that "Build at…" offers.
const BUILD_SIDES: [u32; 6] = [256, 512, 1024, 2048, 4096, 8192];
const THUMBNAIL_POINTS: f32 = 26.0;
const LISTED_ROWS: usize = 8;
/// The keys that the list, the buttons and the handles edit.
const EDITED_ELSEWHERE: [&str; 4] = ["kind", "name", "enabled", "strokes"];
/// The keys of every entry, which are shown before those of its kind.
const COMMON: [&str; 4] = ["seed", "strength", "mask", "protect"];

#[derive(Default)]
pub(super) struct StackPanel {
    /// The thumbnails that were shown in the last frame, with their textures.
    pictures: Vec<(Thumbnail, TextureHandle)>,
    /// The entry that was selected in the last frame, and the rows that were whole in view.
    last_shown: (Option<usize>, Range<usize>),
}

impl StackPanel {
    /// An edit that would leave an expression with no entry to read, as a reordering can, is refused.
    pub fn show(&mut self, ui: &mut Ui, view: &mut ViewContext, place: &Place) {
        self.show_editor(ui, view, place);
        let before = &view.session.draft;
        if view.draft.stack != before.stack
            && let Err(error) = view.draft.check_names(&Default::default())
            && before.check_names(&Default::default()).is_ok()
        {
            let rule = if view.draft.stack.len() < before.stack.len() {
                "An entry that is read can be switched off, but not removed"
            } else {
                "An entry must come before those that read it"
            };
            (view.draft, view.stack) = (before.clone(), view.session.workspace.stack);
            view.emit(Action::ReportError(Error::new(format!("{rule}: {error}"))));
        }
    }

    fn show_editor(&mut self, ui: &mut Ui, view: &mut ViewContext, place: &Place) {
        if view.session.world.planet().is_some() {
            return drop(ui.weak("Land on the planet to shape its ground."));
        }
        ui.horizontal_wrapped(|ui| {
            GROUPS.into_iter().for_each(|(title, groups)| add_menu(ui, view, title, groups));
            build_menu(ui, view);
        });
        if view.session.has_unscripted_land() {
            let note =
                "This world has been sculpted, evolved or saved, so edits here wait for Reset, which starts it again.";
            ui.add(egui::Label::new(RichText::new(note).weak()).wrap());
        }
        CollapsingHeader::new("The ground below").show(ui, |ui| {
            let keys = ["generator", "width", "height_range", "feature_size", "heading", "layers"];
            widgets::rows(ui, &mut view.draft.terrain, None, place, |spec| keys.contains(&spec.name));
        });
        let mut shown = std::mem::take(&mut self.pictures);
        // Only the rows in view are laid out, and the selected entry's keys stay within reach.
        let pitch = THUMBNAIL_POINTS + ui.spacing().item_spacing.y;
        let mut list = egui::ScrollArea::vertical().id_salt("entries").max_height((LISTED_ROWS as f32 + 0.5) * pitch);
        let (last_selected, in_view) = self.last_shown.clone();
        if let Some(index) =
            view.stack.selected.filter(|index| Some(*index) != last_selected && !in_view.contains(index))
        {
            list = list.vertical_scroll_offset(pitch * index.saturating_sub(LISTED_ROWS / 2) as f32);
        }
        let selected = view.stack.selected;
        list.auto_shrink([false, true]).show_rows(ui, THUMBNAIL_POINTS, view.draft.stack.len(), |ui, rows| {
            self.last_shown = (selected, rows.start + usize::from(rows.start > 0)..rows.start + LISTED_ROWS);
            rows.for_each(|index| drop(ui.push_id(index, |ui| self.row(ui, view, index, &mut shown))));
        });
        ui.separator();
        match view.stack.selected.filter(|index| *index < view.draft.stack.len()) {
            Some(index) => drop(ui.push_id(("entry", index), |ui| selected_entry(ui, view, index, place))),
            None if view.draft.stack.is_empty() => drop(ui.weak("Add a shape, and drag it into place.")),
            None => drop(ui.weak("Entries apply from the top down. Select one to edit it.")),
        }
    }

    fn row(&mut self, ui: &mut Ui, view: &mut ViewContext, index: usize, shown: &mut Vec<(Thumbnail, TextureHandle)>) {
        let count = view.draft.stack.len();
        let entry = &mut view.draft.stack[index];
        let title = entry.title().to_owned();
        let mut target = None;
        ui.horizontal(|ui| {
            ui.set_height(THUMBNAIL_POINTS);
            let switch = ui.checkbox(&mut entry.common.enabled, "");
            name_for_screen_readers(ui, &switch, format!("{title} is on"));
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL_POINTS), egui::Sense::hover());
            if let Some(pixels) = view.session.stack_cache.thumbnail(index) {
                let kept =
                    shown.iter().position(|(own, _)| Arc::ptr_eq(own, &pixels)).map(|found| shown.swap_remove(found).1);
                let texture = kept.unwrap_or_else(|| {
                    let image = ColorImage::from_rgba_unmultiplied([THUMBNAIL_SIDE as usize; 2], pixels.as_flattened());
                    ui.ctx().load_texture("stack entry", image, Default::default())
                });
                Image::new((texture.id(), rect.size())).corner_radius(3.0).paint_at(ui, rect);
                self.pictures.push((pixels, texture));
            }
            let detail = format!("{}{}", entry.kind_name(), if entry.common.protect { ", protected" } else { "" });
            let button = Button::selectable(view.stack.selected == Some(index), title.as_str())
                .right_text(RichText::new(detail).weak())
                .truncate()
                .min_size(egui::vec2(230.0, THUMBNAIL_POINTS));
            let response = ui.add(button);
            name_for_screen_readers(ui, &response, format!("Select {title}"));
            if response.clicked() {
                select(&mut view.stack, index);
                view.brush.choose(Tool::Look);
            }
            for (icon, word, to) in
                [(icons::EARLIER, "earlier", index.wrapping_sub(1)), (icons::LATER, "later", index + 1)]
            {
                let response = ui.add_enabled(to < count, Button::new("").min_size(Vec2::splat(20.0)));
                let color = if to < count { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
                icons::paint(ui.painter(), icon, response.rect.shrink(4.0), color);
                let help = format!("Apply {title} {word}");
                name_for_screen_readers(ui, &response, help.clone());
                target = target.or(response.on_hover_text(help).clicked().then_some(to));
            }
        });
        if let Some(target) = target {
            view.draft.stack.swap(index, target);
            select(&mut view.stack, target);
        }
    }
}

fn name_for_screen_readers(ui: &Ui, response: &egui::Response, name: String) {
    ui.accesskit_node_builder(response.id, |node| node.set_label(name));
}

fn select(editor: &mut StackEditor, index: usize) {
    editor.selected = Some(index);
    editor.draws_path = false;
}

/// A menu that adds an entry after the selected one.
fn add_menu(ui: &mut Ui, view: &mut ViewContext, title: &str, groups: &[Group]) {
    ui.menu_button(title, |ui| {
        for (index, kind) in KINDS.iter().enumerate().filter(|(_, kind)| groups.contains(&kind.group)) {
            let button = Button::new(widgets::title(&Spec::new(kind.name, "")));
            if ui
                .add_enabled(view.draft.stack.len() < MAX_ENTRIES, button)
                .on_hover_text(kind.help.replace('`', ""))
                .clicked()
            {
                add(view, index);
            }
        }
    });
}

/// Adds an entry of the kind with this name to the end of the stack.
pub(super) fn append(view: &mut ViewContext, kind_name: &str) {
    view.stack.selected = None;
    KINDS.iter().position(|kind| kind.name == kind_name).into_iter().for_each(|kind| add(view, kind));
}

/// Adds an entry of one of `KINDS`, at the middle of the view.
fn add(view: &mut ViewContext, kind: usize) {
    let grid = view.session.world.grid();
    let centre = view.draft.camera.target.map_or(grid.extent().map(|side| side / 2.0), |point| grid.to_metres(point));
    let mut entry = StackEntry::new(kind);
    entry.suggest(grid, centre);
    let has_path = entry.has_key("path");
    // A river is full from the start, and so are its lakes.
    view.draft.water.iter_mut().filter(|_| entry.spring(grid).is_some()).for_each(|water| water.flowing = true);
    insert(view, entry, KINDS[kind].name);
    view.stack.draws_path = has_path;
}

/// Adds an entry after the selected one, with a name and a seed of its own, and selects it.
fn insert(view: &mut ViewContext, mut entry: StackEntry, stem: &str) {
    let stack = &view.draft.stack;
    entry.common.name = view.draft.unused_entry_name(stem);
    entry.common.seed = unused_seed(stack);
    let index = view.stack.selected.map_or(stack.len(), |index| stack.len().min(index + 1));
    view.brush.choose(if entry.group() == Group::Sculpt { Tool::Raise } else { Tool::Look });
    view.draft.stack.insert(index, entry);
    select(&mut view.stack, index);
}

fn unused_seed(stack: &[StackEntry]) -> u32 {
    stack.iter().map(|entry| entry.common.seed.wrapping_add(1)).max().unwrap_or(0)
}

fn build_menu(ui: &mut Ui, view: &mut ViewContext) {
    let grid = view.session.world.grid();
    let menu = ui.menu_button("Build at…", |ui| {
        for side in BUILD_SIDES {
            let mut terrain = view.draft.terrain.clone();
            terrain.set_resolution(grid, side);
            let [columns, rows] = terrain.cells.unwrap_or_default();
            let spacing = RichText::new(format!("{:.2} m", grid.extent()[0] / f64::from(columns))).weak();
            let button = Button::selectable(terrain.cells == view.draft.terrain.cells, format!("{columns} × {rows}"));
            let response = ui.add(button.right_text(spacing));
            name_for_screen_readers(ui, &response, format!("{columns} × {rows}"));
            if response.clicked() {
                view.draft.terrain = terrain;
            }
        }
    });
    menu.response.on_hover_text("Make the same land with more cells or fewer");
}

/// The buttons and the keys of the entry at `index`.
fn selected_entry(ui: &mut Ui, view: &mut ViewContext, index: usize, place: &Place) {
    rename(ui, view, index);
    if buttons(ui, view, index) {
        return;
    }
    let earlier = footprint_names(&view.draft.stack[..index]).into_iter().map(str::to_owned).collect();
    let place = &Place { footprints: earlier, ..place.clone() };
    let centre = view.draft.stack[index].centre();
    let ground = ground_height(view.session, centre);
    let entry = &mut view.draft.stack[index];
    let level_key = if has_level(entry) { "height" } else { "base" };
    let had_level = entry.number(level_key).is_some();
    if let Some(strokes) = entry.strokes() {
        let note = "Raise, Lower, Smooth, Flatten and Roughen now add their strokes here.";
        ui.add(egui::Label::new(format!("Strokes: {}. {note}", strokes.len())).wrap());
    } else if view.stack.draws_path {
        ui.colored_label(super::theme::ACCENT, "Drag over the land to draw its path.");
    }
    widgets::rows(ui, entry, None, place, |spec| COMMON.contains(&spec.name));
    ui.separator();
    widgets::rows(ui, entry, None, place, |spec| {
        !COMMON.contains(&spec.name) && !EDITED_ELSEWHERE.contains(&spec.name)
    });
    // A level that has just been ticked starts at the ground, and not at 0.
    if !had_level && entry.number(level_key).is_some() {
        entry.set_number(level_key, ground);
    }
}

/// The box for the entry's name. The expressions that read its footprint follow a change.
fn rename(ui: &mut Ui, view: &mut ViewContext, index: usize) {
    let old = view.draft.stack[index].name().to_owned();
    let mut new = old.clone();
    let spec = Spec::new("name", "One word, by which expressions read its footprint.");
    // Until the world is built again, its footprints keep the names that they have.
    ui.add_enabled_ui(!view.session.has_unscripted_land(), |ui| {
        widgets::row(ui, &spec, |ui, label| drop(widgets::committed_text(ui, &mut new).labelled_by(label.id)));
    });
    let new = new.trim().replace(' ', "_");
    if new == old {
        return;
    }
    let others: Vec<_> = view.draft.names_in_rules().into_iter().filter(|name| *name != old).collect();
    if let Err(mistake) = check_name(&new, &others) {
        let error = Error::new(format!("The name {}", mistake.problem));
        return view.emit(Action::ReportError(error));
    }
    if !old.is_empty() && !new.is_empty() {
        view.draft.rename_footprint(&old, &new);
    }
    view.draft.stack[index].common.name = new;
}

/// The buttons that act on the entry. Returns whether the list has changed.
fn buttons(ui: &mut Ui, view: &mut ViewContext, index: usize) -> bool {
    let count = view.draft.stack.len();
    let (mut duplicates, mut removes) = (false, false);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Reseed").on_hover_text("Vary this entry, and no other").clicked() {
            view.draft.stack[index].common.seed = unused_seed(&view.draft.stack);
        }
        duplicates = ui.add_enabled(count < MAX_ENTRIES, Button::new("Duplicate")).clicked();
        removes = ui.button("Remove").clicked();
        let entry = &mut view.draft.stack[index];
        if entry.has_key("path") {
            let redraw = ui.add(Button::new("Redraw").selected(view.stack.draws_path));
            view.stack.draws_path ^= redraw.on_hover_text("Drag over the land to draw its path again").clicked();
        }
        pin_button(ui, view.session, entry);
        let name = entry.name().to_owned();
        if !name.is_empty() {
            colour_button(ui, view, &name);
        }
    });
    if duplicates {
        let copy = view.draft.stack[index].clone();
        let stem = copy.title().to_owned();
        insert(view, copy, &stem);
    } else if removes {
        view.draft.stack.remove(index);
        view.stack.selected = None;
    }
    duplicates || removes
}

/// The terrain's height at a map point, or at the map's centre, to a centimetre.
fn ground_height(session: &Session, point: Option<[f64; 2]>) -> f64 {
    let terrain = session.world.terrain();
    let centre = terrain.grid.extent().map(|side| side / 2.0);
    let place = DVec2::from(point.map_or(centre, |point| terrain.grid.to_metres(point))).as_vec2();
    (100.0 * f64::from(terrain.height_near(place.x, place.y))).round() / 100.0
}

/// Whether an entry's `height` is that of its surface, as a pad's is, and not its size.
fn has_level(entry: &mut StackEntry) -> bool {
    entry.group() == Group::Spline && entry.has_key("at")
}

/// A button that gives a path or a pad its present heights, or lets it follow the ground again.
fn pin_button(ui: &mut Ui, session: &Session, entry: &mut StackEntry) {
    let is_pinned = match entry.heights() {
        Some(heights) => !heights.is_empty(),
        None if has_level(entry) => entry.number("height").is_some(),
        None => return,
    };
    let pin = ui.add_enabled(session.is_live(), Button::new("Pin heights").selected(is_pinned));
    if !pin.on_hover_text("Keep its present heights, whatever becomes of the land below it").clicked() {
        return;
    }
    match entry.path() {
        Some(_) if is_pinned => entry.set_heights(&[]),
        None if is_pinned => entry.reset_entry("height"),
        Some(path) => {
            entry.set_heights(&path.into_iter().map(|point| ground_height(session, Some(point))).collect::<Vec<_>>())
        }
        None => {
            let level = ground_height(session, entry.centre());
            entry.set_number("height", level);
        }
    }
}

/// A button that adds a terrain type of bare ground over a footprint, or takes it away again.
fn colour_button(ui: &mut Ui, view: &mut ViewContext, name: &str) {
    let mut surface = view.draft.surface.clone().unwrap_or_default();
    surface.adopt_types();
    let own = surface.types.iter().position(|kind| kind.expression.as_deref() == Some(name));
    let can_change = if own.is_some() { surface.types.len() > 1 } else { surface.types.len() < MAX_TYPES };
    let help = "Cover its footprint with a terrain type of its own, on which nothing grows";
    if !ui.add_enabled(can_change, Button::new("Colour").selected(own.is_some())).on_hover_text(help).clicked() {
        return;
    }
    match own {
        Some(own) => drop(surface.types.remove(own)),
        None => surface.types.push(TerrainType {
            name: name.to_owned(),
            material: Material::Soil,
            color: Color::hex(0xb9a788),
            priority: surface.types.iter().map(|kind| kind.priority + 1.0).fold(0.0, f64::max).min(1e6),
            expression: Some(name.to_owned()),
            ..Default::default()
        }),
    }
    view.draft.surface = Some(surface);
}
