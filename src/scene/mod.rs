//! Scenes: the settings of every system, from a preset, a TOML file, a heightmap or a saved world.

pub(crate) mod archive;
mod checks;
mod editing;
mod environment;
mod look;
mod names;
mod packing;
pub(crate) mod presets;
mod sky;
mod tables;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use look::{
    CameraSettings, FloodMap, MAX_WAYPOINTS, PictureSettings, Quality, SkySettings, Surround, VegetationSettings,
    WaveSettings,
};
pub(crate) use tables::{Settings, registered_systems, system_tables};

use crate::carve::CarveSettings;
use crate::error::{Error, Result, bail};
use crate::fields::Assets;
use crate::files;
use crate::raster::Raster;
use crate::settings::{Entry, FileName, OVERRIDE, Origins, Reader, Slot, Table, entry_at, value_at, value_text};
use crate::surface::SurfaceSettings;
use crate::terrain::TerrainSettings;
use crate::water::WaterSettings;
use archive::SavedWorld;

/// The version of the scene format.
const VERSION: u32 = 1;

/// The description of a world, and its state if it was saved.
#[derive(Clone, Default)]
pub struct Scene {
    /// What errors call it: a preset's name or a path.
    pub(crate) name: String,
    /// The file that it was opened from, if any.
    pub(crate) source: Option<PathBuf>,
    /// Whether it was made around a bare heightmap, and so has settings that the user never chose.
    pub(crate) is_bare_heightmap: bool,
    /// The TOML as it was written, with its comments. A heightmap and a saved world have none.
    pub(crate) text: String,
    pub(crate) settings: Settings,
    /// The folder that the scene's paths are relative to, and the contents of the files that are held in memory.
    pub(crate) assets: Assets,
    /// Where each key was written, so that an error can point at its line.
    pub(crate) origins: Origins,
    /// The state to resume from, if the scene came from a saved world.
    pub(crate) saved: Option<Arc<SavedWorld>>,
}

impl Scene {
    /// Opens a preset by its name, a `.toml` scene, a `.landform` world, or a heightmap.
    /// A heightmap gets the default preset's rain, erosion and sky.
    pub fn open(source: impl AsRef<Path>) -> Result<Self> {
        let path = source.as_ref();
        let name = path.to_string_lossy();
        if let Some(preset) = presets::find(&name) {
            return Self::read(preset.name, preset.text);
        }
        let scene = match files::extension(path).as_str() {
            "" if !path.is_file() => bail!("`{name}` is neither a preset nor a file; {}", presets::hint(&name)),
            "toml" => {
                let mut scene = Self::read(&name, &files::text(&files::read(path, files::MAX_TEXT_BYTES)?))?;
                scene.assets.folder = path.parent().unwrap_or(path).to_owned();
                Ok(scene)
            }
            "landform" => archive::read(path).map_err(|cause| Error::in_file(path, cause)),
            _ => Self::around_heightmap(path),
        };
        Ok(Self { source: Some(path.to_owned()), ..scene? })
    }

