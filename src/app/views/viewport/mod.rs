//! The picture in the middle of the window.

mod annotations;
mod drawing;
mod handles;
mod navigation;
mod orbit;
mod pointer;
mod projection;
mod wipe;

use egui::{Color32, Rect, Response, Sense, TextureId, Ui, pos2};

use drawing::Drawing;
use handles::Handles;
use navigation::CameraInput;
use pointer::Pointer;
use projection::Projection;
use wipe::Wipe;

use super::context::ViewContext;
use super::probe::Probe;
use crate::app::actions::Action;
use crate::app::model::{NavigationMode, Session, Tool};
use crate::error::Result;
use crate::gpu::{Download, Texture};
use crate::render::{Legend, MAX_PICTURE_SIDE, QualitySettings, Renderer, Shot, ViewCamera};
use crate::scene::{Quality, Settings};
use crate::system::Revision;
use crate::world::RiverSample;

/// At draft quality, a moving picture has at most this many pixels.
const DRAFT_PIXELS: f32 = 200_000.0;

/// Registers a rendered picture with egui, and returns the id to paint it by.
pub(in crate::app) type ShowPicture<'a> = &'a mut dyn FnMut(Picture, &Texture) -> TextureId;

/// The pictures that can be on the screen at once.
#[derive(Clone, Copy)]
pub(in crate::app) enum Picture {
    Present,
    /// The frozen world's, on one side of the wipe.
    Before,
}

#[derive(Default)]
pub(in crate::app) struct Viewport {
    /// The last picture, and everything that it depended on.
    drawn: Option<(TextureId, (Shot, Revision, Settings))>,
    /// The times that it has been drawn again since any of that changed.
    repeats: u32,
    /// What `read_input` found in this frame; `None` if there is no picture to draw.
    input: Option<FrameInput>,
    pointer: Pointer,
    handles: Handles,
    drawing: Drawing,
    wipe: Wipe,
    /// Samples the ground and the water under the pointer.
    pub readout: Probe,
    /// The metres by which the surface under the eye has risen since time 0.
    surface_rise: f32,
    /// The readback of the next `surface_rise`.
    ground_query: Option<Download>,
    /// The real seconds that animate ripples, plants and particles. They pass only while the world plays, and wrap
    /// every hour.
    ripple_time: f32,
    /// Whether the last frame drew a moving picture, so that the time since then is a frame's cost.
    was_moving: bool,
}

/// Where one frame's picture goes, and how the user is looking at it.
struct FrameInput {
    rect: Rect,
    camera: ViewCamera,
    /// Whether the user is moving the camera or using a tool.
    is_interacting: bool,
    /// The longitude and the latitude under the pointer, from orbit.
    pointed_site: Option<[f64; 2]>,
}

impl Viewport {
    /// Takes the space that the panels have left, sizes the picture to it, and turns the input there into camera moves
    /// and tool strokes.
    pub(super) fn read_input(&mut self, ui: &mut Ui, view: &mut ViewContext) -> Result<()> {
        let session = view.session;
        let rect = ui.available_rect_before_wrap();
        self.input = None;
        self.handles.shapes.clear();
        if std::mem::take(&mut self.was_moving) {
            view.emit(Action::TimeMovingFrame(frame_seconds(ui)));
        }
        // There is no viewport while the plant editor takes its place, or while no world has been built.
        if session.workspace.shows_studio || rect.size().min_elem() < 1.0 || session.is_blank {
            return Ok(());
        }
        // A change of climate can remove the terrain type whose weight is overlaid.
        if Legend::of(&session.world).is_err() {
            view.emit(Action::ClearOverlayType);
        }
        view.emit(Action::SetPictureSize(viewport_pixels(ui, rect)));
        let response = ui.allocate_rect(rect, Sense::click_and_drag());
        self.input = Some(match session.world.planet() {
            Some(planet) => orbit::read_input(&response, view, &planet.settings, frame_seconds(ui)),
            None => self.read_input_on_land(ui, &response, view, frame_seconds(ui))?,
        });
        Ok(())
    }

    /// Moves the camera over the land, and applies the tool under the pointer.
    fn read_input_on_land(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &mut ViewContext,
        seconds: f32,
    ) -> Result<FrameInput> {
        let world = &view.session.world;
        let aspect = response.rect.aspect_ratio();
        let mut camera = ViewCamera::of(world, &view.draft.camera, aspect);
        let is_drawing = Drawing::is_armed(view);
        let input = CameraInput::read(response, view.brush.tool == Tool::Look && !is_drawing, camera.is_map);
        let is_navigating = input != CameraInput::default();
        if is_navigating {
            let mode = if camera.is_map { NavigationMode::Orbit } else { view.session.workspace.navigation };
            input.apply(&mut camera, mode, world.terrain());
            camera.store(world.terrain(), &mut view.draft.camera);
            camera = ViewCamera::of(world, &view.draft.camera, aspect);
        }
        // A view that is left to follow the ground would jump at each keyframe.
        let follows_ground = view.draft.camera.target_height.is_none() || view.draft.camera.distance.is_none();
        if follows_ground && !camera.walks && view.session.is_evolving() {
            camera.store(world.terrain(), &mut view.draft.camera);
        }
        if let Some(rise) = self.ground_query.as_ref().and_then(|query| query.poll(world.gpu())) {
            self.surface_rise = rise?[0];
            self.ground_query = None;
        }
        let camera = camera.raised_above_surface(world, self.surface_rise);
        let projection = Projection { terrain: world.terrain(), camera: &camera, picture: response.rect };
        let is_using_tool = if is_drawing {
            self.drawing.read_input(response, view, &projection);
            self.pointer = Pointer::at(self.drawing.pointed);
            false
        } else {
            self.pointer.read_input(response, view, &camera, seconds)?
        };
        if view.stack.is_open && view.brush.tool == Tool::Look && !is_drawing {
            self.handles.read_input(ui, view, &projection);
        }
        Ok(FrameInput {
            rect: response.rect,
            camera,
            is_interacting: is_navigating || is_using_tool,
            pointed_site: None,
        })
    }

