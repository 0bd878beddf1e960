//! The plot of the water's ledger over time.

use egui::Ui;
use egui_plot::{Line, Plot};

use super::populations::color;
use crate::world::{Revision, Stocktaking, World};

/// Past this, every other one is dropped.
const MOST_READINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Budget {
    asked: Option<Revision>,
    coming: Option<Stocktaking>,
    /// The time, and then each of `Stocktaking::NAMES`.
    pub readings: Vec<(f64, [f64; 6])>,
}

impl Budget {
    /// It takes readings only while it is shown.
    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        if self.asked.is_some_and(|asked| asked.world != world.revision.world) {
            *self = Self::default();
        }
        // A GPU that has failed says so elsewhere.
        if let Some((time, stock)) = self.coming.as_ref().and_then(|coming| Some((coming.time, world.stock(coming)?))) {
            self.readings.extend(stock.map(|stock| (time, stock)));
            self.coming = None;
        }
        if self.readings.len() > MOST_READINGS {
            self.readings = self.readings.iter().copied().step_by(2).collect();
        }
        if self.coming.is_none() && self.asked.replace(world.revision) != Some(world.revision) {
            self.coming = world.take_stock().ok();
        }
        if self.coming.is_some() {
            ui.request_repaint();
        }

        let (settings, height) = (world.settings(), world.terrain.height_range[0]);
        let day = (settings.sky().cloned().unwrap_or_default().day + world.days_passed()) % 365.25;
        let warmth = world.weather(settings).temperature(world.time(), height.into());
        ui.label(format!("Day {}, with a mean of {warmth:.0} °C at {height:.0} m", day.floor()));
        Plot::new("budget")
            .height(170.0)
            .allow_scroll(false)
            .include_y(0.0)
            .x_axis_label("seconds")
            .y_axis_label("mm")
            .show(ui, |plot| {
                for (index, name) in Stocktaking::NAMES.into_iter().enumerate() {
                    let points: Vec<_> = self.readings.iter().map(|(time, stock)| [*time, stock[index]]).collect();
                    plot.line(Line::new(name, points).color(color(index)).width(1.5));
                }
            });
        ui.horizontal_wrapped(|ui| {
            let latest = self.readings.last().map_or([0.0; 6], |(_, stock)| *stock);
            for (index, (name, depth)) in Stocktaking::NAMES.into_iter().zip(latest).enumerate() {
                ui.colored_label(color(index), format!("{depth:.1} {name}").replace(' ', "\u{a0}"));
            }
        });
    }
}
