//! What the window is doing with its world. It knows nothing of winit, so tests can drive it.

use std::path::PathBuf;
use std::thread::JoinHandle;

use super::brush::Brush;
use super::budget::Budget;
use super::building::Building;
use super::dialogs::Dialog;
use super::document::Document;
use super::history::History;
use super::instruments::Instruments;
use super::meter::Meter;
use super::navigation::Mode;
use super::panel::Tab;
use super::populations::Populations;
use super::preferences::Preferences;
use super::rules::Editor;
use super::stroke::Stroke;
use super::studio::Studio;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{CameraSettings, Scene, Settings};
use crate::world::World;

/// A frame that took longer counts as this long, so that a stall does not become a leap.
const LONGEST_FRAME: f32 = 0.5;

pub(super) struct Session {
    pub world: World,
    /// What Reset goes back to.
    pub scene: Scene,
    /// The settings as the panel shows them. The world keeps the last ones that were sound.
    pub draft: Settings,
    /// The draft as the world last saw it.
    pub offered: Settings,
    /// Whether the draft describes another start than the world had.
    pub needs_reset: bool,
    /// Whether a file that the world has read is not what the disk now has.
    pub has_stale_files: bool,
    pub document: Document,
    pub history: History,
    pub stroke: Option<Stroke>,
    pub dialog: Option<Dialog>,
    pub instruments: Instruments,
    pub meter: Meter,
    pub search: String,
    /// In pixels.
    pub picture_size: [u32; 2],
    pub preferences: Preferences,
    /// Where those are kept, and what was last put there.
    home: Option<(PathBuf, Preferences)>,
    pub playing: bool,
    pub quitting: bool,
    pub brush: Brush,
    pub mode: Mode,
    pub tab: Tab,
    pub editor: Editor,
    pub studio: Studio,
    pub budget: Budget,
    pub populations: Populations,
    /// The share of the cluster's growth that has been shown.
    pub growth: f32,
    /// The longitude and the latitude under the pointer, from orbit.
    pub pointed_place: Option<[f64; 2]>,
    /// The view to go back to from the map.
    pub view_before_map: Option<CameraSettings>,
    pub problem: Option<String>,
    /// What the window did of its own accord.
    pub notice: Option<String>,
    pub building: Option<Building>,
    /// Whether `world` is a stand-in with nothing to show.
    pub is_blank: bool,
    /// Whether `world` is the scene's own, and neither that stand-in nor a preview.
    pub is_ready: bool,
    /// The threads of builds that were called off.
    pub cancelled: Vec<JoinHandle<()>>,
    /// Simulated seconds for each real one, lately.
    pub achieved_pace: f64,
    /// The steps that fit in a frame.
    step_allowance: f64,
    pub last_time: f64,
}

impl Session {
    /// Shows a blank world until the scene's own is built. `home` holds the preferences and the autosaves.
    pub fn new(gpu: &Gpu, scene: Scene, home: Option<PathBuf>) -> Result<Self> {
        let preferences = home.as_deref().map(Preferences::load).unwrap_or_default();
        let world = World::new(gpu, &Scene::from_toml("terrain = { generator = 'flat', cells = [2, 2] }")?)?;
        let mut session = Self {
            draft: scene.settings.clone(),
            offered: scene.settings.clone(),
            needs_reset: false,
            has_stale_files: false,
            document: Document::new(home.as_deref()),
            history: History::new(&scene.settings, &scene.assets),
            stroke: None,
            dialog: None,
            instruments: Instruments::default(),
            meter: Meter::default(),
            search: String::new(),
            picture_size: [1600, 900],
            home: home.map(|home| (home, preferences.clone())),
            preferences,
            playing: true,
            quitting: false,
            brush: Brush::new(&world.fields.grid),
            mode: Mode::Orbit,
            tab: Tab::Basics,
            editor: Editor::default(),
            studio: Studio::default(),
            budget: Budget::default(),
            populations: Populations::default(),
            growth: 1.0,
            pointed_place: None,
            view_before_map: None,
            problem: None,
            notice: None,
            building: None,
            is_blank: true,
            is_ready: false,
            cancelled: Vec::new(),
            achieved_pace: 0.0,
            step_allowance: 1.0,
            last_time: 0.0,
            scene: scene.clone(),
            world,
        };
        session.build(scene, true);
        session.building.iter_mut().for_each(|building| building.is_first = true);
        Ok(session)
    }