    /// The shot that this frame will draw, if it has a picture.
    pub fn frame_shot(&self, ui: &Ui, session: &Session) -> Option<Shot> {
        let FrameInput { rect, camera, is_interacting, .. } = *self.input.as_ref()?;
        let is_moving = session.is_playing() || is_interacting || session.climate.is_fading() || session.growth < 1.0;
        let has_ring = session.world.planet().is_none() && session.brush.tool.has_cursor_ring();
        let ring = self.pointer.on_ground.filter(|_| has_ring).map(|centre| (centre, session.brush.radius));
        let is_changing =
            is_moving || session.building.is_some() || ring.is_some() || ui.input(|input| input.pointer.any_down());
        let pixels = rect.size() * ui.pixels_per_point();
        let quality = session.picture_quality(session.draft.picture.quality);
        // The picture has fewer pixels while it changes or a brush's ring is on it.
        let scale = if is_changing { busy_pixel_fraction(session, quality, pixels.x * pixels.y).sqrt() } else { 1.0 };
        let size = [pixels.x, pixels.y].map(|side| ((side * scale).round() as u32).clamp(1, MAX_PICTURE_SIDE));
        Some(Shot { brush: ring, is_moving, growth: session.growth, ..Shot::whole(size, camera, self.ripple_time) })
    }

    /// Draws the world with its annotations. A picture that would not change is rendered only until it has converged.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        river: &[RiverSample],
        show_picture: ShowPicture,
    ) -> Result<()> {
        let Some((shot, FrameInput { rect, camera, pointed_site, .. })) =
            self.frame_shot(ui, session).zip(self.input.take())
        else {
            return Ok(());
        };
        let world = &session.world;
        let is_on_land = world.planet().is_none();
        let is_moving = shot.is_moving;
        let wanted = (shot, world.revision(), world.settings().clone());
        let quality = session.picture_quality(session.draft.picture.quality);
        let size = viewport_pixels(ui, rect);
        let last_repeat = Renderer::repeats_to_converge(world, quality);
        let has_changed = self.drawn.as_ref().is_none_or(|(_, drawn)| *drawn != wanted);
        if let Some(mut renderer) = session.renderer().filter(|_| has_changed || self.repeats < last_repeat) {
            // While the world moves, one ground query must be answered before the next is made.
            if has_changed && is_on_land && (self.ground_query.is_none() || !is_moving) {
                self.ground_query = Some(camera.query_ground(world)?);
            }
            self.repeats = if has_changed { 0 } else { self.repeats + 1 };
            let picture = renderer.draw_live(world, &shot, quality, size, self.repeats)?;
            self.drawn = Some((show_picture(Picture::Present, picture), wanted));
            self.was_moving = is_moving;
            if self.repeats < last_repeat {
                ui.request_repaint();
            }
        }
        if session.is_playing() {
            self.ripple_time = (self.ripple_time + frame_seconds(ui)) % 3600.0;
        }
        if let Some((picture, _)) = self.drawn {
            ui.painter().image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }

        self.wipe.show(ui, rect, session, shot, show_picture)?;

        let painter = ui.painter_at(rect);
        if session.building.as_ref().is_some_and(|building| building.progress == 0.0) && !session.is_following_stack() {
            annotations::dim(&painter, "Building the world…");
        } else if is_on_land && session.is_live() {
            annotations::paint_markers(&painter, session, river, &camera);
            annotations::paint_readout(&painter, world, &mut self.readout, self.pointer.on_ground);
        }
        painter.extend(std::mem::take(&mut self.handles.shapes));
        if let Some(site) = pointed_site {
            orbit::label_site(ui, rect, site);
        } else if let Some(legend) = Legend::of(world).ok().flatten().filter(|_| is_on_land) {
            ui.painter().extend(ui.fonts_mut(|fonts| legend.shapes(fonts, rect)));
        }
        if is_moving || (is_on_land && (self.pointer.is_waiting() || self.ground_query.is_some())) {
            ui.request_repaint();
        }
        Ok(())
    }
}

/// The size of a finished picture that fills `rect`.
fn viewport_pixels(ui: &Ui, rect: Rect) -> [u32; 2] {
    let pixels = rect.size() * ui.pixels_per_point();
    [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, MAX_PICTURE_SIDE))
}

/// The fraction of the viewport's `pixels` that a picture is drawn with while it changes.
fn busy_pixel_fraction(session: &Session, quality: QualitySettings, pixels: f32) -> f32 {
    match &session.adaptive_quality {
        Some(adaptive) if session.draft.picture.quality == Quality::Auto => adaptive.pixel_fraction(),
        _ if quality.is_detailed => 1.0,
        _ => (DRAFT_PIXELS / pixels).min(1.0),
    }
}

/// The real seconds since the last frame, limited so that a stall does not make the camera or a brush leap.
fn frame_seconds(ui: &Ui) -> f32 {
    ui.input(|input| input.stable_dt).min(0.25)
}
