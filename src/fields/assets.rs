//! The files that a scene refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result, bail};
use crate::files;
use crate::raster::{Raster, projection_names, projection_paths, sidecar_names};
use crate::settings::{FileName, Table, file_names};

/// The contents of a scene's files by name. Each is read once and kept, so that a saved world can include it.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    /// The folder that relative names start from.
    pub folder: PathBuf,
    pub contents: BTreeMap<String, Arc<Vec<u8>>>,
    /// The names of the files that came inside a saved world. That world has already run with them and must open again,
    /// so a doubt about one of them is a warning and not a refusal.
    pub stored: BTreeSet<String>,
}

/// One reading of a file. It equals only itself, so what was made from it is stale once the file has been read again.
#[derive(Clone)]
pub(crate) struct FileContents {
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl PartialEq for FileContents {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes)
    }
}

impl FileContents {
    /// Decodes the bytes. An error names the file.
    pub fn decode<T>(&self, decoder: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        decoder(&self.bytes).map_err(|cause| Error::in_file(&self.name, cause))
    }
}

impl Assets {
    /// Like `bytes`, for a caller that keeps what it makes of them.
    pub fn read(&mut self, file: &FileName, limit: u64) -> Result<FileContents> {
        Ok(FileContents { name: file.0.clone(), bytes: self.bytes(file, limit)? })
    }

    /// The first of these small files that exists.
    pub fn first_of(&mut self, names: impl IntoIterator<Item = String>) -> Option<FileContents> {
        names.into_iter().find_map(|name| self.read(&FileName(name), files::MIB).ok())
    }

    /// The contents of a file, from memory if it has been read. A file on disk of over `limit` bytes is refused.
    pub fn bytes(&mut self, file: &FileName, limit: u64) -> Result<Arc<Vec<u8>>> {
        if let Some(bytes) = self.contents.get(&file.0) {
            return Ok(Arc::clone(bytes));
        }
        if file.0.is_empty() {
            bail!("no file is named yet");
        }
        let bytes = Arc::new(files::read(&self.folder.join(&file.0), limit)?);
        self.contents.insert(file.0.clone(), Arc::clone(&bytes));
        Ok(bytes)
    }

    /// Reads the file at `path` and any `.prj` beside it, and returns the name that they are held under. A scene is
    /// UTF-8, so in that name `_` replaces any byte of the path that is not.
    pub fn load(&mut self, path: &Path) -> Result<FileName> {
        let name = utf8_name(&path.to_string_lossy());
        self.contents.insert(name.clone(), Arc::new(files::read(path, files::MAX_RASTER_BYTES)?));
        self.stored.remove(&name);
        for (path, name) in projection_paths(path).iter().zip(projection_names(&name)) {
            self.contents.extend(files::read(path, files::MIB).ok().map(|bytes| (name, Arc::new(bytes))));
        }
        Ok(FileName(name))
    }

    /// A copy with only the files that `settings` name, and those beside them that give their positions.
    pub fn used_by(&self, settings: &mut dyn Table) -> Self {
        let names = file_names(settings);
        let is_used = |held: &String| names.iter().any(|name| name == held || sidecar_names(name).contains(held));
        let mut used = self.clone();
        used.contents.retain(|name, _| is_used(name));
        used
    }

    /// Stores a raster from memory as a GeoTIFF, and returns its name. That has a hash of its contents, so it is
    /// unique.
    pub fn hold(&mut self, stem: &str, raster: &Raster) -> Result<FileName> {
        let bytes = raster.to_bytes()?;
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let name = format!("{stem}-{:012x}.tif", hasher.finish() >> 16);
        self.contents.insert(name.clone(), Arc::new(bytes));
        Ok(FileName(name))
    }
}

/// Replaces each mark of a byte that was not UTF-8 with `_`, since the reader of scenes refuses that mark.
pub(crate) fn utf8_name(lossy: &str) -> String {
    lossy.replace(char::REPLACEMENT_CHARACTER, "_")
}
