//! The panel of settings: its tabs and its search.

use egui::{Button, CollapsingHeader, RichText, ScrollArea, TextEdit, Ui};

use super::context::ViewContext;
use super::populations::Populations;
use super::stack_panel::StackPanel;
use super::water_budget::WaterBudgetPlot;
use super::{basics, color_ramp, rule_editor, widgets};
use crate::app::actions::Action;
use crate::settings::{Entry, Slot, Table};

const TABS: [(Tab, &str); 5] = [
    (Tab::Basics, "Basics"),
    (Tab::Stack, "Stack"),
    (Tab::World, "Land and water"),
    (Tab::Looks, "Sky and surface"),
    (Tab::Plants, "Plants"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(in crate::app) enum Tab {
    #[default]
    Basics,
    Stack,
    World,
    Looks,
    Plants,
}

impl Tab {
    /// The tab that shows a table of the scene. A new system's table goes under "Land and water".
    fn of(table: &str) -> Self {
        match table {
            "surface" | "debris" | "waves" | "sky" | "picture" | "camera" => Self::Looks,
            "ecosystem" | "vegetation" => Self::Plants,
            _ => Self::World,
        }
    }
}

#[derive(Default)]
pub(in crate::app) struct SettingsPanel {
    pub tab: Tab,
    /// The words in the search box. While there are any, their results replace the tab.
    pub search: String,
    pub water_budget: WaterBudgetPlot,
    pub populations: Populations,
    stack: StackPanel,
}

impl SettingsPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        if view.stack.is_open {
            self.tab = Tab::Stack;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (tab, name) in TABS {
                if ui
                    .selectable_label(self.tab == tab && self.search.is_empty(), RichText::new(name).size(14.0))
                    .clicked()
                {
                    self.tab = tab;
                    view.stack.is_open = tab == Tab::Stack;
                    self.search.clear();
                }
            }
        });
        ui.horizontal(|ui| {
            let label = ui.label("Search");
            let words = TextEdit::singleline(&mut self.search).hint_text("any setting, such as rain or cliff");
            ui.add(words.desired_width(f32::INFINITY)).labelled_by(label.id);
        });
        ui.separator();
        ScrollArea::both().id_salt(self.tab).auto_shrink(false).show(ui, |ui| self.show_tab(ui, view));
    }

    /// Shows the search results, or else the present tab's own editors followed by every table that belongs to it.
    fn show_tab(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        ui.spacing_mut().slider_width = 96.0;
        let world = &view.session.world;
        let grid = world.grid();
        let place = widgets::Place {
            centre: grid.to_map(grid.extent().map(|side| side / 2.0)),
            step: grid.place.step[0],
            footprints: view.draft.names_in_rules().into_iter().map(str::to_owned).collect(),
        };
        let section = |name: &str| CollapsingHeader::new(RichText::new(name).strong());
        match self.tab {
            _ if !self.search.trim().is_empty() => return basics::search(ui, &mut view.draft, &self.search, &place),
            Tab::Basics => return basics::show(ui, view, &place),
            Tab::Stack => return self.stack.show(ui, view, &place),
            Tab::World if let Some(planet) = view.draft.planet.as_mut().filter(|_| world.planet().is_some()) => {
                section("Colours by height").show(ui, |ui| color_ramp::show(ui, planet));
            }
            Tab::World => drop(section("Where the water is").show(ui, |ui| self.water_budget.show(ui, world))),
            Tab::Looks => {
                rule_editor::climate(ui, view);
                section("Terrain types")
                    .default_open(true)
                    .show(ui, |ui| rule_editor::types(ui, &mut view.draft, &place));
                section("Overlay").default_open(true).show(ui, |ui| {
                    rule_editor::overlays(ui, &mut view.draft.picture);
                    rule_editor::flood_maps(ui, &mut view.draft);
                });
                ui.separator();
            }
            Tab::Plants => self.show_plant_tools(ui, view),
        }
        // An ecosystem implies a `[vegetation]` table, which must show as on without being added to the scene.
        let draft = &mut view.draft;
        let implied = draft.vegetation.is_none().then(|| draft.vegetation()).flatten();
        draft.vegetation = draft.vegetation();
        for Entry { spec, slot } in draft.entries() {
            match (spec.name, slot) {
                (name, _) if ["version", "stack"].contains(&name) || Tab::of(name) != self.tab => {}
                (_, Slot::Optional(system)) => widgets::system(ui, &spec, system, &place),
                (_, slot) => widgets::entry(ui, Entry { spec, slot }, &place),
            }
        }
        draft.vegetation.take_if(|vegetation| implied.as_ref() == Some(vegetation));
    }

    /// The button that opens the editor of plant species, the switch that draws plants as circles, and the plot of each
    /// species' count.
    fn show_plant_tools(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        ui.horizontal(|ui| {
            view.button(ui, Button::new("Design a plant"), Action::ToggleStudio).on_hover_text("Open the studio (P)");
            ui.toggle_value(&mut view.draft.picture.circles, "Circles").on_hover_text(
                "Draw each plant's ground: red if it dominates a neighbour, yellow if it is old, and otherwise green",
            );
        });
        self.populations.show(ui, &view.session.world);
        ui.separator();
    }
}
