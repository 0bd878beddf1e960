//! Where the pointer meets the ground, and the strokes that it makes there.

use egui::{PointerButton, Response};
use glam::Vec2;

use crate::app::actions::Action;
use crate::app::model::Tool;
use crate::app::views::context::ViewContext;
use crate::error::Result;
use crate::gpu::Download;
use crate::render::ViewCamera;
use crate::system::Revision;

/// A spring or a gauge within this many screen points of the pointer counts as under it.
const PICK_POINTS: f32 = 10.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// Where the pointer meets the ground, in metres east and south of the north-west corner. It is at least a frame
    /// late.
    pub on_ground: Option<Vec2>,
    /// The metres that one screen point covers where the pointer meets the ground.
    scale: f32,
    /// The readback of the last ray that was cast through the pointer.
    pick: Option<Download>,
    /// The pointer's place in the picture, the camera and the world's revision when that ray was cast.
    picked_for: Option<(Vec2, ViewCamera, Revision)>,
    /// Whether the button has gone down, and its stroke is waiting for a ray. None can be cast during a task.
    is_starting: bool,
}

impl Pointer {
    /// A pointer over a place that was found without the GPU.
    pub fn at(on_ground: Option<Vec2>) -> Self {
        Self { on_ground, ..Self::default() }
    }

    /// Whether a ray has been cast whose result has not been read back yet.
    pub fn is_waiting(&self) -> bool {
        self.pick.is_some()
    }

    /// Finds the ground under the pointer, and emits the presses and the release of the tool. Returns whether it is
    /// down.
    pub fn read_input(
        &mut self,
        response: &Response,
        view: &mut ViewContext,
        camera: &ViewCamera,
        elapsed: f32,
    ) -> Result<bool> {
        let session = view.session;
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| session.is_live())
        else {
            *self = Self::default();
            if session.stroke.is_some() {
                view.emit(Action::ReleaseTool);
            }
            return Ok(false);
        };
        self.is_starting &= session.stroke.is_none();
        let has_brush = session.brush.tool != Tool::Look;
        let is_held = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.button_down(PointerButton::Primary));
        // A whole click may fall within one slow frame.
        let is_down = has_brush && (is_held || self.is_starting || (response.clicked() && session.stroke.is_none()));
        let world = &session.world;
        let starts = is_down && session.stroke.is_none() && !(self.is_starting && self.pick.is_some());

        let offset = (pointer - response.rect.center()) / (response.rect.size() / 2.0);
        let point = Vec2::new(offset.x, -offset.y);
        let target = Some((point, *camera, world.revision()));
        let cast_ray = || session.renderer().map_or(Ok(None), |renderer| renderer.pick(world, camera.ray(point)));
        if starts {
            self.pick = cast_ray()?;
            self.picked_for = target.filter(|_| self.pick.is_some());
            self.is_starting = self.pick.is_some() || session.is_busy();
            self.on_ground = self.on_ground.filter(|_| self.is_starting);
        }
        if let Some(hit) = self.pick.as_ref().and_then(|pick| pick.poll::<[f32; 4]>(world.gpu())) {
            self.is_starting = false;
            let [x, y, z, found] = hit?[0];
            self.on_ground = (found > 0.0).then_some(Vec2::new(x, z));
            self.pick = None;
            self.scale = 2.0 * camera.half_view().y * camera.eye().distance([x, y, z].into()) / response.rect.height();
        }
        // A brush that is held still is not picked again, or it would creep toward the eye up its own mound.
        let stays = is_down
            && self.picked_for.is_some_and(|(old_point, old_camera, _)| (old_point, old_camera) == (point, *camera));
        if self.pick.is_none() && !stays && self.picked_for != target {
            self.pick = cast_ray()?;
            self.picked_for = target.filter(|_| self.pick.is_some());
        }

        let pressed_at = self.on_ground.filter(|_| is_down && !self.is_starting);
        if let Some(centre) = pressed_at {
            view.emit(Action::PressTool { centre, pick_radius: PICK_POINTS * self.scale, seconds: elapsed });
        }
        if !is_held && (session.stroke.is_some() || pressed_at.is_some()) {
            view.emit(Action::ReleaseTool);
        }
        Ok(is_down)
    }
}
