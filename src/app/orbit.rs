//! The window on a planet: turning it, choosing a place to land, and its ramp of colours.

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Slider, Stroke, Ui, vec2};
use glam::Vec2;

use super::document::Intent;
use super::navigation::{RADIANS_PER_POINT, Steering, ZOOM_PER_POINT};
use super::session::Session;
use crate::planet::{PlanetSettings, Stop};
use crate::render::Camera;
use crate::settings::Color;
use crate::surface::Climate;

/// Follows the pointer and the keys, and returns the camera and whether it is moving.
pub(super) fn steer(response: &Response, session: &mut Session, elapsed: f32) -> Option<(Camera, bool)> {
    let (lens, aspect) = (session.draft.camera.field_of_view, response.rect.aspect_ratio());
    let is_spinning = session.is_playing() && !response.is_pointer_button_down_on();
    let shown = &session.world.planet.as_ref()?.settings;
    let camera = Camera::in_orbit(shown, lens, aspect);
    let place = response.hover_pos().and_then(|pointer| {
        let offset = (pointer - response.rect.center()) / (response.rect.size() / 2.0);
        camera.place_at(&shown.view, Vec2::new(offset.x, -offset.y))
    });
    session.pointed_place = place;
    if let Some(site) = place.filter(|_| response.clicked() && session.is_live()) {
        land(session, site);
    }

    // A plain drag slides the ground, and one with Shift turns and tilts the view.
    let Steering { turn, pan, zoom, travel } = Steering::read(response, true, false);
    let is_steering = turn != Vec2::ZERO || pan != Vec2::ZERO || zoom != 0.0 || travel != glam::Vec3::ZERO;
    let Some(planet) = &mut session.draft.planet else { return Some((camera, false)) };
    let slide = 2.0 * camera.half_view().y * turn / response.rect.height() + 0.4 * Vec2::new(-travel.x, travel.z);
    let [east, north] = (Vec2::from_angle(-camera.heading).rotate(slide * Vec2::new(-1.0, 1.0))
        * camera.distance.min(3.0))
    .to_array()
    .map(|radians| f64::from(radians).to_degrees());
    let (view, swing) = (&mut planet.view, (RADIANS_PER_POINT * pan * response.rect.height()).as_dvec2());
    if is_steering {
        view.go_east(east / view.latitude.to_radians().cos().max(0.2));
        view.latitude = (view.latitude + north).clamp(-90.0, 90.0);
        view.heading = (view.heading + swing.x.to_degrees()) % 360.0;
        view.tilt = (view.tilt - swing.y.to_degrees()).clamp(0.0, 75.0);
    }
    if zoom != 0.0 || travel.y != 0.0 {
        view.distance =
            Some(planet.radius * f64::from((camera.distance * (travel.y - ZOOM_PER_POINT * zoom).exp()).min(15.0)));
    }
    let is_spinning = is_spinning && view.spin != 0.0;
    if is_spinning {
        planet.spin(elapsed.into());
    }
    Some((camera, is_steering || is_spinning))
}

/// Opens a place as a landscape, with its sun and its climate.
fn land(session: &mut Session, [longitude, latitude]: [f64; 2]) {
    let Session { draft, world, .. } = session;
    let Some((planet, shown)) = draft.planet.as_mut().zip(world.planet.as_ref()) else { return };
    // A GPU that has failed is reported by the next frame.
    let Ok(climate) = shown.climate_at(&world.gpu, [longitude, latitude]) else { return };
    planet.site = Some([longitude, latitude]);
    (planet.view.longitude, planet.view.latitude) = (longitude, latitude);
    draft.surface.get_or_insert_default().climate = Climate::Between(climate);
    draft.sky.get_or_insert_default().latitude = latitude;
    draft.camera = Default::default();
    session.reset();
}

pub(super) fn leave_land(ui: &mut Ui, session: &mut Session) {
    let has_landed = session.draft.planet().is_some_and(|planet| planet.site.is_some());
    if has_landed && ui.button("Back to orbit").on_hover_text("See the whole planet, and leave this land").clicked() {
        session.request(Intent::Orbit);
    }
}

pub(super) fn take_off(session: &mut Session) {
    session.draft.planet.iter_mut().for_each(|planet| planet.site = None);
    session.draft.camera = Default::default();
    session.reset();
}

pub(super) fn label_place(ui: &Ui, picture: Rect, [longitude, latitude]: [f64; 2]) {
    let [north, east] = [if latitude < 0.0 { 'S' } else { 'N' }, if longitude < 0.0 { 'W' } else { 'E' }];
    let text = format!("{:.2}° {north}, {:.2}° {east}: click to land", latitude.abs(), longitude.abs());
    ui.painter().text(
        picture.left_bottom() + vec2(10.0, -8.0),
        Align2::LEFT_BOTTOM,
        text,
        FontId::proportional(15.0),
        Color32::WHITE,
    );
}

/// A bar from the deepest ground to the highest, where a click adds a stop, and a row for each stop.
pub(super) fn ramp(ui: &mut Ui, planet: &mut PlanetSettings) {
    let (bar, response) = ui.allocate_exact_size(vec2(330.0, 24.0), Sense::click());
    let height_at = |x: f32| f64::from(2.0 * (x - bar.left()) / bar.width() - 1.0);
    let color_at = |planet: &PlanetSettings, x: f32| Color::from_linear(planet.color_at(height_at(x)).into());
    for x in (0..bar.width() as u32).map(|column| bar.left() + column as f32 + 0.5) {
        let [red, green, blue] = color_at(planet, x).0;
        ui.painter().vline(x, bar.y_range(), Stroke::new(1.5, Color32::from_rgb(red, green, blue)));
    }
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked() && planet.ramp.len() < Stop::MOST);
    if let Some(pointer) = clicked {
        let stop = Stop { height: height_at(pointer.x).clamp(-1.0, 1.0), color: color_at(planet, pointer.x) };
        planet.ramp.insert(planet.ramp.partition_point(|other| other.height < stop.height), stop);
    }
    response.on_hover_text("From the deepest ground, through the shore, to the highest. Click to add a colour");
    ui.spacing_mut().slider_width = 160.0;
    planet.ramp.retain_mut(|stop| {
        let x = bar.center().x + stop.height as f32 * bar.width() / 2.0;
        ui.painter().vline(x, bar.bottom() - 6.0..=bar.bottom(), Stroke::new(1.0, Color32::WHITE));
        let row = ui.horizontal(|ui| {
            ui.color_edit_button_srgb(&mut stop.color.0);
            ui.add(Slider::new(&mut stop.height, -1.0..=1.0).clamping(egui::SliderClamping::Edits));
            !ui.button("Remove").clicked()
        });
        row.inner
    });
}
