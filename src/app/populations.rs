//! The plot of each species' count over the years.

use egui::ecolor::Hsva;
use egui::{Color32, Ui};
use egui_plot::{Line, Plot};

use crate::gpu::Download;
use crate::plants::Population;
use crate::world::World;

#[derive(Default)]
pub(super) struct Populations {
    /// The world and the count of its plants' changes, when their history was last asked for.
    asked: Option<[u64; 2]>,
    /// With its latest year and the species' names.
    coming: Option<(Download, u32, Vec<String>)>,
    /// Each species' name, and its years and counts.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

impl Populations {
    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let Some(ecosystem) = &world.ecosystem else { return };
        if let Some((download, latest, names)) = &self.coming
            && let Some(history) = download.poll::<u32>(&world.gpu)
        {
            // A GPU that has failed says so elsewhere.
            let years = |index: usize| {
                let years = history.iter().flat_map(|history| Population::years(history, *latest));
                years.map(|(year, counts)| [year, counts[index]].map(f64::from)).collect()
            };
            self.lines = names.iter().enumerate().map(|(index, name)| (name.clone(), years(index))).collect();
            self.coming = None;
        }
        let state = Some([world.revision.world, world.revision.plants]);
        if self.coming.is_none() && std::mem::replace(&mut self.asked, state) != state {
            self.coming = Some((
                ecosystem.stand.history.download(&world.gpu),
                ecosystem.calendar.count,
                ecosystem.recipe.names(),
            ));
        }
        if self.coming.is_some() {
            ui.request_repaint();
        }

        let total: f64 = self.lines.iter().filter_map(|(_, points)| Some(points.last()?[1])).sum();
        ui.label(format!("{total} plants in year {}", ecosystem.calendar.count));
        // Herbs outnumber trees a hundred to one, so the scale is one of powers of ten.
        let count = |height: f64| format!("{:.0}", 10f64.powf(height));
        let plot = Plot::new("populations").height(190.0).allow_scroll(false).include_y(0.0).x_axis_label("year");
        plot.y_axis_formatter(|mark, _| {
            if mark.value.fract() == 0.0 && mark.value >= 0.0 { count(mark.value) } else { String::new() }
        })
        .show_x(false)
        .show_y(false)
        .show(ui, |plot| {
            for (index, (name, points)) in self.lines.iter().enumerate() {
                let heights: Vec<_> = points.iter().map(|[year, count]| [*year, count.max(1.0).log10()]).collect();
                plot.line(Line::new(name, heights).color(color(index)).width(1.5));
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (index, (name, points)) in self.lines.iter().enumerate() {
                ui.colored_label(
                    color(index),
                    format!("{name}\u{a0}{}", points.last().map_or(0.0, |[_, count]| *count)),
                );
            }
        });
    }
}

/// Steps of the golden angle keep any number of hues apart.
pub(super) fn color(index: usize) -> Color32 {
    Hsva::new((0.3 + 0.382 * index as f32).fract(), 0.75, 0.8, 1.0).into()
}
