//! Interpolates the camera, and the settings that animate with it, along a path of waypoints.

use super::ViewCamera;
use crate::scene::{CameraSettings, Settings};
use crate::surface::Climate;
use crate::world::World;

/// The values that a path animates, as they are at one waypoint.
#[derive(Clone, Copy)]
struct Pose {
    /// The target's position, in map coordinates.
    x: f64,
    y: f64,
    height: f64,
    /// The map point under the eye, if it walks.
    standpoint: Option<[f64; 2]>,
    /// The natural logarithm of the camera's distance, so that zooming looks steady.
    log_distance: f64,
    heading: f64,
    pitch: f64,
    field_of_view: f64,
    hour: f64,
    /// From -1 for arctic through 0 for meadow to 1 for desert.
    climate: f64,
    /// The fraction of the diffusion-limited aggregation cluster that is shown.
    growth: f64,
}

/// Returns the settings at a `fraction` of the way along a smooth curve, through each waypoint. It starts at
/// the scene's own view, unless that is `from_path`.
pub(super) fn along_path(world: &World, start: &Settings, aspect: f32, fraction: f64) -> Settings {
    let mut settings = start.clone();
    let path = &start.camera.path;
    if path.is_empty() {
        return settings;
    }
    let mut hour = start.sky().cloned().unwrap_or_default().hour;
    let mut climate = start.surface().map_or(0.0, |surface| surface.climate.number());
    let mut growth = start.dla().map_or(1.0, |dla| dla.shown);
    let pose = |camera: &CameraSettings, hour, climate, growth| -> Pose {
        let filled = ViewCamera::of(world, camera, aspect);
        let [x, y] = world.terrain().grid.to_map([filled.target.x.into(), filled.target.z.into()]);
        Pose {
            x,
            y,
            height: filled.target.y.into(),
            standpoint: filled
                .walks
                .then(|| world.terrain().grid.to_map([filled.eye().x.into(), filled.eye().z.into()])),
            log_distance: f64::from(filled.distance).ln(),
            heading: camera.heading,
            pitch: camera.pitch,
            field_of_view: camera.field_of_view,
            hour,
            climate,
            growth,
        }
    };
    let mut poses = Vec::from_iter((!start.camera.from_path).then(|| pose(&start.camera, hour, climate, growth)));
    for (point, camera) in path.iter().zip(start.camera.waypoint_views()) {
        hour = point.hour.unwrap_or(hour);
        climate = point.climate.map_or(climate, Climate::number);
        growth = point.growth.unwrap_or(growth);
        poses.push(pose(&camera, hour, climate, growth));
    }

    if poses.len() == 1 {
        poses.push(poses[0]);
    }

    let at = |value: fn(&Pose) -> f64| monotone_cubic(&poses, fraction, value);
    let segment = segment_at(&poses, fraction);
    let walk = poses[segment..][..2].iter().all(|pose| pose.standpoint.is_some());
    let standpoint =
        [at(|pose| pose.standpoint.map_or(pose.x, |[x, _]| x)), at(|pose| pose.standpoint.map_or(pose.y, |[_, y]| y))];
    settings.camera = CameraSettings {
        walk,
        target: Some(if walk { standpoint } else { [at(|pose| pose.x), at(|pose| pose.y)] }),
        target_height: Some(at(|pose| pose.height)),
        distance: Some(at(|pose| pose.log_distance).exp()),
        heading: at(|pose| pose.heading),
        pitch: at(|pose| pose.pitch),
        field_of_view: at(|pose| pose.field_of_view),
        ..start.camera.clone()
    };
    if path.iter().any(|point| point.hour.is_some()) {
        settings.sky =
            Some(crate::scene::SkySettings { hour: at(|pose| pose.hour), ..start.sky().cloned().unwrap_or_default() });
    }
    if let Some(surface) = &mut settings.surface {
        surface.climate = Climate::Between(at(|pose| pose.climate));
    }
    if let Some(dla) = &mut settings.dla {
        dla.shown = at(|pose| pose.growth);
    }
    settings
}

/// The index of the pose that starts the stretch which `fraction` of the whole path lies in.
fn segment_at(poses: &[Pose], fraction: f64) -> usize {
    ((fraction * (poses.len() - 1) as f64) as usize).min(poses.len() - 2)
}

/// Interpolates one value of the poses by a monotone cubic spline. It never overshoots, so a value that is held stays
/// still.
fn monotone_cubic(poses: &[Pose], fraction: f64, value: fn(&Pose) -> f64) -> f64 {
    let position = fraction * (poses.len() - 1) as f64;
    let segment = segment_at(poses, fraction);
    let t = position - segment as f64;
    let from = value(&poses[segment]);
    let to = value(&poses[segment + 1]);
    let before = segment.checked_sub(1).map_or(to - from, |earlier| from - value(&poses[earlier]));
    let after = poses.get(segment + 2).map_or(to - from, |later| value(later) - to);
    // Each tangent is the harmonic mean of the steps on its two sides (Fritsch and Butland 1984).
    let [start, end] =
        [before, after].map(|step| if step * (to - from) > 0.0 { 2.0 / (1.0 / step + 1.0 / (to - from)) } else { 0.0 });
    from + (to - from) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (start * (1.0 - t) - end * t)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Gpu;

    #[test]
    fn a_film_of_bookmarks_starts_at_the_first_turns_the_short_way_and_walks_at_eye_height() {
        let scene =
            crate::scene::Scene::from_toml("terrain = { cells = [64, 64], cell_size = 10, height_range = [0, 150] }");
        let world = World::new(&Gpu::for_tests(), &scene.unwrap()).unwrap();
        let mut start = world.settings().clone();
        for (target, heading, walk) in
            [([100.0, 90.0], 350.0, true), ([520.0, 480.0], 20.0, true), ([300.0; 2], 90.0, false)]
        {
            start.camera =
                CameraSettings { target: Some(target), heading, walk, distance: Some(400.0), ..start.camera };
            start.camera.bookmark();
        }
        let camera_at = |fraction| ViewCamera::of(&world, &along_path(&world, &start, 1.0, fraction).camera, 1.0);
        let height = |camera: ViewCamera| camera.eye().y - world.terrain().height_near(camera.eye().x, camera.eye().z);
        // The camera's z runs south.
        assert!((camera_at(0.0).eye().x - 100.0).hypot(camera_at(0.0).eye().z - 550.0) < 0.01);
        for camera in (0..20).map(|step| camera_at(f64::from(step) / 40.0)) {
            assert!((height(camera) - 1.7).abs() < 0.01 && camera.heading.cos() > 0.93, "{camera:?}");
        }
        assert!(camera_at(0.4999).eye().distance(camera_at(0.5001).eye()) < 0.5 && height(camera_at(1.0)) > 50.0);
    }
}
