//! Opening, saving and exporting the session's world, and asking before any work is lost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Session;
use crate::app::model::dialog::{Dialog, FilePurpose};
use crate::app::model::document::{Job, Transition};
use crate::app::model::scene_file::SceneFile;
use crate::app::model::tiled_build::TiledBuild;
use crate::carve::CarveSettings;
use crate::error::{Error, Result};
use crate::export::Export;
use crate::files;
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::scene::{Scene, presets};
use crate::world::World;

impl Session {
    /// Opens a preset or a file by its kind: a grammar in the studio, and a heightmap in the import dialog. A file that
    /// does not open leaves the present world as it is.
    pub fn open(&mut self, path: &Path) {
        let is_preset = presets::find(&path.to_string_lossy()).is_some();
        match files::extension(path).as_str() {
            "lsys" | "l" => {
                self.workspace.shows_studio = true;
                self.workspace.grammar_to_open = Some(path.to_owned());
            }
            "toml" | "landform" => self.open_scene(path),
            _ if is_preset => self.open_scene(path),
            _ => self.show_dialog(Dialog::Import(path.to_owned())),
        }
    }

    /// The folder that a dialog starts in: that of the last file that was used, or else the working folder.
    pub fn default_folder(&self) -> PathBuf {
        let last = self.preferences.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        last.map_or_else(|| std::env::current_dir().unwrap_or_default(), PathBuf::from)
    }

    /// Reads a preset, a scene or a saved world, and asks to replace the present world with it.
    fn open_scene(&mut self, path: &Path) {
        match Scene::open(path) {
            Ok(scene) => self.request(Transition::Open(Box::new(scene))),
            Err(error) => self.report_error(&error),
        }
    }

    /// Replaces the world or quits, after asking the user if that would lose unsaved work. A restart of the same scene
    /// keeps the settings, so it asks only about brush strokes.
    pub fn request(&mut self, transition: Transition) {
        self.finish_job(true);
        self.finish_tasks();
        self.release().unwrap_or_else(|error| self.report_error(&error));
        self.finish_tasks();
        self.commit_changes(None);
        let loses_work = match transition {
            Transition::Open(_) | Transition::Quit => self.document.is_unsaved(),
            Transition::Reset | Transition::Rebuild | Transition::Carve | Transition::Orbit => {
                self.document.has_strokes
            }
        };
        if loses_work { self.show_dialog(Dialog::Confirm(transition)) } else { self.proceed(transition) }
    }

    /// Replaces the world or quits, without asking.
    pub fn proceed(&mut self, transition: Transition) {
        match transition {
            Transition::Open(scene) => self.build(*scene, true),
            Transition::Reset => self.reset(),
            Transition::Rebuild => self.rebuild(),
            Transition::Carve => self
                .start_from_here(Some(CarveSettings::weathering()))
                .unwrap_or_else(|error| self.report_error(&error)),
            Transition::Orbit => {
                self.draft.planet.iter_mut().for_each(|planet| planet.site = None);
                self.draft.camera = Default::default();
                self.reset();
            }
            Transition::Quit => {
                self.finish_job(true);
                self.document.autosave.clear();
                self.quitting = true;
            }
        }
    }

    /// Starts the document of a scene that has just been built: its name, its files and its autosave.
    pub fn begin_document(&mut self, scene: &Scene) {
        self.finish_job(true);
        let path = scene.source.as_deref().unwrap_or(Path::new(&scene.name));
        let document = &mut self.document;
        let recovered = document.autosave.take_over(path);
        document.mark_saved();
        // A recovered autosave is in no file of the user's, so it counts as unsaved work.
        document.has_strokes = recovered.is_some();
        document.path = (scene.saved.is_some() && recovered.is_none()).then(|| path.to_owned());
        document.scene_file = SceneFile::of(scene);
        if recovered.is_none() && presets::find(&scene.name).is_none() && path.is_file() {
            self.preferences.remember(path);
        }
        document.name =
            recovered.unwrap_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    }

    /// Saves the world to its file, or asks for one if it has none. The transition `then` follows a successful save.
    pub fn save(&mut self, then: Option<Transition>) {
        match self.document.path.clone() {
            Some(path) => self.save_as(path, then),
            None => self.show_dialog(Dialog::ChooseFile(FilePurpose::SaveWorld(then))),
        }
    }

    /// Cancels any build, and starts to save the world at `path` on another thread. The transition `then` follows if
    /// that succeeds.
    pub fn save_as(&mut self, path: PathBuf, then: Option<Transition>) {
        self.cancel();
        self.commit_changes(None);
        let saves = Some((path.clone(), self.document.revision));
        let job = self.start_job("Saving", move |_, scene| {
            scene.save_world(&path).map(|()| Some(format!("Saved {}", path.display())))
        });
        self.document.job = job.map(|job| Job { saves, then, ..job });
    }

