//! The changes of view that a key or a button makes, and the bookmarks, which are the waypoints of the camera's path.

use super::Session;
use crate::app::model::NavigationMode;
use crate::render::ViewCamera;
use crate::scene::{CameraSettings, MAX_WAYPOINTS, Settings, Surround};

/// The view on landing among more land is this many degrees down, from this many widths of the map away.
const LANDING_PITCH: f64 = 13.0;
const LANDING_DISTANCE: f64 = 0.45;

/// The first view of a site on a planet: toward the horizon if it has one, and otherwise of the whole map.
pub(super) fn landing_view(settings: &Settings) -> CameraSettings {
    if settings.picture.surround != Surround::Horizon {
        return CameraSettings::default();
    }
    let distance = settings.terrain.width.map(|width| LANDING_DISTANCE * width);
    CameraSettings { pitch: LANDING_PITCH, distance, ..Default::default() }
}

impl Session {
    /// Takes another view, and keeps the bookmarks.
    fn look_from(&mut self, view: CameraSettings) {
        let CameraSettings { path, from_path, .. } = std::mem::take(&mut self.draft.camera);
        self.draft.camera = CameraSettings { path, from_path, ..view };
    }

    /// The present view, with what its settings leave out filled in.
    fn filled_view(&self) -> CameraSettings {
        let mut view = self.draft.camera.clone();
        let [width, height] = self.picture_size.map(|side| side as f32);
        ViewCamera::of(&self.world, &view, width / height).store(self.world.terrain(), &mut view);
        view
    }

    /// Goes back to the view that the scene started with.
    pub fn reset_camera(&mut self) {
        self.look_from(self.scene.settings.camera.clone());
        if let (Some(planet), Some(first)) = (&mut self.draft.planet, &self.scene.settings.planet) {
            planet.view = first.view.clone();
        }
    }

    /// Switches to a map of the whole land, or back to the view before it.
    pub fn toggle_map(&mut self) {
        let view = self.draft.camera.clone();
        let next = match view.map {
            true => self.view_before_map.take().unwrap_or(CameraSettings { map: false, ..view }),
            false => {
                self.view_before_map = Some(view.clone());
                CameraSettings { map: true, target: None, target_height: None, distance: None, ..view }
            }
        };
        self.look_from(next);
    }

    /// Orbits or flies, which ends any walk.
    pub fn set_navigation(&mut self, mode: NavigationMode) {
        self.workspace.navigation = mode;
        if self.draft.camera.walk {
            self.toggle_walking();
        }
    }

    /// Steps down onto the point that the camera looks at, or rises to look at where the walker stands.
    pub fn toggle_walking(&mut self) {
        let walk = !self.draft.camera.walk || self.draft.camera.map;
        let pitch = if walk { 0.0 } else { CameraSettings::default().pitch };
        let view = self.filled_view();
        let grid = self.world.grid();
        let on_map = |target| {
            let metres = grid.to_metres(target);
            grid.to_map(
                [0, 1]
                    .map(|axis| metres[axis].clamp(grid.cell[axis] / 2.0, grid.extent()[axis] - grid.cell[axis] / 2.0)),
            )
        };
        self.draft.camera =
            CameraSettings { walk, pitch, map: false, target: view.target.map(on_map), target_height: None, ..view };
    }

    pub fn can_bookmark(&self) -> bool {
        self.world.planet().is_none() && !self.draft.camera.map && self.draft.camera.path.len() < MAX_WAYPOINTS
    }

    pub fn add_bookmark(&mut self) {
        self.draft.camera = self.filled_view();
        self.draft.camera.bookmark();
        self.document.note_change(false);
    }

    pub fn go_to_bookmark(&mut self, index: usize) {
        let view = self.draft.camera.waypoint_views().nth(index);
        if let Some(view) = view {
            self.look_from(CameraSettings { heading: view.heading.rem_euclid(360.0), map: false, ..view });
        }
    }

    pub fn remove_bookmark(&mut self, index: usize) {
        if index < self.draft.camera.path.len() {
            self.draft.camera.path.remove(index);
            self.document.note_change(false);
        }
    }
}
