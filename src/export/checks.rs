//! What is checked before an export: its folder, the inputs that it would replace, and the disk space that it needs.

use std::path::Path;

use super::land::LANDFORM_MASKS;
use super::{Engine, Export, Layout, debris, paths};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::gpu::Gpu;
use crate::raster::cell_count;
use crate::scene::Scene;
use crate::world::World;

/// The stems of the images that every game engine and Blender get.
const IMAGES: [&str; 10] =
    ["color", "normal", "flow", "flow_map", "wear", "deposit", "snow", "water", "water_depth", "holes"];
/// The stems of the masks that every program gets, beside those that start with `mask_`.
const RELIEF_MASKS: [&str; 4] = ["slope", "curvature", "occlusion", "rivers"];
/// The stems of the rasters that a GIS gets beside the layers of a run.
const GIS_RASTERS: [&str; 5] = ["height", "flow", "total_wear", "total_deposit", "snow_cover"];

impl Export {
    /// Makes the checks of [`prepare`](Self::prepare) from the scene alone, so that a mistake is reported before a long
    /// build. It reads the scene's heightmap, and writes nothing.
    pub fn check_scene(&self, gpu: &Gpu, scene: &Scene, folder: impl AsRef<Path>) -> Result<()> {
        self.check_folder(scene, &[], folder.as_ref())?;
        if !scene.settings.is_on_land() {
            return self.check_planet();
        }
        let layout = Layout::new(self, &World::grid_of(gpu, scene)?)?;
        check_space(&layout, layout.written_tiles().len(), folder.as_ref())
    }

    /// Checks that the export suits this world, that it would replace none of the scene's inputs, and that `folder` can
    /// be written and has room, making it if need be. [`write`](Self::write) checks all that too; call this first to
    /// hear of a mistake before a long simulation.
    pub fn prepare(&self, world: &World, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        self.check_folder(world.scene(), &world.output_layers(), folder)?;
        match world.planet() {
            Some(_) => self.check_planet()?,
            None => Layout::new(self, world.grid())
                .and_then(|layout| check_space(&layout, layout.written_tiles().len(), folder))?,
        }
        files::prepare_folder(folder)
    }

    fn check_planet(&self) -> Result<()> {
        if !matches!(self.engine, Engine::Blender | Engine::Gis) {
            bail!("a whole planet is exported only for Blender or GIS; set `planet.site` to export one place on it")
        }
        if self.size.is_some() || self.tiles != [1; 2] {
            bail!("a planet has no tiles, and `planet.cells` gives its size");
        }
        Ok(())
    }

    /// Refuses a folder that cannot be written, or in which an input has a name that the export may write. `layers` are
    /// the world's output layers, as far as they are known.
    pub(super) fn check_folder(&self, scene: &Scene, layers: &[&str], folder: &Path) -> Result<()> {
        scene.check_output(folder.join("manifest.json"))?;
        let entries = std::fs::read_dir(files::once_created(folder)).into_iter().flatten().flatten();
        // Outputs are in lower case, and only the file system knows whether that is the same name.
        let names = entries.map(|entry| entry.file_name().to_string_lossy().to_lowercase());
        scene.protect_inputs(
            names
                .filter(|name| self.may_write(name, layers, scene.settings.debris().is_some()))
                .map(|name| folder.join(name)),
        )
    }

    /// Whether a file of this name may be among the export's. Which terrain types get one is not known until the end.
    fn may_write(&self, name: &str, layers: &[&str], has_debris: bool) -> bool {
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let stem = if self.tiles == [1; 2] { Some(stem) } else { stem.rsplit_once("_x").map(|(stem, _)| stem) };
        let stem = stem.unwrap_or_default();
        let is_splat = stem.strip_prefix("splat").is_some_and(|index| index.parse::<u8>().is_ok());
        let is_mask = RELIEF_MASKS.contains(&stem)
            || layers.contains(&stem) && LANDFORM_MASKS.iter().any(|(name, _)| *name == stem)
            || layers.iter().any(|layer| layer.starts_with("mask_") && layer.to_lowercase() == stem);
        let is_gis = self.engine == Engine::Gis;
        match (self.engine, extension) {
            (_, "json") => name == paths::FILE,
            _ if is_mask => extension == if is_gis { "tif" } else { "png" },
            _ if stem == "water_surface" => extension == if is_gis { "tif" } else { "exr" },
            (_, "csv") if name == debris::FILE => has_debris && self.most_debris != Some(0),
            (_, "csv") => name == "plants.csv" && self.most_plants != Some(0),
            (Engine::Gis, "tif") => GIS_RASTERS.contains(&stem) || layers.contains(&stem) || stem.starts_with("layer_"),
            (Engine::Gis, _) => false,
            (Engine::Unreal, "png") => IMAGES.contains(&stem) || stem == "height" || stem.starts_with("layer_"),
            (_, "png") => IMAGES.contains(&stem) || is_splat,
            (Engine::Godot, "exr") => stem == "height" || stem == "control",
            (Engine::Unreal, "r16") | (Engine::Unity, "raw") | (Engine::Blender, "exr") => stem == "height",
            _ => false,
        }
    }
}

/// Refuses a number of tiles whose files would not fit on the folder's disk.
pub(super) fn check_space(layout: &Layout, tiles: usize, folder: &Path) -> Result<()> {
    // The bytes that a sample takes in all of an export's files, for `alpine` with one sample to a cell. Smoother land
    // compresses better, and a GIS gets fewer rasters from a scene with fewer systems.
    let bytes_per_sample = match layout.engine {
        Engine::Unreal | Engine::Unity => 32.0,
        Engine::Godot => 36.0,
        Engine::Blender if layout.is_build => 36.0,
        Engine::Blender => 112.0,
        Engine::Gis => 108.0,
    };
    let needed = bytes_per_sample * (tiles * cell_count(layout.size)) as f64;
    match files::free_bytes(folder).map(|free| free as f64).filter(|free| *free < needed) {
        Some(free) => {
            let [needed, free] = [needed, free].map(|bytes| bytes / 1e6);
            let message = format!(
                "the export may need {needed:.0} MB, and the disk has {free:.0} MB free; make room, or lower --size or \
                 --tiles"
            );
            Err(Error::in_file(folder, Error::io(message)))
        }
        None => Ok(()),
    }
}
