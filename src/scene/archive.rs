//! The `.landform` file: a zip of the scene, the files that it refers to, and all state as `.npy`.
//! docs/files.md describes it. The same world always gives the same bytes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Scene, Settings};
use crate::dla::Cluster;
use crate::error::{Error, Result, bail};
use crate::fields::{Calendar, Fields, Grid, MAX_SIDE, Totals};
use crate::files::{self, MAX_RASTER_BYTES, MAX_TEXT_BYTES};
use crate::plants::{HISTORY_YEARS, MAX_PLANTS, MAX_SPECIES, Plant, Population};
use crate::raster::npy;
use crate::settings::to_toml;
use crate::water::{ClockState, MAX_RECORDED};
use crate::weather::{Almanac, CloudState};

const FORMAT: u32 = 1;
/// Our own compression stays far under this, even on zeros. Small entries may do as they like.
const MOST_INFLATION: u64 = 300;
const SMALL_ENTRY: u64 = 64 * files::MIB;

/// The state that is not an array.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub grid: Grid,
    pub georeferenced: bool,
    #[serde(default)]
    pub carved: bool,
    /// The terrain file's marker for no data, as text because JSON has no NaN.
    pub nodata: Option<String>,
    pub clock: ClockState,
    pub ledger: Totals,
    /// The volumes of water and ground at time 0, in m³.
    pub first_volumes: [f64; 2],
    /// The fields that were kept.
    pub fields: Vec<String>,
    pub almanac: Almanac,
    pub clouds: Option<CloudState>,
}

impl Summary {
    /// The name and shape of each array that is saved: the state, the clouds, and then the geology if there is any.
    pub fn shapes(&self) -> impl Iterator<Item = (&'static str, [usize; 3])> {
        let [columns, rows] = self.grid.size.map(|side| side as usize);
        Fields::shapes(&self.grid, &self.fields)
            .into_iter()
            .chain(self.clouds.into_iter().flat_map(|clouds| clouds.shapes()))
            .chain(self.carved.then_some(("geology", [rows, columns, 4])))
    }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    summary: Summary,
    gauge_rows: usize,
    /// The scene's name for each of `files/0`, `files/1` and so on.
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plants: Option<Census>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cluster: Option<ClusterShape>,
}

#[derive(Serialize, Deserialize)]
struct ClusterShape {
    size: [u32; 3],
    seeds: usize,
    count: usize,
}

/// An ecosystem's state that is not an array.
#[derive(Serialize, Deserialize)]
struct Census {
    species: Vec<String>,
    count: usize,
    calendar: Calendar,
}

const HISTORY_SHAPE: [usize; 2] = [HISTORY_YEARS as usize, MAX_SPECIES];

pub(crate) struct Saved {
    pub summary: Summary,
    pub settings: Settings,
    /// The texels of each of `Summary::shapes`.
    pub arrays: BTreeMap<&'static str, Vec<f32>>,
    pub gauge_record: Vec<f64>,
    pub population: Option<Population>,
    pub cluster: Option<Cluster>,
}

impl Scene {
    /// Writes the world that it holds. It needs no GPU, so any thread can do it.
    pub(crate) fn save_world(&self, path: &Path) -> Result<()> {
        let Some(saved) = &self.saved else { bail!("{} has not started, so it has no world to save", self.name) };
        write(path, self, saved, saved.summary.shapes().map(|(name, _)| Ok(&saved.arrays[name])))
    }
}

