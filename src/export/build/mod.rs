//! Tiled builds: a scene evaluated at an export's own size, one tile at a time. docs/builds.md has the method.

mod finish;
mod overview;
mod receipt;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::checks::check_space;
use super::land::ExportData;
use super::{Export, Layout, manifest, plants, write_tiles};
use crate::error::{Error, Result, bail};
use crate::fields::{Grid, Overview};
use crate::files;
use crate::gpu::Gpu;
use crate::plants::EcosystemSettings;
use crate::raster::{cell_count, cells};
use crate::scene::Scene;
use crate::stack::chained;
use crate::world::{TileMaker, World};
use overview::{key, record_overview};
use receipt::Receipt;

/// The subfolder that holds the overview, and each tile's receipt and plants.
const OWN_FOLDER: &str = "build";
const OVERVIEW_FILE: &str = "overview.zip";
const TASK: &str = "Building the tiles";

/// An [`Export`] that evaluates its scene at the export's own size, where [`Export::write`] resamples a world.
///
/// What needs the whole map, such as carving and the simulation, runs once on the scene's own cells. That *overview* is
/// kept in the folder, and each tile is then made from it alone. So memory follows the size of a tile, a build goes on
/// from the tiles that it has, and several processes can share one folder by [`Export::tile`].
pub struct Build {
    gpu: Gpu,
    scene: Scene,
    export: Export,
    folder: PathBuf,
    layout: Layout,
    grid: Grid,
    overview: Overview,
    overview_hash: u64,
    warnings: Vec<String>,
}

