//! Everything that one window is working on. Each submodule adds the operations of one subject.

mod brushes;
mod building;
mod camera;
mod comparison;
mod files;
mod recovery;
mod scene_file;
mod stack;
mod structures;
mod task;
mod time_scale;
mod tuning;
mod undo;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

#[cfg(test)]
pub(in crate::app) use building::shrink_for_software;

use super::adaptive_quality::AdaptiveQuality;
use super::builder::Building;
use super::climate_fade::ClimateFade;
use super::dialog::Dialog;
use super::document::Document;
use super::history::History;
use super::pacer::Pacer;
use super::preferences::Preferences;
use super::stroke::Stroke;
use super::tiled_build::TiledBuild;
use super::timeline::Timeline;
use super::tools::BrushSettings;
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::{QualitySettings, Renderer};
use crate::scene::{CameraSettings, Quality, Scene, Settings};
use crate::stack::StackCache;
use crate::surface::Climate;
use crate::world::{Region, World};
use comparison::Comparison;
use task::{PATIENCE, Task};
use time_scale::TimeControl;
pub(in crate::app) use time_scale::TimeScale;

/// A frame that took longer counts as this many seconds, so that a stall does not make the world leap ahead.
const MAX_FRAME_SECONDS: f32 = 0.5;
/// A frame that took less counts as this many seconds, so that every frame makes some progress.
const MIN_FRAME_SECONDS: f32 = 1e-4;

pub(in crate::app) struct Session {
    /// While `is_busy`, it is a copy that must not be changed.
    pub world: World,
    task: Option<Task>,
    /// How long a frame waits for a task that it has started.
    pub patience: Duration,
    /// The scene that the world was built from, which Reset goes back to.
    pub scene: Scene,
    /// The settings as the panel shows them. The world keeps the last ones that were valid.
    pub draft: Settings,
    /// The draft as it was last given to the world, whether or not the world accepted it.
    applied: Settings,
    /// Whether the world must be rebuilt to match the draft, as when a setting that shapes its start has changed.
    pub needs_reset: bool,
    /// Whether a file that the world has read has since changed on the disk.
    has_stale_files: bool,
    pub document: Document,
    pub history: History,
    /// The brush stroke in progress.
    pub stroke: Option<Stroke>,
    pub dialog: Option<Dialog>,
    /// Counts the dialogs that have been opened, so that a view can tell a new one from the last of its kind.
    pub dialogs_opened: u64,
    pub workspace: Workspace,
    /// The size of the picture in pixels, which a screenshot takes.
    pub picture_size: [u32; 2],
    pub preferences: Preferences,
    /// The folder that the preferences are stored in, and what was last stored there.
    home: Option<(PathBuf, Preferences)>,
    pub playing: bool,
    time: TimeControl,
    pub timeline: Timeline,
    /// The world that the wipe shows as "before".
    pub comparison: Option<Comparison>,
    pub quitting: bool,
    pub brush: BrushSettings,
    pub climate: ClimateFade,
    /// The fraction of the diffusion-limited aggregation (`[dla]`) cluster that the picture shows.
    pub growth: f32,
    /// The view to go back to from the map.
    view_before_map: Option<CameraSettings>,
    /// The last error, until the user dismisses it.
    pub problem: Option<String>,
    /// A message about something that the window did, until the user dismisses it.
    pub notice: Option<String>,
    pub building: Option<Building>,
    pub tiled_build: Option<TiledBuild>,
    pub stack_cache: StackCache,
    /// The settings of a build that failed or was cancelled, which is not tried again unasked.
    abandoned_start: Option<Settings>,
    /// Whether `world` is a placeholder with nothing to show.
    pub is_blank: bool,
    /// Whether `world` is the scene's own, and neither a placeholder nor a preview of terrain that is still being
    /// built.
    pub is_ready: bool,
    /// The threads of builds that were cancelled, which may still be running.
    cancelled: Vec<JoinHandle<()>>,
    pub pacer: Pacer,
    /// `None` on a software adapter, where `auto` is always `draft`.
    pub adaptive_quality: Option<AdaptiveQuality>,
    /// It is shared with the tasks that prepare it.
    renderer: Arc<Mutex<Renderer>>,
    /// Whether the clock and the gauges lag behind steps that the GPU has not finished.
    pub has_steps_in_flight: bool,
}