    pub fn complain(&mut self, error: &Error) {
        self.problem = Some(error.key().map_or_else(|| error.to_string(), |key| format!("{key}: {error}")));
    }

    /// Whether there is a whole world, which can be played and painted on.
    pub fn is_live(&self) -> bool {
        self.is_ready && self.building.is_none()
    }

    pub fn step_once(&mut self) {
        self.playing = false;
        if self.is_live()
            && let Err(error) = self.world.step(1)
        {
            self.problem = Some(error.to_string());
        }
    }

    pub fn reset_camera(&mut self) {
        self.draft.camera = self.scene.settings.camera.clone();
        if let (Some(planet), Some(first)) = (&mut self.draft.planet, &self.scene.settings.planet) {
            planet.view = first.view.clone();
        }
    }

    /// Goes to a map of the whole land, or back.
    pub fn toggle_map(&mut self) {
        let view = self.draft.camera.clone();
        self.draft.camera = match view.map {
            true => self.view_before_map.take().unwrap_or(CameraSettings { map: false, ..view }),
            false => {
                self.view_before_map = Some(view.clone());
                CameraSettings { map: true, target: None, target_height: None, distance: None, ..view }
            }
        };
    }

    /// Hands the world any changed settings, and plays on by one frame of `elapsed` real seconds.
    /// Only a failed GPU or first world is an error; all else is a problem to show.
    pub fn update(&mut self, elapsed: f32) -> Result<()> {
        self.follow_building()?;
        self.tend_document();
        if let Some((home, stored)) = self.home.as_mut().filter(|(_, stored)| *stored != self.preferences) {
            *stored = self.preferences.clone();
            stored.store(home);
        }
        if !self.is_live() {
            return self.world.gpu.check();
        }
        self.offer_draft();
        self.show_canvas();
        self.show_growth(elapsed.min(LONGEST_FRAME))?;
        let advanced = if self.is_playing() {
            self.document.play(elapsed.min(LONGEST_FRAME).into());
            self.play(elapsed.clamp(1e-4, LONGEST_FRAME).into())
        } else {
            self.world.collect(true).map(drop)
        };
        if let Err(error) = advanced {
            (self.playing, self.problem) = (false, Some(error.to_string()));
        }
        self.world.gpu.check()
    }

    /// The world waits behind the studio and the dialogs.
    pub fn is_playing(&self) -> bool {
        self.playing && self.is_live() && !self.studio.is_open && self.dialog.is_none()
    }

    pub fn offer_draft(&mut self) {
        if self.is_live() && self.draft != self.offered {
            (self.offered, self.problem) = (self.draft.clone(), None);
            self.needs_reset = self.has_stale_files || self.draft.start() != self.scene.settings.start();
            self.world.retune(&self.draft).unwrap_or_else(|error| self.complain(&error));
        }
    }

    /// The picture never runs ahead of the walkers, so a cluster that starts again is shown again.
    fn show_growth(&mut self, elapsed: f32) -> Result<()> {
        let duration = self.world.settings().dla().map_or(0.0, |dla| dla.duration as f32);
        let is_new = self.world.growth.as_ref().is_some_and(|growth| growth.is_unstarted());
        let shown = if is_new { 0.0 } else { self.growth };
        self.growth = (shown + elapsed.max(1e-4) / duration.max(1e-6)).min(self.world.grow()?);
        Ok(())
    }

    fn play(&mut self, elapsed: f64) -> Result<()> {
        let pace = self.draft.water.clone().unwrap_or_default().pace;
        let steps = self.world.play(pace * elapsed, self.step_allowance as u64)? as f64;

        // The software adapter is slow to draw at all, so it keeps a share of each frame for steps.
        let (slow_frame, least_cells) = if self.world.gpu.is_software() { (0.15, 1 << 20) } else { (0.025, 1 << 22) };
        let least = f64::from(least_cells) / self.world.fields.grid.cell_count() as f64;
        let wanted = if elapsed > slow_frame {
            0.8 * self.step_allowance
        } else {
            (1.1 * self.step_allowance).min(2.0 * steps + 1.0)
        };
        self.step_allowance = wanted.max(least).max(1.0);

        let gained = self.world.time() - std::mem::replace(&mut self.last_time, self.world.time());
        self.achieved_pace += (gained - self.achieved_pace * elapsed) / (1.0 + elapsed);
        Ok(())
    }
}