impl Build {
    /// Makes the overview, of the scene after geological `years` and then simulated `seconds`. If `folder` holds one
    /// for the same scene, files and arguments, it reads that instead.
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        export: &Export,
        folder: impl AsRef<Path>,
        years: f64,
        seconds: f64,
    ) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        if !scene.settings.is_on_land() {
            bail!("a whole planet has no tiles to build; set `planet.site` to build one place on it");
        }
        scene.check_years(years).and_then(|()| scene.check_duration(seconds))?;
        export.check_folder(scene, &[], &folder)?;
        let path = folder.join(OWN_FOLDER).join(OVERVIEW_FILE);
        let mut scene = scene.clone();
        let key = key(&mut scene, export, [years, seconds]);
        let (layout, grid) = Layout::for_build(export, &World::grid_of(gpu, &scene)?)?;
        let open = |bytes: Vec<u8>| Overview::from_bytes(&bytes).map(|overview| (overview, chained(0, bytes)));
        let kept = files::read(&path, u64::MAX / 2).and_then(open).ok();
        let (overview, overview_hash) = match kept.filter(|(overview, _)| overview.kept_value("key").ok() == Some(key))
        {
            Some(kept) => kept,
            None => {
                check_space(&layout, layout.written_tiles().len(), &folder)?;
                let overview = record_overview(gpu, &scene, export, (&layout, &grid), (years, seconds))?;
                overview.keep_value("key", &key)?;
                let bytes = overview.to_bytes()?;
                drop(overview);
                scene.protect_inputs([path.clone()])?;
                files::write(&path, &bytes)?;
                open(bytes)?
            }
        };
        let layers: Vec<String> = overview.kept_value("export.layers")?;
        export.check_folder(&scene, &layers.iter().map(String::as_str).collect::<Vec<_>>(), &folder)?;
        // The tiles need only the scene's settings and files.
        scene.saved = None;
        let warnings = overview.kept_value("warnings")?;
        Ok(Self {
            gpu: gpu.clone(),
            scene,
            export: export.clone(),
            folder,
            layout,
            grid,
            overview,
            overview_hash,
            warnings,
        })
    }

    /// What was assumed in reading the scene, and what the build leaves out or cuts off.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The column and row of each tile that the folder does not yet hold.
    pub fn missing_tiles(&self) -> Vec<[u32; 2]> {
        cells(self.layout.tiles).filter(|tile| self.receipt(*tile).is_none()).collect()
    }

    /// Writes the missing tiles, or only the export's one. Once the folder holds all of them, it writes the files that
    /// they share and the manifest. Returns what to do next, in words.
    pub fn write(&mut self) -> Result<String> {
        let wanted = self.layout.written_tiles().into_iter().map(|tile| tile.place);
        let missing: Vec<_> = wanted.filter(|tile| self.receipt(*tile).is_none()).collect();
        if !missing.is_empty() {
            check_space(&self.layout, missing.len(), &self.folder)?;
            // A manifest says that a build is whole.
            std::fs::remove_file(self.folder.join(manifest::FILE)).ok();
            let mut maker = TileMaker::new(&self.gpu, &self.scene, &self.grid, &self.overview)?;
            for (index, tile) in missing.iter().enumerate() {
                self.gpu.report(TASK, index, missing.len())?;
                let gpu = within_task(&self.gpu, index, missing.len());
                self.write_tile(&gpu, &mut maker, *tile).map_err(|error| self.scene.origins.locate(error))?;
            }
        }
        // The last tile is the likeliest to be missing, so this seldom reads many.
        let last_first = cells(self.layout.tiles).collect::<Vec<_>>().into_iter().rev();
        match last_first.map(|tile| self.receipt(tile)).collect::<Option<Vec<_>>>() {
            Some(receipts) => self.finish(&receipts),
            None => Ok(format!(
                "The last of the {} tiles to be built writes {}.",
                cell_count(self.layout.tiles),
                manifest::FILE
            )),
        }
    }

    fn receipt(&self, tile: [u32; 2]) -> Option<Receipt> {
        Receipt::read(&self.folder, tile, self.overview_hash)
    }

    fn write_tile(&self, gpu: &Gpu, maker: &mut TileMaker, place: [u32; 2]) -> Result<()> {
        Receipt::withdraw(&self.folder, place);
        let samples = self.layout.tile(place).samples;
        let world = maker.world(gpu, samples.corner, samples.size)?;
        let layout = self.layout.for_tile(place, world.grid());
        let land = ExportData::of(&world, &layout, &self.overview)?;
        let mut manifest = if place == [0, 0] { manifest::describe(&layout, &land) } else { json!({}) };
        let mut names = write_tiles(&world, &land, &layout, &self.folder, &mut manifest)?;

        let mut groups = Vec::new();
        if let Some(settings) = plant_settings(&self.scene, &self.export) {
            let mut own = maker.plants(&world, &settings)?;
            own.retain(|plant| layout.tile_at(plants::place_of(plant, &self.grid, &layout)) == place);
            groups = plants::grouped(&own, &settings.species, &land, &layout);
            files::write_atomically(&self.folder.join(names.push_mut(plants_file(place))), |out| {
                out.write_all(plants::HEADER.as_bytes())?;
                plants::write_rows(out, &groups, &settings.species, &layout, &self.grid)
            })?;
        }
        let with_length =
            |name: String| Ok((name.clone(), self.folder.join(name).metadata().map_err(Error::io)?.len()));
        let receipt = Receipt {
            overview: self.overview_hash,
            files: names.into_iter().map(with_length).collect::<Result<_>>()?,
            height_range: land.heights.sampled(&layout.tile(place).samples).range(),
            plants: groups.iter().map(|group| group.instances.len()).sum(),
            models: groups.into_iter().map(|group| group.model).collect(),
            manifest: (place == [0, 0]).then_some(manifest),
        };
        receipt.write(&self.folder, place)
    }
}

/// The ecosystem's settings, or else those of the decorative plants, if the build has any plants.
fn plant_settings(scene: &Scene, export: &Export) -> Option<EcosystemSettings> {
    let has_scenery = scene.settings.vegetation().is_some_and(|all| all.enabled);
    let settings = scene.settings.ecosystem().cloned().or_else(|| has_scenery.then(EcosystemSettings::default));
    settings.filter(|_| export.most_plants != Some(0))
}

fn plants_file([x, y]: [u32; 2]) -> String {
    format!("{OWN_FOLDER}/plants_x{x}_y{y}.csv")
}

/// A handle on which every task counts toward the tile at `index` of `count`.
fn within_task(gpu: &Gpu, index: usize, count: usize) -> Gpu {
    let outer = gpu.clone();
    gpu.with_progress(move |_, fraction| {
        match outer.report(TASK, 100 * index + (99.0 * fraction) as usize, 100 * count) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    })
}
