//! The plots under the picture: a cross-section, and the gauges.

use egui::{Color32, Context, Panel, Ui};
use egui_plot::{Legend, Line, Plot};
use glam::Vec2;

use super::populations::color;
use super::session::Session;
use crate::gpu::Download;
use crate::world::{Revision, Sounding, World};

const SECTION_SOUNDINGS: u32 = 400;
/// Of each gauge's record, and of the gauges.
const MOST_PLOTTED: [usize; 2] = [1500, 12];
const EARTH: Color32 = Color32::from_rgb(190, 150, 100);
const WATER: Color32 = Color32::from_rgb(80, 160, 240);

#[derive(Default)]
pub(super) struct Instruments {
    /// In metres east and south of the north-west corner.
    pub section: Option<[Vec2; 2]>,
    pub hides_gauges: bool,
    pub readout: Probe,
    pub profile: Probe,
}

/// Soundings that follow the world, a frame late.
#[derive(Default)]
pub(super) struct Probe {
    asked: Option<([Vec2; 2], Revision)>,
    coming: Option<Download>,
    pub soundings: Vec<Sounding>,
}

impl Probe {
    /// A GPU that has failed says so elsewhere.
    pub fn read(&mut self, context: &Context, world: &World, line: Option<[Vec2; 2]>, count: u32) -> &[Sounding] {
        let Some(line) = line else {
            *self = Self::default();
            return &[];
        };
        if let Some(soundings) = self.coming.as_ref().and_then(|coming| coming.poll(&world.gpu)) {
            (self.soundings, self.coming) = (soundings.unwrap_or_default(), None);
        }
        if self.coming.is_none() && self.asked.replace((line, world.revision)) != self.asked {
            self.coming = world.probe(line, count).ok();
        }
        if self.coming.is_some() {
            context.request_repaint();
        }
        &self.soundings
    }
}

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    // The picture must not change its size under a stroke.
    let is_drawing = session.stroke.is_some() && session.instruments.profile.soundings.is_empty();
    let Session { instruments, world, .. } = session;
    let has_section = instruments.section.is_some() && !is_drawing && world.planet.is_none();
    let has_gauges = world.water.gauges.count() > 0 && !instruments.hides_gauges;
    if !has_section {
        instruments.profile = Probe::default();
    }
    if has_section || has_gauges {
        Panel::bottom("instruments").resizable(true).default_size(220.0).min_size(180.0).show(ui, |ui| {
            ui.take_available_space();
            ui.columns(usize::from(has_section) + usize::from(has_gauges), |columns| {
                if has_section {
                    section(&mut columns[0], instruments, world);
                }
                if let Some(ui) = columns.last_mut().filter(|_| has_gauges) {
                    instruments.hides_gauges |= heading(ui, "Gauges: metres risen");
                    gauges(ui, world);
                }
            });
        });
    }
}

/// Returns whether it was closed.
fn heading(ui: &mut Ui, title: &str) -> bool {
    ui.add_space(4.0);
    let row = ui.horizontal(|ui| (ui.strong(title), ui.small_button("Hide")));
    row.inner.1.clicked()
}

fn section(ui: &mut Ui, instruments: &mut Instruments, world: &World) {
    let length = instruments.section.map_or(0.0, |[start, end]| f64::from(start.distance(end)));
    let soundings = instruments.profile.read(ui.ctx(), world, instruments.section, SECTION_SOUNDINGS);
    let line = |level: fn(&Sounding) -> f32| -> Vec<_> {
        let along = (0..).map(|step| length * f64::from(step) / f64::from(SECTION_SOUNDINGS - 1));
        along.zip(soundings).map(|(along, sounding)| [along, level(sounding).into()]).collect()
    };
    let floor = soundings.iter().map(|sounding| sounding.height).reduce(f32::min).unwrap_or(0.0);
    let is_closed = heading(ui, &format!("Heights along the {length:.0} m from A to B"));
    Plot::new("section").y_axis_min_width(40.0).show(ui, |plot| {
        plot.line(Line::new("Water", line(|here| here.height + here.depth)).color(WATER).fill(floor).fill_alpha(0.7));
        plot.line(Line::new("Ground", line(|here| here.height)).color(EARTH).width(1.5).fill(floor).fill_alpha(1.0));
    });
    instruments.section.take_if(|_| is_closed);
}

fn gauges(ui: &mut Ui, world: &World) {
    let gauges = &world.water.gauges;
    if gauges.record.is_empty() {
        return drop(ui.label("They record while the world plays."));
    }
    let rows = gauges.record.chunks(gauges.count() + 1);
    let rows = rows.clone().step_by(rows.len().div_ceil(MOST_PLOTTED[0]).max(1));
    let legend = Legend::default().position(egui_plot::Corner::LeftTop).background_alpha(0.3);
    Plot::new("gauges")
        .legend(legend)
        .include_y(0.0)
        .include_y(0.01)
        .y_axis_min_width(40.0)
        .x_axis_label("seconds")
        .show(ui, |plot| {
            for (index, (name, level)) in gauges.levels().enumerate().take(MOST_PLOTTED[1]) {
                let points: Vec<_> =
                    rows.clone().map(|row| [row[0], row[index + 1] - gauges.record[index + 1]]).collect();
                plot.line(Line::new(format!("{name}, now at {level:.2} m"), points).color(color(index)).width(1.5));
            }
        });
}
