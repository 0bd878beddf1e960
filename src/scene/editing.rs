//! Saving settings into a scene's own TOML text, and merging in changes that a text editor made to that file.

use std::path::{Component, Path, PathBuf};

use super::{Scene, Settings};
use crate::error::{Error, Result};
use crate::files;
use crate::raster::sidecar_names;
use crate::settings::{FileName, edited, files_in, to_toml};

impl Scene {
    /// Edits `text` to hold the scene's settings, saves it at `path`, and returns it. Any file that the scene holds and
    /// the disk lacks, such as a painted field, is written to a folder beside it.
    pub(crate) fn save_toml(&self, path: &Path, text: &str) -> Result<String> {
        let path = std::path::absolute(path).map_err(|cause| Error::in_file(path, cause))?;
        let mut settings = self.settings.clone();
        for file in files_in(&mut settings) {
            *file = self.placed_beside(file, &path)?;
        }
        let text = if text.trim().is_empty() { format!("version = {}\n", settings.version) } else { text.to_owned() };
        let text = edited(&text, &mut Self::read(&self.name, &text)?.settings, &mut settings)?;
        // The new text is parsed first, so that a scene that cannot be opened never replaces the file.
        Self::read(&path.to_string_lossy(), &text)?;
        files::write(&path, text.as_bytes()).map(|()| text)
    }

    /// The name by which a scene saved at `scene` should refer to `file`. If the disk's copy of the file is missing or
    /// differs from the one in memory, that is first written to the folder `SCENE-files`.
    fn placed_beside(&self, file: &FileName, scene: &Path) -> Result<FileName> {
        let folder = scene.parent().unwrap_or(scene);
        let mut path = self.assets.folder.join(&file.0);
        let held = &self.assets.contents;
        let differs =
            |bytes: &[u8], path: &Path| files::read(path, bytes.len() as u64).ok().is_none_or(|there| there != bytes);
        if let Some(bytes) = held.get(&file.0).filter(|bytes| differs(bytes, &path)) {
            let own = folder.join(format!("{}-files", scene.file_stem().unwrap_or_default().to_string_lossy()));
            let name = file.0.rsplit(['/', '\\']).next().unwrap_or_default();
            // If a different file already has the name, the copy goes in a numbered subfolder.
            let numbered = (2..).map(|number: u32| own.join(number.to_string()).join(name));
            let is_free = |path: &PathBuf| !path.exists() || !differs(bytes, path);
            path = std::iter::once(own.join(name)).chain(numbered).find(is_free).unwrap_or_default();
            files::write(&path, bytes)?;
            for (name, bytes) in sidecar_names(&file.0).iter().filter_map(|name| held.get_key_value(name)) {
                files::write(&path.with_extension(files::extension(name)), bytes)?;
            }
        } else if same_folder(&self.assets.folder, folder) {
            return Ok(file.clone());
        }
        let path = std::path::absolute(&path).map_err(|cause| Error::in_file(&path, cause))?;
        let within =
            path.strip_prefix(folder).ok().filter(|rest| !rest.components().any(|part| part == Component::ParentDir));
        Ok(FileName(match within {
            Some(rest) => rest.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
            None => path.to_string_lossy().into_owned(),
        }))
    }

    /// The scene's settings with the changes from `old` to `new` applied. Those are two texts of the scene file at
    /// `path`.
    pub(crate) fn merged(&self, path: &Path, old: &str, new: &str) -> Result<Settings> {
        let name = path.to_string_lossy();
        let folder = path.parent().unwrap_or(path);
        let [mut old, mut new] = [Self::read(&name, old)?.settings, Self::read(&name, new)?.settings];
        if !same_folder(&self.assets.folder, folder) {
            let all = files_in(&mut old).into_iter().chain(files_in(&mut new));
            all.for_each(|file| file.0 = folder.join(&file.0).to_string_lossy().into_owned());
        }
        // If the merged settings are invalid, those of the edited file are used alone.
        let text = edited(&to_toml(&mut self.settings.clone()), &mut old, &mut new)?;
        Ok(Self::read(&name, &text).map_or(new, |both| both.settings))
    }
}

/// Whether two paths lead to the same existing folder.
fn same_folder(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second].map(|folder| folder.join(".").canonicalize().ok());
    first.is_some() && first == second
}