    /// Starts to export the world as it is now, on another thread.
    pub fn export(&mut self, export: Export, folder: PathBuf) {
        self.document.job = self.start_job("Exporting", move |gpu, scene| {
            let steps = export.write(&World::new(gpu, scene)?, &folder)?;
            Ok(Some(format!("Exported to {}\n{steps}", folder.display())))
        });
    }

    /// Starts a tiled build of the world as it is now, on another thread.
    pub fn build_tiles(&mut self, export: Export, folder: PathBuf) {
        if self.tiled_build.is_none() && self.prepare_checkpoint() {
            self.tiled_build = Some(TiledBuild::start(&self.world, export, folder));
        }
    }

    /// Takes in the result of the tiled build if it has ended, or with `wait` once it does.
    pub fn finish_tiled_build(&mut self, wait: bool) {
        match self.tiled_build.take_if(|build| wait || build.is_finished()).map(TiledBuild::wait) {
            Some(Ok(notice)) => self.notice = Some(notice),
            Some(Err(error)) => self.report_error(&error),
            None => {}
        }
    }

    /// Starts to render a screenshot of the viewport's size as a still picture, on another thread.
    pub fn save_picture(&mut self, path: PathBuf) {
        let [width, height] = self.picture_size;
        self.document.job = self.start_job("Drawing", move |gpu, scene| {
            Renderer::new(gpu).save_png(&World::new(gpu, scene)?, width, height, &path)?;
            Ok(Some(format!("Saved {}", path.display())))
        });
    }

    /// The time until the next autosave is due; `None` if nothing has changed since the last.
    pub fn autosave_in(&self) -> Option<Duration> {
        let interval = Duration::from_secs_f64(self.preferences.autosave_seconds.clamp(0.0, 1e6));
        self.document.autosave.stale_since.map(|since| interval.saturating_sub(since.elapsed()))
    }

    /// Starts an autosave if one is due and nothing else is in progress.
    pub fn update_autosave(&mut self) {
        if self.autosave_in() != Some(Duration::ZERO)
            || self.document.job.is_some()
            || self.stroke.is_some()
            || self.draft != self.applied
        {
            return;
        }
        self.document.autosave.stale_since = None;
        match self.document.autosave.path(&self.document.stem()) {
            Ok(Some(path)) => {
                self.document.job = self.start_job("Autosaving", move |_, scene| scene.save_world(&path).map(|()| None))
            }
            Ok(None) => {}
            Err(error) => self.report_error(&error),
        }
    }

    /// Autosaves any unsaved work at once, with a stroke in progress, and returns the file. It does nothing if the user
    /// has quit, and so has saved that work or given it up.
    pub fn autosave_before_exit(&mut self) -> Result<Option<PathBuf>> {
        self.finish_job(true);
        self.cancel();
        if self.quitting || !self.is_live() {
            return Ok(None);
        }
        self.release()?;
        self.finish_tasks();
        self.commit_changes(None);
        self.apply_draft()?;
        self.finish_tasks();
        if !self.document.is_unsaved() {
            return Ok(None);
        }
        let Some(path) = self.document.autosave.path(&self.document.stem())? else { return Ok(None) };
        self.world.checkpoint().wait(self.world.gpu())?.save_world(&path).map(|()| Some(path))
    }

    /// Runs `work` on another thread, with a checkpoint of the world as it is now. `work` returns a notice to show. It
    /// waits for any earlier job, and returns `None` if the world is not built yet.
    fn start_job(
        &mut self,
        title: &'static str,
        work: impl FnOnce(&Gpu, &Scene) -> Result<Option<String>> + Send + 'static,
    ) -> Option<Job> {
        self.finish_job(true);
        if !self.prepare_checkpoint() {
            return None;
        }
        let (gpu, checkpoint) = (self.world.gpu().clone(), self.world.checkpoint());
        let thread = std::thread::spawn(move || work(&gpu, &checkpoint.wait(&gpu)?));
        Some(Job { title, thread, saves: None, then: None })
    }

    /// Gives the world any settings that it lacks. Returns false, and tells the user, if it is not built yet.
    fn prepare_checkpoint(&mut self) -> bool {
        if self.draft != self.applied {
            self.apply_draft().unwrap_or_else(|error| self.report_error(&error));
            self.finish_tasks();
        }
        if !self.is_live() {
            self.report_error(&Error::new("the world is not built yet"));
        }
        self.is_live()
    }

    /// Takes in the result of the running job if it has ended, or with `wait` once it does.
    pub fn finish_job(&mut self, wait: bool) {
        let Some(job) = self.document.job.take_if(|job| wait || job.thread.is_finished()) else { return };
        match job.thread.join().unwrap_or_else(|_| Err(Error::new(format!("{} failed", job.title)))) {
            Ok(notice) => self.notice = notice.or(self.notice.take()),
            Err(error) => return self.report_error(&error),
        }
        if let Some((path, revision)) = job.saves {
            let document = &mut self.document;
            if revision == document.revision {
                document.mark_saved();
                document.autosave.clear();
            }
            self.preferences.remember(&path);
            document.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            document.path = Some(path);
        }
        job.then.into_iter().for_each(|transition| self.request(transition));
    }
}
