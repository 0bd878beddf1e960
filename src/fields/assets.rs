//! The files that a scene refers to.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::files;
use crate::raster::{Raster, projection_names};
use crate::settings::{FileName, Table, file_names};

/// Each is read once and kept, so that a saved world can hold it.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    pub folder: PathBuf,
    pub contents: BTreeMap<String, Arc<Vec<u8>>>,
}

impl Assets {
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

    /// Only the files that `settings` refer to, and their projections.
    pub fn used_by(&self, settings: &mut dyn Table) -> Self {
        let names = file_names(settings);
        let is_used = |held: &String| names.iter().any(|name| name == held || projection_names(name).contains(held));
        let mut used = self.clone();
        used.contents.retain(|name, _| is_used(name));
        used
    }

    /// Holds a raster that was made here. Its name comes from its content, so no other file can have it.
    pub fn hold(&mut self, stem: &str, raster: &Raster) -> Result<FileName> {
        let (bytes, mut hasher) = (raster.to_bytes()?, DefaultHasher::new());
        hasher.write(&bytes);
        let name = format!("{stem}-{:012x}.tif", hasher.finish() >> 16);
        self.contents.insert(name.clone(), Arc::new(bytes));
        Ok(FileName(name))
    }
}
