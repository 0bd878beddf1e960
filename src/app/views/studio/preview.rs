//! The studio's picture. A worker thread grows the plant and draws it, first as a draft and then sharply, so that
//! typing never waits for it.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use egui::{Color32, ColorImage, Rect, Sense, TextureHandle, Ui, pos2};
use glam::Vec3;

use crate::error::Result;
use crate::fields::Assets;
use crate::gpu::Gpu;
use crate::mesh::{Mesh, Pose, portrait};
use crate::plants::{Budget, Form, SpeciesSettings};

/// The most pixels of the quick first picture.
const DRAFT_PIXELS: f32 = 70_000.0;
/// The most pixels of the sharp picture that follows it.
const SHARP_PIXELS: f32 = 900_000.0;
/// How often to check whether the worker has finished.
const POLL_INTERVAL: Duration = Duration::from_millis(15);
/// The most quads for limbs and for foliage cards in the preview's mesh, and how far a limb may be simplified.
const BUDGET: Budget = Budget { limbs: 60_000, cards: 20_000, tolerance: 0.0005 };

/// All that decides the plant's shape.
#[derive(Clone)]
pub(super) struct PlantSpec {
    pub species: SpeciesSettings,
    pub seed: u32,
    /// The fraction of its full growth.
    pub growth: f64,
}

impl PartialEq for PlantSpec {
    fn eq(&self, other: &Self) -> bool {
        self.species.has_form_of(&other.species) && (self.seed, self.growth) == (other.seed, other.growth)
    }
}

pub(super) struct GrownPlant {
    pub mesh: Mesh,
    /// The bounding box of the fully grown plant, which frames the young one too.
    bounds: [Vec3; 2],
    is_flat: bool,
    pub warnings: Vec<String>,
}

/// What the worker returns: the plant and its picture.
type Rendered = Result<(Arc<GrownPlant>, ColorImage)>;

#[derive(Default)]
pub(super) struct Preview {
    /// How far the user has turned and raised the view, in radians.
    orbit: egui::Vec2,
    /// The plant and the view that the worker was last given, and whether it was to draw them sharply.
    requested: Option<(PlantSpec, Pose, bool)>,
    worker: Option<JoinHandle<Rendered>>,
    /// The last plant that grew without error. It stays in view while there is an error.
    pub grown: Option<Arc<GrownPlant>>,
    pub error: Option<String>,
    picture: Option<TextureHandle>,
}

impl Preview {
    /// Whether `grown` and `error` describe this plant.
    pub fn shows(&self, plant: &PlantSpec) -> bool {
        self.requested
            .as_ref()
            .is_some_and(|(requested, _, is_sharp)| requested == plant && (*is_sharp || self.worker.is_none()))
    }

    /// Fills the rest of the window. A drag turns the plant.
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu, plant: &PlantSpec) {
        let rect = ui.available_rect_before_wrap();
        if rect.size().min_elem() < 1.0 {
            return;
        }
        // A drag turns the view by 0.01 radians a point. The elevation is 0.2 more than `orbit.y`, so the limits keep
        // it from 0.01 to 1.5 radians.
        self.orbit += 0.01 * ui.allocate_rect(rect, Sense::drag()).drag_delta();
        self.orbit.y = self.orbit.y.clamp(-0.19, 1.3);
        // The panel has been drawn already, so a new result needs one more frame.
        if self.worker.is_some() {
            ui.request_repaint_after(POLL_INTERVAL);
        }
        match self.worker.take_if(|worker| worker.is_finished()).map(JoinHandle::join) {
            Some(Ok(Ok((grown, image)))) => {
                self.grown = Some(grown);
                self.error = None;
                self.picture = Some(ui.ctx().load_texture("plant", image, Default::default()));
            }
            Some(Ok(Err(error))) => self.error = Some(error.to_string()),
            Some(Err(panic)) => std::panic::resume_unwind(panic),
            None => {}
        }
        if self.worker.is_none() {
            let size = (rect.size() * ui.pixels_per_point()).round();
            self.request(
                gpu,
                plant,
                Pose {
                    // These are the viewer's azimuth and elevation, in radians.
                    turn: -self.orbit.x,
                    rise: 0.2 + self.orbit.y,
                    size: [size.x as u32, size.y as u32],
                    including: None,
                },
            );
        }
        if self.worker.is_some() {
            ui.request_repaint_after(POLL_INTERVAL);
        }
        if let Some(picture) = &self.picture {
            let tint = if self.error.is_some() { Color32::GRAY } else { Color32::WHITE };
            ui.painter().image(picture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
        }
    }

    /// Starts the worker on a draft of a new plant or view, or on the sharp picture of the last one, if either is
    /// needed.
    fn request(&mut self, gpu: &Gpu, plant: &PlantSpec, pose: Pose) {
        let last = self.requested.as_ref().filter(|(requested, ..)| requested == plant);
        let is_sharp = last.is_some_and(|(_, posed, _)| *posed == pose);
        if last.is_some_and(|(.., was_sharp)| self.error.is_some() || (is_sharp && *was_sharp)) {
            return;
        }
        let kept = last.and(self.grown.clone());
        let plant = plant.clone();
        let gpu = gpu.clone();
        self.requested = Some((plant.clone(), pose, is_sharp));
        self.worker = Some(std::thread::spawn(move || {
            let grown = kept.map_or_else(|| grow(gpu, &plant).map(Arc::new), Ok)?;
            let max_pixels = if is_sharp { SHARP_PIXELS } else { DRAFT_PIXELS };
            let scale = (max_pixels / (pose.size[0] as f32 * pose.size[1] as f32)).sqrt().min(1.0);
            let size = pose.size.map(|side| ((side as f32 * scale) as u32).max(1));
            let pose =
                Pose { size, including: Some(grown.bounds), rise: if grown.is_flat { 0.0 } else { pose.rise }, ..pose };
            let pixels = portrait(&grown.mesh, &pose);
            Ok((grown, ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), pixels.as_flattened())))
        }));
    }
}

/// Waits for the worker, because a GPU driver may crash if the process ends while a thread is inside it.
impl Drop for Preview {
    fn drop(&mut self) {
        drop(self.worker.take().map(JoinHandle::join));
    }
}

/// Grows the plant and builds its mesh. Only a coral uses the GPU. `growth` is the fraction of its full growth to show.
/// The bounds are the full-grown plant's, so that the picture keeps its scale as the plant grows.
fn grow(gpu: Gpu, PlantSpec { species, seed, growth }: &PlantSpec) -> Result<GrownPlant> {
    // The studio's species holds its grammar's text and names no file, so it needs no assets.
    let form = species.form(&mut Assets::default(), || Ok(gpu))?;
    // Growth is counted in steps, time or particles, by the kind of plant. This is the count at which it is complete.
    let full_growth = form.grown();
    let whole = form.grow(full_growth, *seed)?;
    let bounds = whole.bounds();
    let is_flat = whole.is_flat();
    let skeleton = if *growth < 1.0 { form.grow(growth * full_growth, *seed)? } else { whole };
    let warnings = if let Form::Grammar(system) = &form { system.warnings().to_vec() } else { Vec::new() };
    Ok(GrownPlant { mesh: skeleton.mesh(BUDGET)?, bounds, is_flat, warnings })
}