/// `arrays` yields each of `Summary::shapes` in turn, in place of `saved`'s own, so that saving needs little memory.
pub(crate) fn write(
    path: &Path,
    scene: &Scene,
    saved: &Saved,
    arrays: impl Iterator<Item = Result<impl AsRef<[f32]>>>,
) -> Result<()> {
    let (Saved { summary, gauge_record, .. }, mut settings) = (saved, scene.settings.clone());
    let (population, cluster) = (saved.population.as_ref(), saved.cluster.as_ref());
    let held = scene.assets.used_by(&mut settings).contents;
    let gauge_shape = gauge_shape(&settings, gauge_record.len() / gauge_shape(&settings, 0)[1]);
    let manifest = Manifest {
        format: FORMAT,
        summary: summary.clone(),
        gauge_rows: gauge_shape[0],
        files: held.keys().cloned().collect(),
        plants: population.map(|all| Census {
            species: all.names.clone(),
            count: all.plants.len(),
            calendar: all.calendar,
        }),
        cluster: cluster.map(|all| ClusterShape { size: all.size.into(), seeds: all.seeds, count: all.numbers.len() }),
    };

    let options =
        SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated).compression_level(Some(1));
    files::write_atomically(path, |out| {
        let mut zip = ZipWriter::new(out);
        zip.start_file("manifest.json", options)?;
        serde_json::to_writer_pretty(&mut zip, &manifest)?;
        zip.start_file("scene.toml", options)?;
        zip.write_all(to_toml(&mut settings).as_bytes())?;
        for ((name, shape), values) in manifest.summary.shapes().zip(arrays) {
            zip.start_file(format!("{name}.npy"), options)?;
            npy::write(&mut zip, &shape, values?.as_ref())?;
        }
        zip.start_file("gauges.npy", options)?;
        npy::write(&mut zip, &gauge_shape, gauge_record)?;
        if let Some(Population { plants, history, .. }) = population {
            zip.start_file("plants.npy", options)?;
            npy::write(
                &mut zip,
                &[plants.len(), Plant::COLUMNS],
                &plants.iter().flat_map(|plant| plant.to_row()).collect::<Vec<_>>(),
            )?;
            zip.start_file("populations.npy", options)?;
            npy::write(&mut zip, &HISTORY_SHAPE, history)?;
        }
        if let Some(Cluster { numbers, .. }) = cluster {
            zip.start_file("dla.npy", options)?;
            npy::write(&mut zip, &[numbers.len()], numbers)?;
        }
        for (index, bytes) in held.values().enumerate() {
            zip.start_file(format!("files/{index}"), options)?;
            zip.write_all(bytes)?;
        }
        zip.finish()?;
        Ok(())
    })
}

pub(super) fn read(path: &Path) -> Result<Scene> {
    let file = BufReader::new(File::open(path).map_err(Error::new)?);
    let mut zip = Archive(
        ZipArchive::new(file)
            .map_err(|cause| Error::new(format!("this is not a saved world, or it is cut short: {cause}")))?,
    );

    let manifest = zip.manifest()?;
    manifest.summary.grid.check_within(MAX_SIDE)?;
    let mut scene = Scene::read(
        &format!("{}/scene.toml", path.display()),
        &files::text(&zip.bytes("scene.toml", MAX_TEXT_BYTES)?),
    )?;
    (scene.name, scene.text) = (path.to_string_lossy().into_owned(), String::new());
    let gauge_shape = gauge_shape(&scene.settings, manifest.gauge_rows);
    if !manifest.summary.clock.is_sound() || gauge_shape[0].saturating_mul(gauge_shape[1]) > 2 * MAX_RECORDED {
        bail!("manifest.json is damaged: its clock or its count of gauge rows is impossible");
    }

    if !manifest.summary.almanac.days.is_sound() || manifest.summary.clouds.is_some_and(|clouds| !clouds.is_sound()) {
        bail!("manifest.json is damaged: its weather is impossible");
    }

    let arrays =
        manifest.summary.shapes().map(|(name, shape)| (format!("{name}.npy"), 4 * shape.iter().product::<usize>()));
    let held = (0..manifest.files.len()).map(|index| (format!("files/{index}"), 0));
    arrays.chain(held).chain([("gauges.npy".into(), 0)]).try_for_each(|(name, least)| zip.expect(&name, least))?;

    let mut room = MAX_RASTER_BYTES;
    for (index, name) in manifest.files.into_iter().enumerate() {
        let bytes = zip.bytes(&format!("files/{index}"), room)?;
        room -= bytes.len() as u64;
        scene.assets.contents.insert(name, Arc::new(bytes));
    }
    let mut arrays = BTreeMap::new();
    for (name, shape) in manifest.summary.shapes() {
        let values: Vec<f32> = zip.entry(&format!("{name}.npy"), |entry| npy::read(entry, &shape))?;
        if !values.iter().all(|value| value.is_finite()) {
            bail!("{name}.npy is damaged: it holds a value that is not finite");
        }
        arrays.insert(name, values);
    }
    let gauge_record = zip.entry("gauges.npy", |entry| npy::read(entry, &gauge_shape))?;
    let population = manifest.plants.map(|census| zip.population(census)).transpose()?;
    scene.saved = Some(Arc::new(Saved {
        summary: manifest.summary,
        settings: scene.settings.clone(),
        arrays,
        gauge_record,
        population,
        cluster: manifest.cluster.map(|shape| zip.cluster(shape)).transpose()?,
    }));
    Ok(scene)
}

