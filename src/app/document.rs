//! The work as a file: opening, saving and exporting it, and not losing it.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::autosave::Autosave;
use super::dialogs::{Dialog, Import, Purpose};
use super::link::Link;
use super::session::Session;
use crate::carve::CarveSettings;
use crate::error::{Error, Result};
use crate::export::Export;
use crate::files;
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::scene::{Scene, presets};
use crate::world::World;

/// Real seconds of play after which a world is worth asking about.
const PRECIOUS_PLAY: f64 = 60.0;

/// What would put an end to the present world.
pub(super) enum Intent {
    Open(Box<Scene>),
    /// To the start, or to the saved world that was opened.
    Reset,
    /// To the start in either case.
    Rebuild,
    Carve,
    Orbit,
    Quit,
}

pub(super) struct Document {
    pub name: String,
    /// The world's file.
    pub path: Option<PathBuf>,
    pub link: Link,
    pub autosave: Autosave,
    /// These three are since it was saved.
    pub has_edits: bool,
    pub has_strokes: bool,
    played: f64,
    /// Counts changes, so that one made during a save is not taken for saved.
    edition: u64,
    pub job: Option<Job>,
}

/// Work on a frozen copy of the world, on a thread of its own.
pub(super) struct Job {
    pub title: &'static str,
    thread: JoinHandle<Result<Option<String>>>,
    /// The file and the edition, if it saves the world.
    saves: Option<(PathBuf, u64)>,
    /// What to do once that has worked.
    then: Option<Intent>,
}

