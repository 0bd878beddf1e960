//! Checks that are made before any work: that no output replaces an input, and that a run can last as long as asked.

use std::path::{Path, PathBuf};

use super::Scene;
use crate::error::{Error, Result};
use crate::files;
use crate::raster::projection_paths;
use crate::settings::file_names;
use crate::water::check_gauge_capacity;

impl Scene {
    /// Refuses a span of geological `years` that this scene cannot run, so that this is reported before a long build.
    pub fn check_years(&self, years: f64) -> Result<()> {
        if years > 0.0 && !self.settings.has_geology() {
            crate::error::bail!(
                "geological time needs an `[evolution]` table in the scene, or one of `[glaciers]`, `[dunes]`, `[meanders]`, `[coast]` and `[volcanism]`; `--set 'evolution={{}}'` adds one"
            );
        }
        crate::system::GeologicalClock::default().after(years).map(drop)
    }

    /// Refuses a path for an output if its folder cannot be written, or if it is the scene's own file or one that the
    /// scene reads, by any spelling or link. A saved world is no such file, so that it can be saved again.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if path.is_dir() {
            return Err(Error::in_file(path, Error::io("cannot write there: it is a folder")));
        }
        files::check_folder(path.parent().unwrap_or(path))?;
        self.protect_inputs([path.to_owned()])
    }

    /// Refuses to simulate for this many more seconds if the gauges could not record all of them.
    pub fn check_duration(&self, seconds: f64) -> Result<()> {
        let Some(water) = self.settings.water() else { return Ok(()) };
        let has_same_gauges = |saved: &super::Settings| {
            saved
                .water()
                .is_some_and(|saved| saved.gauges == water.gauges && saved.gauge_interval == water.gauge_interval)
        };
        let recorded = self
            .saved
            .as_ref()
            .filter(|saved| has_same_gauges(&saved.settings))
            .map_or(0, |saved| saved.gauge_values());
        check_gauge_capacity(water, recorded, seconds).map_err(|error| self.origins.locate(error))
    }

    /// Refuses the first of `outputs` that would replace an input.
    pub(crate) fn protect_inputs(&self, outputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut existing = outputs.into_iter().filter(|output| files::once_created(output).is_file()).peekable();
        if existing.peek().is_none() {
            return Ok(());
        }
        // A file that the scene's text names is the user's too, even if `--set` has put another in its place.
        let mut as_written = Self::read(&self.name, &self.text).map(|scene| scene.settings).unwrap_or_default();
        let names = [file_names(&mut self.settings.clone()), file_names(&mut as_written)].concat();
        for output in existing {
            let target = files::once_created(&output);
            let is_target = |path: &Path| path.is_file() && same_file::is_same_file(path, &target).unwrap_or(false);
            let is_replaced = |name: &&String| {
                if self.assets.stored.contains(*name) {
                    return self.is_original(name, &target);
                }
                let path = self.assets.folder.join(name);
                is_target(&path) || projection_paths(&path).iter().any(|path| is_target(path))
            };
            let source = self.source.as_deref().filter(|path| files::extension(path) != "landform" && is_target(path));
            let input =
                source.map(|path| path.to_string_lossy().into_owned()).or(names.iter().find(is_replaced).cloned());
            if let Some(input) = input {
                return Err(Error::in_file(
                    &output,
                    format!("writing it would replace the input {input}; choose another place for the output"),
                ));
            }
        }
        Ok(())
    }

    /// Whether `path` holds the very file that a saved world stores under `name`. That name was relative to a folder
    /// that is no longer known, so only the contents tell. Beside a `world.landform`, it is an earlier run's output.
    fn is_original(&self, name: &str, path: &Path) -> bool {
        let is_equal = |held: &[u8]| files::read(path, held.len() as u64).is_ok_and(|there| there == held);
        !path.with_file_name("world.landform").exists()
            && self.assets.contents.get(name).is_some_and(|held| is_equal(held))
    }
}
