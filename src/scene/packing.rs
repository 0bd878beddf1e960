//! A scene and its files as bytes, for another process or machine.
//!
//! The bytes are a zip of `contents.json`, `scene.toml`, the files as `files/0` and so on, and any `world.landform`.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Scene, archive};
use crate::error::{Error, Result, bail};
use crate::files::{self, MAX_RASTER_BYTES};
use crate::raster::sidecar_names;
use crate::settings::{FileName, file_names, to_toml};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const WORLD: &str = "world.landform";

#[derive(Serialize, Deserialize)]
struct Contents {
    version: String,
    name: String,
    folder: PathBuf,
    is_bare_heightmap: bool,
    files: Vec<String>,
    stored: BTreeSet<String>,
    has_started: bool,
}

impl Scene {
    /// The scene, every file that it names and any saved state, as bytes for [`unpack`](Self::unpack). They are for
    /// sending to the same version of Landform, and not for keeping.
    ///
    /// Whatever it shares with a `base` is left out, so that many variants of one scene can share its large files.
    pub fn pack(&self, base: Option<&Self>) -> Result<Vec<u8>> {
        let mut entries = Vec::new();
        let mut names = Vec::new();
        let mut assets = self.assets.clone();
        let in_base = base.map(Self::all_file_names).unwrap_or_default();
        for name in self.all_file_names() {
            let is_same = |base: &Self| {
                let [own, other] = [self, base].map(|scene| scene.assets.contents.get(&name).map(Arc::as_ptr));
                own == other && self.assets.folder == base.assets.folder
            };
            if in_base.contains(&name) && base.is_some_and(is_same) {
                continue;
            }
            // A file that cannot be read is reported by the step that needs it, if any does.
            if let Ok(bytes) = assets.bytes(&FileName(name.clone()), MAX_RASTER_BYTES) {
                entries.push((format!("files/{}", names.len()), bytes));
                names.push(name);
            }
        }
        let state_of = |scene: &Self| scene.saved.as_ref().map(Arc::as_ptr);
        if self.saved.is_some() && base.and_then(state_of) != state_of(self) {
            entries.push((WORLD.into(), self.saved_state()?.into()));
        }
        let contents = Contents {
            version: VERSION.into(),
            name: self.name.clone(),
            folder: std::path::absolute(self.assets.folder.join(".")).map_err(Error::io)?,
            is_bare_heightmap: self.is_bare_heightmap,
            files: names,
            stored: self.assets.stored.clone(),
            has_started: self.saved.is_some(),
        };
        entries.push(("contents.json".into(), serde_json::to_vec(&contents).map_err(Error::new)?.into()));
        entries.push(("scene.toml".into(), to_toml(&mut self.settings.clone()).into_bytes().into()));
        zipped(&entries).map_err(|cause| Error::new(format!("cannot pack {}: {cause}", self.name)))
    }

    /// The scene that [`pack`](Self::pack) made these bytes from. If that left out a base, `base` must be that scene,
    /// or what `unpack` made of it.
    pub fn unpack(bytes: &[u8], base: Option<&Self>) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| Error::new(format!("this is not a whole packed scene: {cause}"));
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
        let has_world = zip.index_for_name(WORLD).is_some();
        let mut entry = |name: &str| {
            let mut contents = Vec::new();
            // No entry is compressed, so none is longer than the whole.
            let mut entry = zip.by_name(name).map_err(|cause| damaged(&cause))?.take(bytes.len() as u64);
            entry.read_to_end(&mut contents).map(|_| contents).map_err(|cause| damaged(&cause))
        };
        let contents: Contents = serde_json::from_slice(&entry("contents.json")?).map_err(|cause| damaged(&cause))?;
        if contents.version != VERSION {
            bail!("{} was packed by Landform {}, and this is {VERSION}", contents.name, contents.version);
        }
        let mut scene = Self::read(&contents.name, &files::text(&entry("scene.toml")?))?;
        scene.is_bare_heightmap = contents.is_bare_heightmap;
        scene.assets.contents = base.map(|base| base.assets.contents.clone()).unwrap_or_default();
        scene.assets.folder = contents.folder;
        scene.assets.stored = contents.stored;
        for (index, name) in contents.files.into_iter().enumerate() {
            scene.assets.contents.insert(name, entry(&format!("files/{index}"))?.into());
        }
        if has_world {
            let folder = tempfile::tempdir().map_err(Error::io)?;
            files::write(&folder.path().join(WORLD), &entry(WORLD)?)?;
            scene.saved = archive::read(&folder.path().join(WORLD))?.saved;
        } else if contents.has_started {
            scene.saved = Some(base.and_then(|base| base.saved.clone()).ok_or_else(|| damaged(&"it needs its base"))?);
        }
        Ok(scene)
    }

    /// The files that the settings name, and those that may lie beside them to give their positions.
    fn all_file_names(&self) -> BTreeSet<String> {
        let named = file_names(&mut self.settings.clone());
        named.iter().flat_map(|name| sidecar_names(name)).chain(named.iter().cloned()).collect()
    }

    /// The saved state as a `.landform` file, with the settings that it was saved under and without their files.
    fn saved_state(&self) -> Result<Vec<u8>> {
        let settings = self.saved.as_ref().map(|saved| saved.settings.clone()).unwrap_or_default();
        let folder = tempfile::tempdir().map_err(Error::io)?;
        Self { settings, saved: self.saved.clone(), ..Self::default() }.save_world(&folder.path().join(WORLD))?;
        files::read(&folder.path().join(WORLD), u64::MAX / 2)
    }
}

fn zipped(entries: &[(String, Arc<Vec<u8>>)]) -> zip::result::ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