fn gauge_shape(settings: &Settings, rows: usize) -> [usize; 2] {
    [rows, 1 + settings.water().map_or(0, |water| water.gauges.len())]
}

struct Archive(ZipArchive<BufReader<File>>);

impl Archive {
    fn entry<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut zip::read::ZipFile<BufReader<File>>) -> Result<T>,
    ) -> Result<T> {
        let contents = self.0.by_name(name).map_err(Error::new).and_then(|mut entry| read(&mut entry));
        contents.map_err(|cause| Error::new(format!("{name} is missing or damaged: {cause}")))
    }

    /// Refuses from the zip's directory alone an entry that is missing, too short or a bomb.
    fn expect(&mut self, name: &str, least_bytes: usize) -> Result<()> {
        self.entry(name, |entry| {
            if entry.size() < least_bytes as u64 {
                bail!("it has {} bytes, and the manifest needs {least_bytes}", entry.size());
            }
            if entry.size() > SMALL_ENTRY.max(entry.compressed_size().saturating_mul(MOST_INFLATION)) {
                bail!("it inflates over {MOST_INFLATION} times, to {} MiB", entry.size() / files::MIB);
            }
            Ok(())
        })
    }

    fn bytes(&mut self, name: &str, limit: u64) -> Result<Vec<u8>> {
        self.entry(name, |entry| {
            let declared = entry.size();
            if declared > limit {
                bail!("it is over the limit of {} MiB", limit / files::MIB);
            }
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(declared as usize + 1).map_err(Error::new)?;
            entry.take(declared + 1).read_to_end(&mut bytes).map_err(Error::new)?;
            if bytes.len() as u64 > declared {
                bail!("it is longer than it declares");
            }
            Ok(bytes)
        })
    }

    fn population(&mut self, Census { species, count, calendar }: Census) -> Result<Population> {
        if count > MAX_PLANTS as usize || species.len() > MAX_SPECIES || !calendar.is_sound() {
            bail!("manifest.json is damaged: its plants are impossible");
        }
        let rows: Vec<f32> = self.entry("plants.npy", |entry| npy::read(entry, &[count, Plant::COLUMNS]))?;
        let plants: Vec<_> = rows.as_chunks().0.iter().copied().map(Plant::from_row).collect();
        if !rows.iter().all(|value| value.is_finite())
            || plants.iter().any(|plant| plant.species() >= species.len() || plant.radius <= 0.0)
        {
            bail!("plants.npy is damaged: it holds a plant that is impossible");
        }
        let history = self.entry("populations.npy", |entry| npy::read(entry, &HISTORY_SHAPE))?;
        Ok(Population { names: species, plants, calendar, history })
    }

    fn cluster(&mut self, ClusterShape { size, seeds, count }: ClusterShape) -> Result<Cluster> {
        if count > Cluster::MOST_CELLS {
            bail!("manifest.json is damaged: its cluster is impossible");
        }
        let cluster =
            Cluster { size: size.into(), seeds, numbers: self.entry("dla.npy", |entry| npy::read(entry, &[count]))? };
        if !cluster.is_sound() {
            bail!("dla.npy is damaged: it holds a cell that is impossible");
        }
        Ok(cluster)
    }

    /// The format goes first, because a newer manifest may have any shape.
    fn manifest(&mut self) -> Result<Manifest> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = self.bytes("manifest.json", MAX_TEXT_BYTES)?;
        let damaged = |cause| Error::new(format!("manifest.json is damaged: {cause}"));
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format > FORMAT {
            bail!("it was saved by a newer Landform, in format {format}; this one reads up to format {FORMAT}");
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }
}
