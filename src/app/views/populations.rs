//! The plot of each species' count over the years.

use egui::Ui;
use egui_plot::{Line, Plot};

use super::widgets::series_color;
use crate::gpu::Download;
use crate::plants::Population;
use crate::world::World;

#[derive(Default)]
pub(in crate::app) struct Populations {
    /// The revisions of the world and of its plants when their history was last requested.
    requested: Option<[u64; 2]>,
    /// The readback of the history, with its latest year and the species' names.
    pending: Option<(Download, u32, Vec<String>)>,
    year: u32,
    /// Each species' name, and its years and counts.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

impl Populations {
    /// Plots each species' count, and reads the counts back from the GPU again whenever the plants have changed.
    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        if world.settings().ecosystem().is_none() {
            return;
        }
        if let Some((download, latest, names)) = &self.pending
            && let Some(history) = download.poll::<u32>(world.gpu())
        {
            // A failed readback plots nothing. The frame reports the GPU's failure.
            let years = |index: usize| {
                let years = history.iter().flat_map(|history| Population::years(history, *latest));
                years.map(|(year, counts)| [year, counts[index]].map(f64::from)).collect()
            };
            self.lines = names.iter().enumerate().map(|(index, name)| (name.clone(), years(index))).collect();
            self.pending = None;
        }
        let state = Some([world.revision().world, world.revision().plants]);
        if let Some(ecosystem) = world.ecosystem()
            && self.pending.is_none()
            && std::mem::replace(&mut self.requested, state) != state
        {
            self.year = ecosystem.calendar.count;
            self.pending = Some((
                ecosystem.stand.history.download(world.gpu()),
                ecosystem.calendar.count,
                ecosystem.species.names(),
            ));
        }
        if self.pending.is_some() {
            ui.request_repaint();
        }

        let total: f64 = self.lines.iter().filter_map(|(_, points)| Some(points.last()?[1])).sum();
        ui.label(format!("{total} plants in year {}", self.year));
        // Herbs can outnumber trees a hundred to one, so the scale is logarithmic.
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
                plot.line(Line::new(name, heights).color(series_color(index)).width(1.5));
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (index, (name, points)) in self.lines.iter().enumerate() {
                ui.colored_label(
                    series_color(index),
                    format!("{name}\u{a0}{}", points.last().map_or(0.0, |[_, count]| *count)),
                );
            }
        });
    }
}
