//! The wipe: the frozen world to the left of a line that can be dragged, and the present one to its right.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, TextureId, Ui, pos2, vec2};

use super::annotations::label;
use super::{Picture, ShowPicture};
use crate::app::model::Session;
use crate::error::Result;
use crate::render::{Renderer, Shot};

/// The width of the line's handle, in screen points.
const GRIP: f32 = 14.0;

#[derive(Default)]
pub(super) struct Wipe {
    /// The line's distance from the picture's middle, as a fraction of its width.
    offset: f32,
    /// The frozen world's last picture, with its shot and that world's identity.
    drawn: Option<(TextureId, Shot, u64)>,
    /// The times that it has been drawn again since either changed.
    repeats: u32,
}

impl Wipe {
    /// Paints the frozen world over part of `rect`, as `shot` sees it, if there is such a world.
    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        session: &Session,
        shot: Shot,
        show_picture: ShowPicture,
    ) -> Result<()> {
        let Some(before) = &session.comparison else { return Ok(()) };
        let shot = Shot { is_moving: false, ..Shot::whole(shot.size, shot.camera, 0.0) };
        let identity = before.world.revision().world;
        let last_repeat = Renderer::repeats_to_converge(&before.world, before.quality);
        let unchanged = self.drawn.filter(|(_, drawn, world)| (*drawn, *world) == (shot, identity));
        let picture = match unchanged {
            Some((picture, ..)) if self.repeats >= last_repeat => picture,
            _ => {
                self.repeats = unchanged.map_or(0, |_| self.repeats + 1);
                ui.request_repaint();
                let mut renderer = before.renderer.borrow_mut();
                let size = super::viewport_pixels(ui, rect);
                show_picture(
                    Picture::Before,
                    renderer.draw_live(&before.world, &shot, before.quality, size, self.repeats)?,
                )
            }
        };
        self.drawn = Some((picture, shot, identity));

        let x = rect.center().x + self.offset * rect.width();
        let handle = Rect::from_center_size(pos2(x, rect.center().y), vec2(GRIP, rect.height()));
        let drag = ui
            .interact(handle, ui.scope_id().with("wipe"), Sense::drag())
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        self.offset = (self.offset + drag.drag_delta().x / rect.width()).clamp(-0.49, 0.49);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter_at(rect.with_max_x(x)).image(picture, rect, whole, Color32::WHITE);
        let painter = ui.painter_at(rect);
        painter.vline(x, rect.y_range(), Stroke::new(2.0, Color32::WHITE));
        painter.circle(handle.center(), GRIP / 2.0, Color32::WHITE, Stroke::new(1.5, Color32::BLACK));
        label(&painter, pos2(x - 12.0, rect.top() + 10.0), Align2::RIGHT_TOP, "Before");
        label(&painter, pos2(x + 12.0, rect.top() + 10.0), Align2::LEFT_TOP, "Now");
        Ok(())
    }
}
