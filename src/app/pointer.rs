//! Where the pointer meets the ground, and the strokes that it makes there.

use egui::{PointerButton, Response};
use glam::Vec2;

use super::brush::Tool;
use super::session::Session;
use crate::error::Result;
use crate::gpu::Download;
use crate::render::{Camera, Renderer};
use crate::world::Revision;

/// A mark within this many points of the pointer is under it.
const NEAR: f32 = 10.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// In metres east and south of the north-west corner. It is a frame late, except as a stroke starts.
    pub on_ground: Option<Vec2>,
    /// The metres that a point of the screen covers there.
    scale: f32,
    pick: Option<Download>,
    /// The pointer's place in the picture, and the picture, when the last pick started.
    picked_for: Option<(Vec2, Camera, Revision)>,
}

impl Pointer {
    pub fn is_waiting(&self) -> bool {
        self.pick.is_some()
    }

    /// Returns whether a brush is down.
    pub fn follow(
        &mut self,
        response: &Response,
        renderer: &Renderer,
        session: &mut Session,
        camera: &Camera,
        elapsed: f32,
    ) -> Result<bool> {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| session.is_live())
        else {
            *self = Self::default();
            return session.release().map(|()| false);
        };
        let has_brush = session.brush.tool != Tool::Look;
        let is_held = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.button_down(PointerButton::Primary));
        // A whole click may fall within one slow frame.
        let is_down = has_brush && (is_held || (response.clicked() && session.stroke.is_none()));
        let (world, starts) = (&session.world, is_down && session.stroke.is_none());

        let offset = (pointer - response.rect.center()) / (response.rect.size() / 2.0);
        let point = Vec2::new(offset.x, -offset.y);
        let target = Some((point, *camera, world.revision));
        if starts {
            self.pick = renderer.pick(world, camera.ray(point))?;
            self.picked_for = target;
        }
        let answer = self
            .pick
            .as_ref()
            .and_then(|pick| if starts { Some(pick.wait(&world.gpu)) } else { pick.poll::<[f32; 4]>(&world.gpu) });
        if let Some(hit) = answer {
            let [x, y, z, found] = hit?[0];
            (self.on_ground, self.pick) = ((found > 0.0).then_some(Vec2::new(x, z)), None);
            self.scale = 2.0 * camera.half_view().y * camera.eye().distance([x, y, z].into()) / response.rect.height();
        }
        // A held brush stays put, or it would creep toward the eye up its own mound.
        let stays = is_down
            && self.picked_for.is_some_and(|(old_point, old_camera, _)| (old_point, old_camera) == (point, *camera));
        if self.pick.is_none() && !stays && self.picked_for != target {
            self.pick = renderer.pick(world, camera.ray(point))?;
            self.picked_for = target.filter(|_| self.pick.is_some());
        }

        if let Some(centre) = self.on_ground.filter(|_| is_down) {
            session.press(centre, NEAR * self.scale, elapsed)?;
        }
        if !is_held && session.stroke.is_some() {
            session.release()?;
            response.ctx.request_repaint();
        }
        Ok(is_down)
    }
}
