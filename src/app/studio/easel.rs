//! The studio's picture. A thread grows and draws the plant, roughly and then sharply, so typing never waits for it.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use egui::{Color32, ColorImage, Rect, Sense, TextureHandle, Ui, pos2};
use glam::Vec3;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::mesh::{Mesh, Pose, portrait};
use crate::plants::{Budget, Form, SpeciesSettings};

/// The pixels of the rough picture, and the most of the sharp one.
const PIXELS: [f32; 2] = [70_000.0, 900_000.0];
/// How often to look for the picture.
const FRAME: Duration = Duration::from_millis(15);
const BUDGET: Budget = Budget { limbs: 60_000, cards: 20_000, tolerance: 0.0005 };

/// All that decides the plant's shape.
#[derive(Clone)]
pub(super) struct Subject {
    pub species: SpeciesSettings,
    pub seed: u32,
    /// A share of its full growth.
    pub growth: f64,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.species.has_form_of(&other.species) && (self.seed, self.growth) == (other.seed, other.growth)
    }
}

pub(super) struct Grown {
    pub mesh: Mesh,
    /// Of the fully grown plant, which frames the young one too.
    bounds: [Vec3; 2],
    is_flat: bool,
    pub warnings: Vec<String>,
}

type Outcome = Result<(Arc<Grown>, ColorImage)>;

#[derive(Default)]
pub(super) struct Easel {
    /// From the usual place, in radians.
    orbit: egui::Vec2,
    /// The last that was asked for, and whether sharply.
    asked: Option<(Subject, Pose, bool)>,
    painter: Option<JoinHandle<Outcome>>,
    /// The last good plant stays in view through a mistake.
    pub grown: Option<Arc<Grown>>,
    pub mistake: Option<String>,
    picture: Option<TextureHandle>,
}

impl Easel {
    /// Whether `grown` and `mistake` are about this subject.
    pub fn shows(&self, subject: &Subject) -> bool {
        self.asked
            .as_ref()
            .is_some_and(|(asked, _, is_sharp)| asked == subject && (*is_sharp || self.painter.is_none()))
    }

    /// Fills the rest of the window. A drag turns the plant.
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu, subject: &Subject) {
        let rect = ui.available_rect_before_wrap();
        if rect.size().min_elem() < 1.0 {
            return;
        }
        self.orbit += 0.01 * ui.allocate_rect(rect, Sense::drag()).drag_delta();
        self.orbit.y = self.orbit.y.clamp(-0.19, 1.3);
        // The panel has been drawn already, so news needs one more frame.
        if self.painter.is_some() {
            ui.request_repaint_after(FRAME);
        }
        match self.painter.take_if(|painter| painter.is_finished()).map(JoinHandle::join) {
            Some(Ok(Ok((grown, image)))) => {
                (self.grown, self.mistake) = (Some(grown), None);
                self.picture = Some(ui.ctx().load_texture("plant", image, Default::default()));
            }
            Some(Ok(Err(error))) => self.mistake = Some(error.to_string()),
            Some(Err(panic)) => std::panic::resume_unwind(panic),
            None => {}
        }
        if self.painter.is_none() {
            let size = (rect.size() * ui.pixels_per_point()).round();
            self.ask(
                gpu,
                subject,
                Pose {
                    turn: -self.orbit.x,
                    rise: 0.2 + self.orbit.y,
                    size: [size.x as u32, size.y as u32],
                    including: None,
                },
            );
        }
        if self.painter.is_some() {
            ui.request_repaint_after(FRAME);
        }
        if let Some(picture) = &self.picture {
            let tint = if self.mistake.is_some() { Color32::GRAY } else { Color32::WHITE };
            ui.painter().image(picture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
        }
    }

    fn ask(&mut self, gpu: &Gpu, subject: &Subject, pose: Pose) {
        let last = self.asked.as_ref().filter(|(asked, ..)| asked == subject);
        let is_sharp = last.is_some_and(|(_, posed, _)| *posed == pose);
        if last.is_some_and(|(.., was_sharp)| self.mistake.is_some() || (is_sharp && *was_sharp)) {
            return;
        }
        let (kept, subject, gpu) = (last.and(self.grown.clone()), subject.clone(), gpu.clone());
        self.asked = Some((subject.clone(), pose, is_sharp));
        self.painter = Some(std::thread::spawn(move || {
            let grown = kept.map_or_else(|| grow(gpu, &subject).map(Arc::new), Ok)?;
            let scale = (PIXELS[usize::from(is_sharp)] / (pose.size[0] as f32 * pose.size[1] as f32)).sqrt().min(1.0);
            let size = pose.size.map(|side| ((side as f32 * scale) as u32).max(1));
            let pose =
                Pose { size, including: Some(grown.bounds), rise: if grown.is_flat { 0.0 } else { pose.rise }, ..pose };
            let pixels = portrait(&grown.mesh, &pose);
            Ok((grown, ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), pixels.as_flattened())))
        }));
    }
}

/// A driver may crash if the process ends while a thread is inside it.
impl Drop for Easel {
    fn drop(&mut self) {
        drop(self.painter.take().map(JoinHandle::join));
    }
}

fn grow(gpu: Gpu, Subject { species, seed, growth }: &Subject) -> Result<Grown> {
    let form = species.form(&mut Default::default(), || Ok(gpu))?;
    let whole = form.grow(form.grown(), *seed)?;
    let (bounds, is_flat) = (whole.bounds(), whole.is_flat());
    let skeleton = if *growth < 1.0 { form.grow(growth * form.grown(), *seed)? } else { whole };
    let warnings = if let Form::Grammar(system) = &form { system.warnings().to_vec() } else { Vec::new() };
    Ok(Grown { mesh: skeleton.mesh(BUDGET)?, bounds, is_flat, warnings })
}
