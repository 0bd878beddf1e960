//! Copies of unsaved work. Each window locks a file beside its own copy, so one with no lock outlived its window.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use crate::error::{Error, Result};
use crate::files;

const FOLDER: &str = "autosave";

pub(super) struct Autosave {
    /// Nothing is kept without one.
    folder: Option<PathBuf>,
    own: Option<Copy>,
    /// When the oldest change that is in no file was made.
    pub behind_since: Option<Instant>,
    /// What windows that crashed have left, the latest first.
    pub orphans: Vec<Copy>,
}

pub(super) struct Copy {
    pub path: PathBuf,
    _lock: File,
}

impl Copy {
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::create(path.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { path, _lock: lock })
    }

    pub fn name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        stem.split('.').next().unwrap_or_default().to_owned()
    }

    pub fn saved_at(&self) -> Option<SystemTime> {
        self.path.metadata().ok()?.modified().ok()
    }

    pub fn discard(self) {
        [self.path.clone(), self.path.with_extension("lock")].iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
}

impl Autosave {
    pub fn new(home: Option<&Path>) -> Self {
        let folder = home.map(|home| home.join(FOLDER));
        let paths = folder.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let mut orphans: Vec<_> =
            paths.filter(|path| files::extension(path) == "landform").filter_map(Copy::claim).collect();
        orphans.sort_by_key(|copy| std::cmp::Reverse(copy.saved_at()));
        Self { folder, own: None, behind_since: None, orphans }
    }

    /// Where this window's copy goes, if anywhere.
    pub fn path(&mut self, name: &str) -> Result<Option<PathBuf>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        if self.own.is_none() {
            files::prepare_folder(folder)?;
            let moment = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
            let path =
                folder.join(format!("{}.{moment}-{}.landform", files::safe_names([name])[0], std::process::id()));
            self.own = Some(Copy::claim(path).ok_or_else(|| Error::in_file(folder, "cannot lock a file there"))?);
        }
        Ok(self.own.as_ref().map(|own| own.path.clone()))
    }

    /// This window's copy, once there is one.
    pub fn written(&self) -> Option<PathBuf> {
        self.own.as_ref().map(|own| own.path.clone()).filter(|path| path.is_file())
    }

    /// Makes the orphan at `path` this window's own copy, and returns its name. Any other file only clears that.
    pub fn take_over(&mut self, path: &Path) -> Option<String> {
        self.clear();
        self.own = self.orphans.extract_if(.., |orphan| orphan.path == path).next();
        self.own.as_ref().map(Copy::name)
    }

    pub fn clear(&mut self) {
        self.own.take().into_iter().for_each(Copy::discard);
        self.behind_since = None;
    }
}