impl Session {
    /// Starts to build the scene, and shows a blank world until then. `home` holds the preferences and the autosaves.
    pub fn new(gpu: &Gpu, scene: Scene, home: Option<PathBuf>) -> Result<Self> {
        let preferences = home.as_deref().map(Preferences::load).unwrap_or_default();
        let world = World::new(gpu, &Scene::from_toml("terrain = { generator = 'flat', cells = [2, 2] }")?)?;
        let mut session = Self {
            draft: scene.settings.clone(),
            applied: scene.settings.clone(),
            needs_reset: false,
            has_stale_files: false,
            document: Document::new(home.as_deref()),
            history: History::new(&scene.settings, &scene.assets),
            stroke: None,
            dialog: None,
            dialogs_opened: 0,
            workspace: Workspace::default(),
            picture_size: [1600, 900],
            home: home.map(|home| (home, preferences.clone())),
            preferences,
            playing: scene.saved.is_none(),
            time: TimeControl::default(),
            timeline: Timeline::default(),
            comparison: None,
            quitting: false,
            brush: BrushSettings::new(world.grid()),
            climate: ClimateFade::default(),
            growth: 1.0,
            view_before_map: None,
            problem: None,
            notice: None,
            building: None,
            tiled_build: None,
            stack_cache: StackCache::default(),
            abandoned_start: None,
            is_blank: true,
            is_ready: false,
            cancelled: Vec::new(),
            pacer: Pacer::new(gpu.is_software()),
            adaptive_quality: (!gpu.is_software()).then(|| AdaptiveQuality::new(gpu.is_discrete())),
            renderer: Arc::new(Mutex::new(Renderer::new(gpu))),
            task: None,
            patience: PATIENCE,
            has_steps_in_flight: false,
            scene: scene.clone(),
            world,
        };
        session.build(scene, true);
        session.building.iter_mut().for_each(|building| building.is_first = true);
        Ok(session)
    }

    /// Shows an error to the user, prefixed with the scene key that it blames.
    pub fn report_error(&mut self, error: &Error) {
        self.problem = Some(error.key().map_or_else(|| error.to_string(), |key| format!("{key}: {error}")));
    }

