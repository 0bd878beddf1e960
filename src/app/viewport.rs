//! The picture in the middle of the window, and what the pointer does on it.

use egui::{Color32, PointerButton, Rect, Response, Sense, TextureId, Ui, pos2};
use glam::Vec2;

use super::brush::Tool;
use super::navigation::{Mode, Steering};
use super::orbit;
use super::screen::ShowPicture;
use super::session::Session;
use crate::error::Result;
use crate::gpu::{Download, Gpu};
use crate::render::{Camera, Effort, Legend, MAX_PICTURE_SIDE, Renderer, Shot};
use crate::scene::Settings;
use crate::weather::CloudSettings;
use crate::world::Revision;

/// At draft quality, a moving picture has at most this many pixels.
const DRAFT_PIXELS: f32 = 200_000.0;

/// How often to look for news of a world that is being built.
const BUILDING_FRAME: std::time::Duration = std::time::Duration::from_millis(50);

pub(super) struct Viewport {
    renderer: Renderer,
    /// The last picture, and all that it depended on.
    drawn: Option<(TextureId, (Shot, Revision, Settings))>,
    /// Where the pointer was last found to meet the ground.
    pointed_at: Option<Vec2>,
    pick: Option<Download>,
    /// The pointer's place in the picture, and the picture, when the last pick started.
    picked_for: Option<(Vec2, Camera, Revision)>,
    /// How far the surface under the eye has risen since the start, and the next news of that.
    risen: f32,
    sounding: Option<Download>,
    ripple_time: f32,
}

impl Viewport {
    pub fn new(gpu: &Gpu) -> Self {
        let renderer = Renderer::new(gpu);
        Self {
            renderer,
            drawn: None,
            pointed_at: None,
            pick: None,
            picked_for: None,
            risen: 0.0,
            sounding: None,
            ripple_time: 0.0,
        }
    }

    /// Fills what the panels have left. A picture that would not change is not drawn again.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, show_picture: ShowPicture) -> Result<()> {
        let rect = ui.available_rect_before_wrap();
        if session.building.is_some() {
            ui.request_repaint_after(BUILDING_FRAME);
        }
        if session.studio.is_open {
            session.studio.picture(ui, &session.world.gpu);
            return Ok(());
        }
        if rect.size().min_elem() < 1.0 || session.is_blank {
            return Ok(());
        }
        // A change of climate can take away the type that is overlaid.
        let legend = Legend::of(&session.world).unwrap_or_else(|_| {
            (session.draft.picture.overlay_type, session.world.scene.settings.picture.overlay_type) = (None, None);
            None
        });
        let response = ui
            .allocate_rect(rect, if session.world.planet.is_some() { Sense::click_and_drag() } else { Sense::drag() });
        let elapsed = ui.input(|input| input.stable_dt).min(0.25);

        let (camera, is_handled) = match orbit::steer(&response, session, elapsed) {
            Some(steered) => steered,
            None => self.steer(&response, session, elapsed)?,
        };
        let is_on_land = session.world.planet.is_none();

        let is_playing = session.playing && session.is_live();
        let is_moving = is_playing || is_handled || session.editor.is_fading() || session.growth < 1.0;
        if is_playing {
            self.ripple_time = (self.ripple_time + elapsed) % 3600.0;
        }
        let ring = self.pointed_at.filter(|_| is_on_land).map(|centre| (centre, session.brush.radius));
        let effort = Effort::live(session.draft.picture.quality, session.world.gpu.is_software());
        let is_draft = !effort.is_detailed
            && (is_moving
                || session.building.is_some()
                || ring.is_some()
                || ui.input(|input| input.pointer.any_down()));
        let pixels = rect.size() * ui.pixels_per_point();
        let scale = if is_draft { (DRAFT_PIXELS / (pixels.x * pixels.y)).sqrt().min(1.0) } else { 1.0 };
        let size = [pixels.x, pixels.y].map(|side| ((side * scale).round() as u32).clamp(1, MAX_PICTURE_SIDE));

