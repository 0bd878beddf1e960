//! A flight through the camera's waypoints.

use super::Camera;
use crate::scene::{CameraSettings, Settings};
use crate::surface::Climate;
use crate::world::World;

/// The target's x, y and height, the logarithm of the distance, the heading, the pitch, the field of view, the hour, the climate and the growth.
type Pose = [f64; 10];

/// The settings at a `share` of the way from the scene's own view through each waypoint, on a smooth curve.
pub(crate) fn along_path(world: &World, start: &Settings, aspect: f32, share: f64) -> Settings {
    let (mut settings, path) = (start.clone(), &start.camera.path);
    if path.is_empty() {
        return settings;
    }
    let mut camera = start.camera.clone();
    let mut hour = start.sky().cloned().unwrap_or_default().hour;
    let mut climate = start.surface().map_or(0.0, |surface| surface.climate.number());
    let mut growth = start.dla().map_or(1.0, |dla| dla.shown);
    let pose = |camera: &CameraSettings, hour, climate, growth| -> Pose {
        let filled = Camera::of(world, camera, aspect);
        let [x, y] = world.terrain.grid.to_map([filled.target.x.into(), filled.target.z.into()]);
        let distance = f64::from(filled.distance).ln();
        [
            x,
            y,
            filled.target.y.into(),
            distance,
            camera.heading,
            camera.pitch,
            camera.field_of_view,
            hour,
            climate,
            growth,
        ]
    };
    let mut poses = vec![pose(&camera, hour, climate, growth)];
    for point in path {
        camera = CameraSettings {
            target: point.target.or(camera.target),
            target_height: point.target_height.or(camera.target_height.filter(|_| point.target.is_none())),
            distance: point.distance.or(camera.distance),
            heading: point.heading.unwrap_or(camera.heading),
            pitch: point.pitch.unwrap_or(camera.pitch),
            field_of_view: point.field_of_view.unwrap_or(camera.field_of_view),
            ..camera
        };
        (hour, climate) = (point.hour.unwrap_or(hour), point.climate.map_or(climate, Climate::number));
        growth = point.growth.unwrap_or(growth);
        poses.push(pose(&camera, hour, climate, growth));
    }

    let [x, y, height, distance, heading, pitch, field_of_view, hour, climate, growth] = between(&poses, share);
    settings.camera = CameraSettings {
        target: Some([x, y]),
        target_height: Some(height),
        distance: Some(distance.exp()),
        heading,
        pitch,
        field_of_view,
        ..camera
    };
    if path.iter().any(|point| point.hour.is_some()) {
        settings.sky = Some(crate::scene::SkySettings { hour, ..start.sky().cloned().unwrap_or_default() });
    }
    if let Some(surface) = &mut settings.surface {
        surface.climate = Climate::Between(climate);
    }
    if let Some(dla) = &mut settings.dla {
        dla.shown = growth;
    }
    settings
}

/// No value swings past the two poses that it is between, so one that is held stays still.
fn between(poses: &[Pose], share: f64) -> Pose {
    let place = share * (poses.len() - 1) as f64;
    let leg = (place as usize).min(poses.len() - 2);
    let t = place - leg as f64;
    std::array::from_fn(|index| {
        let (from, to) = (poses[leg][index], poses[leg + 1][index]);
        let before = leg.checked_sub(1).map_or(to - from, |earlier| from - poses[earlier][index]);
        let after = poses.get(leg + 2).map_or(to - from, |later| later[index] - to);
        // The harmonic mean of the steps on each side (Fritsch and Butland 1984).
        let [start, end] = [before, after]
            .map(|step| if step * (to - from) > 0.0 { 2.0 / (1.0 / step + 1.0 / (to - from)) } else { 0.0 });
        from + (to - from) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (start * (1.0 - t) - end * t)
    })
}