    pub fn show_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
        self.dialogs_opened += 1;
    }

    /// Whether there is a finished world, which can be played and edited.
    pub fn is_live(&self) -> bool {
        self.is_ready && self.building.is_none()
    }

    /// Whether another thread is building, saving or exporting.
    pub fn has_background_work(&self) -> bool {
        self.building.is_some() || self.document.job.is_some() || self.tiled_build.is_some()
    }

    /// Whether simulated time passes. It stops during a build, and behind the dialogs and the editor of plant species.
    pub fn is_playing(&self) -> bool {
        self.playing && self.is_live() && !self.workspace.shows_studio && self.dialog.is_none()
    }

    /// What the window draws at, for a scene's `picture.quality`.
    pub fn picture_quality(&self, wanted: Quality) -> QualitySettings {
        let adaptive = self.adaptive_quality.as_ref().filter(|_| wanted == Quality::Auto);
        QualitySettings::live(adaptive.map_or(wanted, AdaptiveQuality::quality), self.world.gpu().is_software())
    }

    /// The qualities whose shaders the window may come to need by itself, and last the one that it draws at now.
    /// `high` has the shaders of `medium`.
    fn qualities_to_prepare(&self, wanted: Quality) -> Vec<QualitySettings> {
        let adapts = self.adaptive_quality.is_some() && wanted == Quality::Auto;
        let others = if adapts { &[Quality::Draft, Quality::Medium][..] } else { &[] };
        others.iter().chain([&wanted]).map(|quality| self.picture_quality(*quality)).collect()
    }

    /// Takes in the seconds from one moving picture to the next.
    pub fn time_moving_frame(&mut self, seconds: f32) {
        // A build or a save takes the GPU's time from the frames, and says nothing about their own cost.
        if self.draft.picture.quality == Quality::Auto && !self.has_background_work() {
            self.adaptive_quality.iter_mut().for_each(|adaptive| adaptive.record(seconds.into()));
        }
    }

    /// Pauses, and takes one time step.
    pub fn step_once(&mut self) -> Result<()> {
        self.playing = false;
        if !self.is_live() {
            return Ok(());
        }
        self.prepare_to_change(Region::whole(self.world.grid()));
        let is_geological = self.time_scale() == TimeScale::Ages;
        let step = move |world: &mut World| match is_geological {
            true => world.evolve(world.geological_step_years()),
            false => world.step(1),
        };
        self.run_task(step, |_, stepped| stepped)
    }

    /// Rebuilds the world as the landscape at a longitude and latitude on its planet, with that place's sun and
    /// climate.
    pub fn land_at(&mut self, site: [f64; 2]) -> Result<()> {
        let read_climate = move |world: &mut World| world.planet().map(|planet| planet.climate_at(world.gpu(), site));
        self.run_task(read_climate, move |session, climate| {
            let Some((planet, climate)) = session.draft.planet.as_mut().zip(climate.transpose()?) else {
                return Ok(());
            };
            planet.site = Some(site);
            [planet.view.longitude, planet.view.latitude] = site;
            session.draft.surface.get_or_insert_default().climate = Climate::Between(climate);
            session.draft.sky.get_or_insert_default().latitude = Some(site[1]);
            session.draft.camera = camera::landing_view(&session.draft);
            session.reset();
            Ok(())
        })
    }

    /// Stops overlaying a terrain type's weight, in the draft and at once in the world, even if that is a preview.
    pub fn clear_overlay_type(&mut self) -> Result<()> {
        self.draft.picture.overlay_type = None;
        let mut settings = self.world.settings().clone();
        settings.picture.overlay_type = None;
        self.world.configure(&settings)
    }

    /// Does one frame's work, for `elapsed` real seconds: gives the world any changed settings, and plays it on.
    /// Only a failed GPU or a failed first world is an error. Anything else becomes the `problem` that is shown.
    pub fn update(&mut self, elapsed: f32) -> Result<()> {
        let elapsed = elapsed.min(MAX_FRAME_SECONDS);
        self.climate.advance(&mut self.draft, elapsed.into());
        self.finish_job(false);
        self.finish_tiled_build(false);
        // The frame in which a task ends starts no other, or a slider that keeps moving would keep the world from
        // being played and drawn.
        if self.is_busy() {
            self.collect_task(Duration::ZERO).unwrap_or_else(|error| self.report_error(&error));
        } else {
            self.poll_builder()?;
            if !self.is_busy() {
                self.follow_stack();
                self.apply_draft()?;
                self.update_geology().unwrap_or_else(|error| self.report_error(&error));
            }
        }
        if let Some((home, stored)) = self.home.as_mut().filter(|(_, stored)| *stored != self.preferences) {
            *stored = self.preferences.clone();
            stored.store(home);
        }
        if !self.is_live() || self.is_busy() {
            return self.world.gpu().check();
        }
        self.update_autosave();
        self.reveal_cluster(elapsed);
        let advanced = if self.is_playing() {
            self.document.note_play(elapsed.into());
            self.play(elapsed.max(MIN_FRAME_SECONDS).into())
        } else {
            self.world.poll_steps().map(|is_done| self.has_steps_in_flight = !is_done)
        };
        if let Err(error) = advanced {
            self.playing = false;
            self.problem = Some(error.to_string());
        }
        self.world.gpu().check()
    }

    /// Shows more of the `[dla]` cluster at the pace of `dla.duration`, but never more than has grown.
    fn reveal_cluster(&mut self, elapsed: f32) {
        let duration = self.world.settings().dla().map_or(0.0, |dla| dla.duration as f32);
        let grown = self.world.cluster().map_or(1.0, |growth| growth.fraction());
        self.growth = (self.growth + elapsed.max(MIN_FRAME_SECONDS) / duration.max(1e-6)).min(grown);
    }

    /// Submits the steps for `elapsed` real seconds at `water.pace`, or as many of them as fit in a frame.
    fn play(&mut self, elapsed: f64) -> Result<()> {
        self.prepare_to_change(Region::whole(self.world.grid()));
        if self.is_evolving() {
            return self.play_ages(elapsed);
        }
        // A task does that, in the next frame.
        if self.world.must_resume_hydraulics() {
            return Ok(());
        }
        let (seconds, max_steps) = self.pacer.request(elapsed);
        let steps = self.world.play(self.water_pace() * seconds, max_steps)?;
        self.pacer.record(elapsed, steps, self.world.grid().cell_count(), self.world.time());
        Ok(())
    }
}