impl Document {
    pub fn new(home: Option<&Path>) -> Self {
        Self {
            name: String::new(),
            path: None,
            link: Link::default(),
            autosave: Autosave::new(home),
            has_edits: false,
            has_strokes: false,
            played: 0.0,
            edition: 0,
            job: None,
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_edits || self.has_strokes || self.played > PRECIOUS_PLAY
    }

    pub fn changed(&mut self, is_stroke: bool) {
        (self.has_edits, self.has_strokes, self.edition) = (true, self.has_strokes || is_stroke, self.edition + 1);
        self.autosave.behind_since.get_or_insert_with(Instant::now);
    }

    pub fn play(&mut self, seconds: f64) {
        self.played += seconds;
        if self.is_unsaved() {
            self.autosave.behind_since.get_or_insert_with(Instant::now);
        }
    }

    /// Its name with no ending.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Session {
    /// A heightmap goes by way of the import dialog. A file that does not open leaves the present world as it is.
    pub fn open(&mut self, path: &Path) {
        let is_preset = presets::find(&path.to_string_lossy()).is_some();
        match files::extension(path).as_str() {
            "lsys" => self.studio.open(path),
            "toml" | "landform" => self.open_scene(path),
            _ if is_preset => self.open_scene(path),
            _ => self.dialog = Some(Dialog::Import(Box::new(Import::new(path, &self.world.gpu)))),
        }
    }

    fn open_scene(&mut self, path: &Path) {
        match Scene::open(path) {
            Ok(scene) => self.request(Intent::Open(Box::new(scene))),
            Err(error) => self.complain(&error),
        }
    }

    /// Asks first, if it would lose any work.
    pub fn request(&mut self, intent: Intent) {
        self.finish_job(true);
        self.release().unwrap_or_else(|error| self.complain(&error));
        self.note_changes(None);
        let loses = match intent {
            Intent::Open(_) | Intent::Quit => self.document.is_unsaved(),
            Intent::Reset | Intent::Rebuild | Intent::Carve | Intent::Orbit => self.document.has_strokes,
        };
        if loses { self.dialog = Some(Dialog::Confirm(intent)) } else { self.carry_out(intent) }
    }

    pub fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Open(scene) => self.build(*scene, true),
            Intent::Reset => self.reset(),
            Intent::Rebuild => self.rebuild(),
            Intent::Carve => {
                self.start_from_here(Some(CarveSettings::weathering())).unwrap_or_else(|error| self.complain(&error))
            }
            Intent::Orbit => super::orbit::take_off(self),
            Intent::Quit => {
                self.finish_job(true);
                self.document.autosave.clear();
                self.quitting = true;
            }
        }
    }

    /// Starts the record of a scene that has just been built.
    pub fn begin_document(&mut self, scene: &Scene) {
        self.finish_job(true);
        let (path, document) = (Path::new(&scene.name), &mut self.document);
        let recovered = document.autosave.take_over(path);
        (document.has_edits, document.has_strokes, document.played) = (false, recovered.is_some(), 0.0);
        document.path = (scene.saved.is_some() && recovered.is_none()).then(|| path.to_owned());
        document.link = Link::of(scene);
        if recovered.is_none() && presets::find(&scene.name).is_none() && path.is_file() {
            self.preferences.remember(path);
        }
        document.name =
            recovered.unwrap_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    }

    /// Asks for a name if the world has none.
    pub fn save(&mut self, then: Option<Intent>) {
        match self.document.path.clone() {
            Some(path) => self.save_as(path, then),
            None => self.choose(Purpose::SaveWorld(then)),
        }
    }

    pub fn save_as(&mut self, path: PathBuf, then: Option<Intent>) {
        self.cancel();
        self.note_changes(None);
        let saves = Some((path.clone(), self.document.edition));
        let job = self.start_job("Saving", move |_, scene| {
            scene.save_world(&path).map(|()| Some(format!("Saved {}", path.display())))
        });
        self.document.job = job.map(|job| Job { saves, then, ..job });
    }

    pub fn export(&mut self, export: Export, folder: PathBuf) {
        self.document.job = self.start_job("Exporting", move |gpu, scene| {
            let steps = export.write(&World::new(gpu, scene)?, &folder)?;
            Ok(Some(format!("Exported to {}\n{steps}", folder.display())))
        });
    }

    pub fn save_picture(&mut self, path: PathBuf) {
        let [width, height] = self.picture_size;
        self.document.job = self.start_job("Drawing", move |gpu, scene| {
            Renderer::new(gpu).save_png(&World::new(gpu, scene)?, width, height, &path)?;
            Ok(Some(format!("Saved {}", path.display())))
        });
    }

    /// How long until the next autosave, if one is owed.
    pub fn autosave_in(&self) -> Option<Duration> {
        let interval = Duration::from_secs_f64(self.preferences.autosave_seconds.clamp(0.0, 1e6));
        self.document.autosave.behind_since.map(|since| interval.saturating_sub(since.elapsed()))
    }

    pub fn tend_document(&mut self) {
        self.finish_job(false);
        if self.autosave_in() != Some(Duration::ZERO)
            || self.document.job.is_some()
            || self.stroke.is_some()
            || !self.is_live()
        {
            return;
        }
        self.document.autosave.behind_since = None;
        match self.document.autosave.path(&self.document.stem()) {
            Ok(Some(path)) => {
                self.document.job = self.start_job("Autosaving", move |_, scene| scene.save_world(&path).map(|()| None))
            }
            Ok(None) => {}
            Err(error) => self.complain(&error),
        }
    }

    fn start_job(
        &mut self,
        title: &'static str,
        work: impl FnOnce(&Gpu, &Scene) -> Result<Option<String>> + Send + 'static,
    ) -> Option<Job> {
        self.finish_job(true);
        self.offer_draft();
        let frozen = if self.is_live() { self.world.frozen() } else { Err(Error::new("the world is not built yet")) };
        let (scene, gpu) = (frozen.inspect_err(|error| self.complain(error)).ok()?, self.world.gpu.clone());
        Some(Job { title, thread: std::thread::spawn(move || work(&gpu, &scene)), saves: None, then: None })
    }

    pub fn finish_job(&mut self, wait: bool) {
        let Some(job) = self.document.job.take_if(|job| wait || job.thread.is_finished()) else { return };
        match job.thread.join().unwrap_or_else(|_| Err(Error::new(format!("{} failed", job.title)))) {
            Ok(news) => self.notice = news.or(self.notice.take()),
            Err(error) => return self.complain(&error),
        }
        if let Some((path, edition)) = job.saves {
            let document = &mut self.document;
            if edition == document.edition {
                (document.has_edits, document.has_strokes, document.played) = (false, false, 0.0);
                document.autosave.clear();
            }
            self.preferences.remember(&path);
            document.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            document.path = Some(path);
        }
        job.then.into_iter().for_each(|intent| self.request(intent));
    }
}
