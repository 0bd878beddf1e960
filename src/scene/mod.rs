//! Scenes: the settings of every system, from a preset, a TOML file, a heightmap or a saved world.

pub(crate) mod archive;
mod editing;
mod look;
pub(crate) mod presets;
mod sky;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

pub(crate) use look::{CameraSettings, PictureSettings, Quality, SkySettings, Surround, VegetationSettings};

use crate::carve::CarveSettings;
use crate::dla::DlaSettings;
use crate::error::{Error, Result, bail};
use crate::fields::Assets;
use crate::files;
use crate::fire::FireSettings;
use crate::planet::PlanetSettings;
use crate::plants::EcosystemSettings;
use crate::settings::{FileName, OVERRIDE, Origins, Reader, Slot, Table, settings};
use crate::surface::SurfaceSettings;
use crate::terrain::TerrainSettings;
use crate::water::{ErosionSettings, WaterSettings};
use crate::weather::{CloudSettings, MoistureSettings, SnowSettings, WeatherSettings};
use archive::Saved;

const VERSION: u32 = 1;

settings! {
    struct Settings {
        /// The version of the scene format.
        version: u32 = VERSION => limits(1.0, f64::from(VERSION));
        /// Chooses all that is random.
        seed: u32 = 1 => limits(0.0, f64::from(u32::MAX)).at_start();
        /// A whole planet, in place of the terrain.
        planet: Option<PlanetSettings> = None;
        /// The ground at the start.
        terrain: TerrainSettings = TerrainSettings::default() => at_start();
        /// Erosion over geological time, which gives the terrain its valleys before live time starts.
        carve: Option<CarveSettings> = None => at_start();
        /// Rain, rivers, lakes and floods. With only this table, the ground stays fixed.
        water: Option<WaterSettings> = None;
        /// Live erosion by water and by sliding.
        erosion: Option<ErosionSettings> = None;
        /// The temperature, and the pace of snow and soil water.
        weather: WeatherSettings = WeatherSettings::default();
        /// Clouds that drift with the wind, shade the land and rain on it.
        clouds: Option<CloudSettings> = None;
        /// Snow that falls, slides and melts. Without it the surface rules estimate where snow lies.
        snow: Option<SnowSettings> = None;
        /// Water that soaks into the soil, spreads and dries. Without it the surface rules estimate the moisture.
        moisture: Option<MoistureSettings> = None;
        /// Wildfire.
        fire: Option<FireSettings> = None;
        /// A cluster that grows by diffusion-limited aggregation, such as frost on the ground.
        dla: Option<DlaSettings> = None;
        /// The rules that cover the ground with terrain types. Without them it is plain clay.
        surface: Option<SurfaceSettings> = None;
        /// Plants that grow, compete and answer to the ground and the water.
        ecosystem: Option<EcosystemSettings> = None;
        /// Grass and flowers, and how all plants are drawn. With no ecosystem it also gives still trees, where the surface rules put them.
        vegetation: Option<VegetationSettings> = None;
        /// The sun and the air.
        sky: Option<SkySettings> = None;
        /// Quality, what lies around the map, and what is drawn over it.
        picture: PictureSettings = PictureSettings::default();
        /// The view.
        camera: CameraSettings = CameraSettings::default();
    }
}

/// Each of these is `None` unless its table is present and enabled. No system runs on a planet that is seen from orbit.
impl Settings {
    pub fn planet(&self) -> Option<&PlanetSettings> {
        self.planet.as_ref().filter(|planet| planet.enabled)
    }

    pub fn is_on_land(&self) -> bool {
        self.planet().is_none_or(|planet| planet.site.is_some())
    }

    pub fn carve(&self) -> Option<&CarveSettings> {
        self.carve.as_ref().filter(|carve| carve.enabled && self.is_on_land())
    }

    pub fn water(&self) -> Option<&WaterSettings> {
        self.water.as_ref().filter(|water| water.enabled && self.is_on_land())
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.water()?.level
    }

    pub fn erosion(&self) -> Option<&ErosionSettings> {
        self.erosion.as_ref().filter(|erosion| erosion.enabled && self.is_on_land())
    }

    pub fn clouds(&self) -> Option<&CloudSettings> {
        self.clouds.as_ref().filter(|clouds| clouds.enabled && self.is_on_land())
    }

    pub fn snow(&self) -> Option<&SnowSettings> {
        self.snow.as_ref().filter(|snow| snow.enabled && self.is_on_land())
    }

    pub fn moisture(&self) -> Option<&MoistureSettings> {
        self.moisture.as_ref().filter(|moisture| moisture.enabled && self.is_on_land())
    }

    pub fn fire(&self) -> Option<&FireSettings> {
        self.fire.as_ref().filter(|fire| fire.enabled && self.is_on_land())
    }

    pub fn dla(&self) -> Option<&DlaSettings> {
        self.dla.as_ref().filter(|dla| dla.enabled && self.is_on_land())
    }

    pub fn surface(&self) -> Option<&SurfaceSettings> {
        self.surface.as_ref().filter(|surface| surface.enabled)
    }

    pub fn ecosystem(&self) -> Option<&EcosystemSettings> {
        self.ecosystem.as_ref().filter(|ecosystem| ecosystem.enabled && self.is_on_land())
    }

