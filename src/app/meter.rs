//! The frame profiler.

use std::collections::VecDeque;

use egui::{Context, Grid, Window};
use egui_plot::{Legend, Line, Plot};

use super::populations::color;
use crate::gpu::Profiler;
use crate::world::World;

const FRAMES: usize = 240;
const PARTS: [&str; 4] = ["Panels", "Simulation", "Picture", "Waiting for the GPU and the display"];

#[derive(Default)]
pub(super) struct Meter {
    pub is_open: bool,
    /// The milliseconds of each of `PARTS`.
    frames: VecDeque<[f64; 4]>,
}

impl Meter {
    /// The parts of one frame on the CPU, in seconds.
    pub fn record(&mut self, parts: [f64; 3]) {
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back([1e3 * parts[0], 1e3 * parts[1], 1e3 * parts[2], 0.0]);
    }

    /// The seconds of that whole frame.
    pub fn finish(&mut self, whole: f64) {
        if let Some(frame) = self.frames.back_mut() {
            frame[3] = (1e3 * whole - frame[..3].iter().sum::<f64>()).max(0.0);
        }
    }

    pub fn show(&mut self, context: &Context, world: &mut World) {
        let mut times_kernels = self.is_open && world.profiler.is_some();
        Window::new("Frame profiler").open(&mut self.is_open).default_pos([430.0, 90.0]).default_width(400.0).show(
            context,
            |ui| {
                let mean = self.frames.iter().flatten().sum::<f64>() / self.frames.len().max(1) as f64;
                ui.label(format!("{mean:.1} ms a frame, over the last {}", self.frames.len()));
                Plot::new("frames").height(170.0).legend(Legend::default()).include_y(0.0).y_axis_label("ms").show(
                    ui,
                    |plot| {
                        for (part, name) in PARTS.into_iter().enumerate() {
                            let points: Vec<_> =
                                (0..).zip(&self.frames).map(|(frame, parts)| [f64::from(frame), parts[part]]).collect();
                            plot.line(Line::new(name, points).color(color(part)));
                        }
                    },
                );
                ui.checkbox(&mut times_kernels, "Time each kernel")
                    .on_hover_text("This waits for the GPU, so frames get slower");
                Grid::new("kernels").striped(true).show(ui, |ui| {
                    for (name, time) in world.profiler.iter().flat_map(|profiler| &profiler.kernels) {
                        ui.monospace(*name);
                        ui.label(format!("{} calls", time.calls));
                        ui.label(format!("{:.3} ms each", time.total_ms / time.calls as f64));
                        ui.end_row();
                    }
                });
            },
        );
        if times_kernels != world.profiler.is_some() {
            world.profiler = times_kernels.then(|| Profiler::new(&world.gpu, world.fields.grid.size).ok()).flatten();
        }
    }
}