        let wanted = (
            Shot { ring, is_moving, growth: session.growth, ..Shot::whole(size, camera, self.ripple_time) },
            session.world.revision,
            session.world.settings().clone(),
        );
        let picture = match self.drawn.take() {
            Some((picture, drawn)) if drawn == wanted => picture,
            _ => {
                // While the world moves, one answer must arrive before the next is asked for.
                if is_on_land && (self.sounding.is_none() || !is_moving) {
                    self.sounding = Some(camera.sound(&session.world)?);
                }
                show_picture(self.renderer.draw(&session.world, &wanted.0, effort)?)
            }
        };
        self.drawn = Some((picture, wanted));
        ui.painter().image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        match (is_on_land, legend, session.pointed_place) {
            (true, Some(legend), _) => legend.paint(ui.painter(), rect),
            (false, _, Some(place)) => orbit::label_place(ui, rect, place),
            _ => {}
        }
        if is_moving || (is_on_land && (self.pick.is_some() || self.sounding.is_some())) {
            ui.request_repaint();
        }
        Ok(())
    }

    /// Moves the camera over the land and applies the brush. Returns the camera, and whether the user is doing either.
    fn steer(&mut self, response: &Response, session: &mut Session, elapsed: f32) -> Result<(Camera, bool)> {
        let mut camera = Camera::of(&session.world, &session.draft.camera, response.rect.aspect_ratio());
        let steering = Steering::read(response, session.brush.tool == Tool::Look, camera.is_map);
        let is_steering = steering != Steering::default();
        if is_steering {
            let mode = if camera.is_map { Mode::Orbit } else { session.mode };
            steering.apply(&mut camera, mode, &session.world.terrain);
            camera.store(&session.world.terrain, &mut session.draft.camera);
            camera = Camera::of(&session.world, &session.draft.camera, response.rect.aspect_ratio());
        }
        if let Some(risen) = self.sounding.as_ref().and_then(|sounding| sounding.poll(&session.world.gpu)) {
            (self.risen, self.sounding) = (risen?[0], None);
        }
        let camera = camera.over(&session.world, self.risen);
        let is_painting = self.paint(response, session, &camera, elapsed)?;
        Ok((camera, is_steering || is_painting))
    }

    /// Follows the pointer over the ground, a frame late, and applies the brush there. Returns whether its button is down.
    fn paint(&mut self, response: &Response, session: &mut Session, camera: &Camera, elapsed: f32) -> Result<bool> {
        let has_brush = session.brush.tool != Tool::Look && session.is_live();
        let world = &mut session.world;
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| has_brush) else {
            (self.pointed_at, self.pick, self.picked_for) = (None, None, None);
            return Ok(false);
        };
        if let Some(hit) = self.pick.as_ref().and_then(|pick| pick.poll::<[f32; 4]>(&world.gpu)) {
            let [x, _, z, found] = hit?[0];
            (self.pointed_at, self.pick) = ((found > 0.0).then_some(Vec2::new(x, z)), None);
        }

        let is_down = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.button_down(PointerButton::Primary));
        let offset = (pointer - response.rect.center()) / (response.rect.size() / 2.0);
        let point = Vec2::new(offset.x, -offset.y);
        // A held brush stays put, or it would creep toward the eye up its own mound.
        let is_held = is_down
            && self.picked_for.is_some_and(|(old_point, old_camera, _)| (old_point, old_camera) == (point, *camera));
        let target = Some((point, *camera, world.revision));
        if self.pick.is_none() && !is_held && self.picked_for != target {
            self.pick = self.renderer.pick(world, camera.ray(point))?;
            self.picked_for = target.filter(|_| self.pick.is_some());
        }
        let Some(centre) = self.pointed_at.filter(|_| is_down) else { return Ok(is_down) };
        // Each of these switches its system on.
        match session.brush.tool {
            Tool::Burn => {
                session.draft.fire.get_or_insert_default().enabled = true;
                world.ignite(centre.into(), session.brush.radius)?;
            }
            Tool::Cloud => {
                let clouds =
                    session.draft.clouds.get_or_insert_with(|| CloudSettings { cover: 0.0, ..Default::default() });
                clouds.enabled = true;
                session.brush.drag_cloud(clouds, &world.fields.grid, centre);
            }
            Tool::Frost => {
                let dla = session.draft.dla.get_or_insert_default();
                dla.enabled = true;
                let spacing = f64::from(session.brush.radius * (1.01 - session.brush.strength)) / 2.0;
                dla.paint(&world.fields.grid, world.fields.grid.to_map(centre.as_dvec2().into()), spacing);
            }
            _ => session.brush.dab(centre, elapsed).map_or(Ok(()), |dab| world.dab(&dab))?,
        }
        Ok(is_down)
    }
}