    /// On or off. An ecosystem is there to be seen, so it implies this.
    pub fn vegetation(&self) -> Option<VegetationSettings> {
        self.vegetation.clone().or(self.ecosystem().map(|_| VegetationSettings::default()))
    }

    pub fn sky(&self) -> Option<&SkySettings> {
        self.sky.as_ref().filter(|sky| sky.enabled)
    }
}

/// The description of a world, and its state if it was saved.
#[derive(Clone, Default)]
pub struct Scene {
    pub(crate) name: String,
    /// As it was written, comments and all. A heightmap and a saved world have none.
    pub(crate) text: String,
    pub(crate) settings: Settings,
    pub(crate) assets: Assets,
    pub(crate) origins: Origins,
    pub(crate) saved: Option<Arc<Saved>>,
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
        match files::extension(path).as_str() {
            "" if !path.is_file() => bail!("`{name}` is neither a preset nor a file; {}", presets::hint(&name)),
            "toml" => {
                let mut scene = Self::read(&name, &files::text(&files::read(path, files::MAX_TEXT_BYTES)?))?;
                scene.assets.folder = path.parent().unwrap_or(path).to_owned();
                Ok(scene)
            }
            "landform" => archive::read(path).map_err(|cause| Error::in_file(path, cause)),
            _ => Self::around_heightmap(path),
        }
    }

    /// Reads a scene from TOML text. Its paths are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read("scene", text)
    }

    /// Overrides one key, as `--set` does: `"water.rain=20"`. A failure changes nothing.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let Some((key, value)) = assignment.split_once('=') else { bail!("--set {assignment}: expected `key=value`") };
        let value = value.trim();
        // The shell strips quotes, so what is not TOML and does not try to be is text.
        let is_toml = value.starts_with(['[', '{', '"', '\'']) || value.parse::<toml_edit::Value>().is_ok();
        let text = match value.parse::<f64>() {
            _ if is_toml => format!("{key}={value}"),
            Ok(number) => format!("{key}={}", toml_edit::Value::from(number)),
            Err(_) => format!("{key}={}", toml_edit::Value::from(value)),
        };

        // A path that is not beside the scene was completed by the shell, from the working folder.
        let on_disk = RefCell::new(Vec::new());
        let resolve = |path: &str| match std::path::absolute(path) {
            _ if self.assets.folder.join(path).exists() => {
                on_disk.borrow_mut().push(path.to_owned());
                path.to_owned()
            }
            Ok(absolute) if absolute.exists() => absolute.to_string_lossy().into_owned(),
            _ => path.to_owned(),
        };
        let (mut settings, mut origins) = (self.settings.clone(), self.origins.clone());
        if key.trim().starts_with("surface.types.") {
            settings.surface.get_or_insert_default().adopt_types();
        }
        Reader::new(OVERRIDE, &text, &mut origins, &resolve).assignment(&mut settings)?;
        if self.saved.is_some() && settings.start() != self.settings.start() {
            bail!("--set {assignment}: this changes how the world starts, and {} has already started", self.name);
        }
        (self.settings, self.origins) = (settings, origins);
        // Naming a file means the one that is there now, not a saved world's copy of it.
        self.assets.contents.retain(|name, _| !on_disk.borrow().contains(name));
        Ok(())
    }

    fn read(name: &str, text: &str) -> Result<Self> {
        let mut scene = Self { name: name.to_owned(), text: text.to_owned(), ..Self::default() };
        Reader::new(name, text, &mut scene.origins, &str::to_owned).file(&mut scene.settings, VERSION)?;
        Ok(scene)
    }

    fn around_heightmap(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().into_owned();
        let mut assets = Assets::default();
        assets.contents.insert(name.clone(), Arc::new(files::read(path, files::MAX_RASTER_BYTES)?));

        let preset = Self::open(presets::DEFAULT)?.settings;
        let settings = Settings {
            terrain: TerrainSettings { file: Some(FileName(name.clone())), ..Default::default() },
            carve: None,
            ecosystem: None,
            clouds: None,
            snow: None,
            moisture: None,
            fire: None,
            weather: WeatherSettings::default(),
            vegetation: Some(VegetationSettings::default()),
            water: preset.water.map(|water| WaterSettings {
                level: None,
                pools: Vec::new(),
                sources: Vec::new(),
                gauges: Vec::new(),
                ..water
            }),
            surface: Some(SurfaceSettings::default()),
            picture: PictureSettings::default(),
            camera: CameraSettings::default(),
            ..preset
        };
        Ok(Self { name, settings, assets, ..Self::default() })
    }
}

impl Settings {
    /// The settings that shape the starting world, in a form to compare. An absent table has its defaults.
    pub fn start(&self) -> Vec<String> {
        fn collect(table: &mut dyn Table, found: &mut Vec<String>) {
            for entry in table.entries() {
                match entry.slot {
                    slot if entry.spec.at_start => found.push(crate::settings::value_text(slot)),
                    Slot::Optional(optional) => {
                        if let Slot::Table(inner) = optional.get_or_default() {
                            collect(inner, found);
                        }
                    }
                    _ => {}
                }
            }
        }
        // From orbit, a planet's ground can change at any time.
        let mut found = vec![format!("{:?}", self.planet().map(|planet| planet.site.map(|_| planet.ground())))];
        collect(&mut self.clone(), &mut found);
        found
    }
}
