//! The plots under the picture: a cross-section or a river's long profile, and the hydrographs.

use egui::{Color32, Panel, Ui};
use egui_plot::{Legend, Line, LineStyle, Plot};
use glam::Vec2;

use super::context::ViewContext;
use super::hydrographs;
use super::probe::{Probe, RiverProbe};
use crate::app::actions::Action;
use crate::world::{ProfileSample, World};

const SECTION_SAMPLES: u32 = 400;
const EARTH: Color32 = Color32::from_rgb(190, 150, 100);
const WATER: Color32 = Color32::from_rgb(80, 160, 240);

#[derive(Default)]
pub(in crate::app) struct Plots {
    /// Samples the cross-section.
    pub profile: Probe,
    pub river: RiverProbe,
    /// The river's bed when it was first plotted, with its source.
    first_bed: Option<(Vec2, Vec<[f64; 2]>)>,
}

impl Plots {
    /// Shows a panel under the picture, if there is a cross-section or a hydrograph to plot.
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut ViewContext) {
        let session = view.session;
        let world = &session.world;
        // The panel must not open during the stroke that draws the section, or the picture would resize under it.
        let is_drawing = session.stroke.is_some() && self.profile.samples.is_empty();
        let line = session.workspace.section.filter(|_| !is_drawing && world.planet().is_none());
        let records = if session.workspace.hides_gauges { Vec::new() } else { hydrographs::of(world) };
        if line.is_none() {
            self.profile = Probe::default();
        }
        let source = session.workspace.river.filter(|_| world.planet().is_none());
        let is_choosing = session.stroke.is_some() && self.first_bed.is_none();
        self.river.read(ui.ctx(), world, source);
        let source = source.filter(|_| !is_choosing);
        self.first_bed.take_if(|_| source.is_none());
        let has_section = line.is_some() || source.is_some();
        if !has_section && records.is_empty() {
            return;
        }
        Panel::bottom("instruments").resizable(true).default_size(220.0).min_size(180.0).show(ui, |ui| {
            ui.take_available_space();
            ui.columns(usize::from(has_section) + records.len(), |columns| {
                if line.is_some_and(|line| cross_section(&mut columns[0], &mut self.profile, world, line))
                    || source.is_some_and(|source| self.long_profile(&mut columns[0], source))
                {
                    view.emit(Action::HideSection);
                }
                for (ui, (title, plot)) in columns[usize::from(has_section)..].iter_mut().zip(records) {
                    if heading(ui, title) {
                        view.emit(Action::ToggleGaugePlots);
                    }
                    plot(ui, world);
                }
            });
        });
    }

    /// Plots a river's bed against the distance from its mouth, which a knickpoint travels up. Returns whether the user
    /// has hidden the plot.
    fn long_profile(&mut self, ui: &mut Ui, source: Vec2) -> bool {
        let samples = &self.river.samples;
        let mut distance = 0.0;
        let mut last = samples.last().map(|mouth| Vec2::from(mouth.place)).unwrap_or_default();
        let (bed, water): (Vec<_>, Vec<_>) = (samples.iter().rev())
            .map(|sample| {
                distance += f64::from(std::mem::replace(&mut last, sample.place.into()).distance(last)) / 1e3;
                ([distance, sample.height.into()], [distance, (sample.height + sample.depth).into()])
            })
            .unzip();
        if self.river.is_of(source) && self.first_bed.as_ref().is_none_or(|(first, _)| *first != source) {
            self.first_bed = Some((source, bed.clone()));
        }
        let floor = samples.iter().map(|sample| sample.height).reduce(f32::min).unwrap_or(0.0);
        let is_closed = heading(ui, "The river's long profile");
        let legend = Legend::default().position(egui_plot::Corner::LeftTop).background_alpha(0.3);
        Plot::new("river").legend(legend).y_axis_min_width(40.0).x_axis_label("km from its end").show(ui, |plot| {
            plot.line(Line::new("Water", water).color(WATER).fill(floor).fill_alpha(0.7));
            plot.line(Line::new("Bed", bed).color(EARTH).width(1.5).fill(floor).fill_alpha(1.0));
            for (_, first) in self.first_bed.iter() {
                plot.line(
                    Line::new("Bed at first", first.clone()).color(Color32::WHITE).style(LineStyle::dashed_dense()),
                );
            }
        });
        is_closed
    }
}

/// A plot's title with a button to hide it. Returns whether that was clicked.
fn heading(ui: &mut Ui, title: &str) -> bool {
    ui.add_space(4.0);
    let (_, hide) = ui.horizontal(|ui| (ui.strong(title), ui.small_button("Hide"))).inner;
    hide.clicked()
}

/// Plots the ground and the water between the two ends of a line. Returns whether the user has hidden the plot.
fn cross_section(ui: &mut Ui, probe: &mut Probe, world: &World, ends: [Vec2; 2]) -> bool {
    let length = f64::from(ends[0].distance(ends[1]));
    let samples = probe.read(ui.ctx(), world, Some(ends), SECTION_SAMPLES);
    let line = |level: fn(&ProfileSample) -> f32| -> Vec<_> {
        let along = (0..).map(|step| length * f64::from(step) / f64::from(SECTION_SAMPLES - 1));
        along.zip(samples).map(|(along, sample)| [along, level(sample).into()]).collect()
    };
    let floor = samples.iter().map(|sample| sample.height).reduce(f32::min).unwrap_or(0.0);
    let is_closed = heading(ui, &format!("Heights along the {length:.0} m from A to B"));
    Plot::new("section").y_axis_min_width(40.0).show(ui, |plot| {
        plot.line(Line::new("Water", line(|here| here.height + here.depth)).color(WATER).fill(floor).fill_alpha(0.7));
        plot.line(Line::new("Ground", line(|here| here.height)).color(EARTH).width(1.5).fill(floor).fill_alpha(1.0));
    });
    is_closed
}