    /// Reads a scene from TOML text. Its paths are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read("scene", text)
    }

    /// Plain land with an empty stack.
    pub(crate) fn new_terrain() -> Result<Self> {
        Self::read("untitled", include_str!("../../assets/new-terrain.toml"))
    }

    /// Overrides one key, as `--set` does: `"water.rain=20"`. A failure changes nothing.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let Some((key, value)) = assignment.split_once('=') else { bail!("--set {assignment}: expected `key=value`") };
        let value = value.trim();
        // The shell strips quotes, so a value is a string unless it is valid TOML, starts with a bracket or a quote, or
        // is a number that TOML would refuse, such as `.5`.
        let is_toml = value.starts_with(['[', '{', '"', '\'']) || value.parse::<toml_edit::Value>().is_ok();
        let text = match value.parse::<f64>() {
            _ if is_toml => format!("{key}={value}"),
            Ok(number) => format!("{key}={}", toml_edit::Value::from(number)),
            Err(_) => format!("{key}={}", toml_edit::Value::from(value)),
        };

        // A path is looked for beside the scene, and then in the working folder, from which a shell completes paths.
        let on_disk = RefCell::new(Vec::new());
        let resolve = |path: &str| match std::path::absolute(path) {
            _ if self.assets.folder.join(path).exists() => {
                on_disk.borrow_mut().push(path.to_owned());
                path.to_owned()
            }
            Ok(absolute) if absolute.exists() => absolute.to_string_lossy().into_owned(),
            _ => path.to_owned(),
        };
        let mut settings = self.settings.clone();
        let mut origins = self.origins.clone();
        // A scene with no terrain types of its own first gets a copy of those that `surface.climate` implies, so that
        // there is one to change.
        if key.trim().starts_with("surface.types.") {
            settings.surface.get_or_insert_default().adopt_types();
        }
        Reader::new(OVERRIDE, &text, &mut origins, &resolve).assignment(&mut settings)?;
        settings.check_names(&origins)?;
        if self.saved.is_some() && settings.start() != self.settings.start() {
            bail!("--set {assignment}: this changes how the world starts, and {} has already started", self.name);
        }
        self.settings = settings;
        self.origins = origins;
        // Naming a file means the one that is there now, not a saved world's copy of it.
        self.assets.contents.retain(|name, _| !on_disk.borrow().contains(name));
        self.assets.stored.retain(|name| !on_disk.borrow().contains(name));
        Ok(())
    }

    /// Gives a key the values of a raster in memory, in place of a file. A saved world includes it.
    ///
    /// The key is `terrain.file`, for heights in metres, or any field, such as `water.rain`, in that field's unit.
    /// A field's raster is matched to the terrain by position if both have one, and is otherwise stretched over the
    /// whole map. A cell of NaN has no data. A failure changes nothing.
    pub fn set_raster(&mut self, key: &str, raster: &Raster) -> Result<()> {
        let mut probe = self.settings.clone();
        if !matches!(entry_at(&mut probe, key), Some(Entry { slot: Slot::Field(_), .. })) && key != "terrain.file" {
            bail!("`{key}` cannot take a raster; only `terrain.file` and fields such as `water.rain` can");
        }
        let mut changed = self.clone();
        let FileName(name) = changed.assets.hold(key, raster)?;
        changed.set(&format!("{key}={}", toml_edit::Value::from(name)))?;
        *self = changed;
        Ok(())
    }

    /// Holds a raster in memory as if it were the file `name`, which should end in `.tif`. Any key that takes a raster
    /// can then name it, as `water.rain = { series = "storm.csv", pattern = "name.tif" }` does.
    pub fn hold(&mut self, name: &str, raster: &Raster) -> Result<()> {
        self.assets.contents.insert(name.to_owned(), raster.to_bytes()?.into());
        self.assets.stored.remove(name);
        Ok(())
    }

    /// Has the terrain carved for 20,000 years before the world starts, as `--erode` does. That cuts gullies and
    /// valleys, and keeps the land's shape. It replaces any `[carve]` table, and fails for a saved world.
    pub fn erode(&mut self) -> Result<()> {
        self.set(&format!("carve={}", value_text(Slot::Table(&mut CarveSettings::weathering()))))
    }

    /// The value of a dotted key as TOML text, which [`set`](Self::set) takes back: `"20.0"` for `water.rain`.
    /// It is `None` for a key that is not set and has no default, and for any key of an absent table.
    pub fn get(&self, key: &str) -> Result<Option<String>> {
        match value_at(&mut self.settings.clone(), key) {
            None if entry_at(&mut self.settings.clone(), key).is_none() => bail!("this scene has no key `{key}`"),
            value => Ok(value),
        }
    }

    /// Parses a scene's TOML `text`. Errors and warnings call it `name`.
    fn read(name: &str, text: &str) -> Result<Self> {
        let mut scene = Self { name: name.to_owned(), text: text.to_owned(), ..Self::default() };
        Reader::new(name, text, &mut scene.origins, &str::to_owned).file(&mut scene.settings, VERSION)?;
        scene.settings.check_names(&scene.origins)?;
        Ok(scene)
    }

    /// The scene for a bare heightmap: its heights untouched, under the default preset's rain, erosion and sky.
    fn around_heightmap(path: &Path) -> Result<Self> {
        let mut assets = Assets::default();
        let file = assets.load(path)?;

        let mut preset = Self::open(presets::DEFAULT)?.settings;
        // The other systems must suit the place, so they are left for the user to add.
        let others = system_tables().into_iter().filter(|table| !["water", "erosion"].contains(table));
        others.for_each(|table| preset.reset_entry(table));
        let settings = Settings {
            terrain: TerrainSettings { file: Some(file.into()), ..Default::default() },
            carve: None,
            stack: Vec::new(),
            vegetation: Some(VegetationSettings::default()),
            water: preset.water.map(|water| WaterSettings {
                level: None,
                pools: Vec::new(),
                sources: Vec::new(),
                gauges: Vec::new(),
                ..water
            }),
            surface: Some(SurfaceSettings { variety: 1.0, ..Default::default() }),
            waves: None,
            picture: PictureSettings::default(),
            camera: CameraSettings::default(),
            sky: preset.sky.map(|sky| SkySettings { latitude: None, ..sky }),
            ..preset
        };
        Ok(Self {
            name: path.to_string_lossy().into_owned(),
            settings,
            assets,
            is_bare_heightmap: true,
            ..Self::default()
        })
    }
}
