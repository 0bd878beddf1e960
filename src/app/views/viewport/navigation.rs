//! Moving the camera with the mouse and keys.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, PointerButton, Response};
use glam::{Vec2, Vec3};

use crate::app::model::NavigationMode;
use crate::render::ViewCamera;
use crate::terrain::Terrain;

/// How far the view turns for each screen point of a drag.
pub(super) const RADIANS_PER_POINT: f32 = 0.005;
/// How much the logarithm of the camera's distance changes for each screen point of scroll.
pub(super) const ZOOM_PER_POINT: f32 = 0.003;

/// In m/s.
const WALK_SPEED: f32 = 4.0;
/// The seconds of walking that each screen point of scroll stands for.
const WALK_SECONDS_PER_POINT: f32 = 0.02;

/// What the user asked of the camera in one frame.
#[derive(Default, PartialEq)]
pub(super) struct CameraInput {
    /// The drag that turns the view, in screen points.
    pub turn: Vec2,
    /// The drag that pans the view, in heights of the picture.
    pub pan: Vec2,
    /// The scroll, in screen points.
    pub zoom: f32,
    /// The seconds for which keys asked to move right, up and forward. They count four times while Shift is held.
    pub travel: Vec3,
}

impl CameraInput {
    /// Reads this frame's drags, scroll and keys. The primary button moves the camera only if `primary_steers`, when no
    /// tool needs it. A map cannot turn, so every drag pans it.
    pub fn read(response: &Response, primary_steers: bool, is_map: bool) -> Self {
        let is_typing = response.ctx.egui_wants_keyboard_input();
        let is_turning = response.dragged_by(PointerButton::Secondary)
            || (primary_steers && response.dragged_by(PointerButton::Primary));
        let is_panning = response.dragged_by(PointerButton::Middle);
        let is_hovered = response.hovered();
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        response.ctx.input(|input| {
            let shift = input.modifiers.shift;
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let keys = Vec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::W, Key::S));
            let seconds = if is_typing || input.modifiers.command { 0.0 } else { input.stable_dt.min(0.25) };
            Self {
                turn: drag * f32::from(is_turning && !shift && !is_map),
                pan: drag / response.rect.height() * f32::from(is_panning || (is_turning && (shift || is_map))),
                zoom: input.smooth_scroll_delta.y * f32::from(is_hovered),
                travel: keys * seconds * if shift { 4.0 } else { 1.0 },
            }
        })
    }

    /// Turns a walker's head, and moves them over the map at a jog. The scroll wheel takes strides too.
    fn walk(&self, camera: &mut ViewCamera, terrain: &Terrain) {
        let eye = camera.eye();
        camera.heading += 0.5 * RADIANS_PER_POINT * self.turn.x;
        camera.pitch = (camera.pitch + 0.5 * RADIANS_PER_POINT * self.turn.y).clamp(-FRAC_PI_2, FRAC_PI_2);
        let ahead = self.travel.z + WALK_SECONDS_PER_POINT * self.zoom;
        let moved = eye + WALK_SPEED * (self.travel.x * camera.right() + ahead * Vec3::Y.cross(camera.right()));
        // The margin keeps rounding from putting the eye off the map.
        let [east, south] = terrain.grid.extent().map(|side| side as f32);
        let on_map =
            moved.clamp(Vec3::new(1e-3 * east, eye.y, 1e-3 * south), Vec3::new(0.999 * east, eye.y, 0.999 * south));
        camera.target = on_map + camera.distance * camera.forward();
    }

    /// Moves and turns the camera by this input.
    pub fn apply(&self, camera: &mut ViewCamera, mode: NavigationMode, terrain: &Terrain) {
        if camera.walks {
            return self.walk(camera, terrain);
        }
        let eye = camera.eye();
        let cell = terrain.grid.cell[0] as f32;
        let turn = RADIANS_PER_POINT * self.turn * if mode == NavigationMode::Fly { 0.5 } else { 1.0 };
        camera.heading += turn.x;
        camera.pitch = (camera.pitch + turn.y).clamp(-FRAC_PI_2, FRAC_PI_2);

        let level_forward = Vec3::Y.cross(camera.right());
        // The speed grows with the distance to the target when orbiting, and with the eye's height when flying.
        let (speed, forward) = match mode {
            NavigationMode::Orbit => {
                let [width, height] = terrain.grid.extent();
                camera.distance = (camera.distance * (-ZOOM_PER_POINT * self.zoom).exp())
                    .clamp((0.2 * cell).min(2.0), (20.0 * width.max(height)) as f32);
                (camera.distance, level_forward)
            }
            NavigationMode::Fly => {
                let speed = 2.0 * (eye.y - terrain.height_near(eye.x, eye.z)).abs() + cell;
                camera.target = eye + camera.forward() * (camera.distance + speed * ZOOM_PER_POINT * self.zoom / 2.0);
                (speed, camera.forward())
            }
        };
        // This is the picture's height in metres at a distance of `speed`, so the ground there follows the pointer.
        let pan = 2.0 * camera.half_view().y * camera.map_zoom() * speed * self.pan;
        let travel = 0.5 * speed * self.travel;
        let ground_before = terrain.height_near(camera.target.x, camera.target.z);
        camera.target +=
            (travel.x - pan.x) * camera.right() + travel.y * Vec3::Y + travel.z * forward + pan.y * level_forward;

        // As an orbit closes in or slides along, its centre settles onto the ground.
        if mode == NavigationMode::Orbit {
            let settling = (2.0 * ZOOM_PER_POINT * self.zoom.max(0.0) + 3.0 * self.pan.length()).min(1.0);
            camera.target.y += settling * (ground_before - camera.target.y);
        }
    }
}
