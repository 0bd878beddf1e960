//! The `.landform` file: a zip of the scene, the files that it refers to, and all state as `.npy` arrays.
//! docs/files.md describes it. The same world always gives the same bytes.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Scene, Settings, registered_systems};
use crate::error::{Error, Result, bail};
use crate::fields::{
    Burn, CellField, FieldSpec, FluxTotals, Footprint, Footprints, Geology, Grid, MAX_SIDE, Persistence, Spring,
    utf8_name,
};
use crate::files::{self, MAX_RASTER_BYTES, MAX_TEXT_BYTES};
use crate::raster::npy;
use crate::settings::to_toml;
use crate::stack::{MAX_ENTRIES, is_identifier};
use crate::system::{ArchiveReader, ArchiveWriter, ClockState, GeologicalClock, SavedState, Scheduler};
use crate::water::GaugeTable;

/// The version of the file format that is written, and the newest that can be read.
const FORMAT: u32 = 1;
/// The greatest ratio of an entry's size to its compressed size, as a guard against decompression bombs. The entries
/// that `write` makes stay far under it, even if they are all zeros.
const MAX_INFLATION: u64 = 300;
/// An entry up to this size may have any compression ratio.
const SMALL_ENTRY: u64 = 64 * files::MIB;

/// The state of a world that belongs to no field and no system.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub grid: Grid,
    pub georeferenced: bool,
    /// The terrain file's marker for no data, as text because JSON has no NaN.
    pub nodata: Option<String>,
    pub clock: ClockState,
    pub geological_clock: GeologicalClock,
    pub fluxes: FluxTotals,
    /// The storage totals of water and ground at time 0, in m³.
    pub initial_storage: [f64; 2],
    /// `None` in a world from the first release.
    pub kernel: Option<KernelRecord>,
}

/// The variant of the water step that a world ran with, and the adapter that it ran on.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KernelRecord {
    pub name: String,
    pub adapter: String,
}

/// A whole world in CPU memory.
pub(crate) struct SavedWorld {
    pub summary: Summary,
    /// The settings at the time of saving.
    pub settings: Settings,
    /// The fields that were allocated.
    pub fields: Vec<FieldSpec>,
    /// The texels of each of `fields`.
    pub values: Vec<Vec<f32>>,
    /// The footprints of the terrain stack.
    pub footprints: Footprints,
    pub springs: Vec<Spring>,
    /// The heights at time 0, if the land has evolved since.
    pub starting_heights: Option<Vec<f32>>,
    /// What each system holds outside the fields.
    pub systems: Vec<Arc<dyn SavedState>>,
}

impl SavedWorld {
    /// The number of times and levels that the gauges have recorded.
    pub fn gauge_values(&self) -> usize {
        let tables =
            self.systems.iter().filter_map(|state| (&**state as &dyn std::any::Any).downcast_ref::<GaugeTable>());
        tables.map(|table| table.values.len()).sum()
    }

    /// The texels of a field; none if it was not saved.
    pub fn values_of(&self, field: &FieldSpec) -> &[f32] {
        self.fields.iter().position(|saved| saved.name == field.name).map_or(&[], |index| &self.values[index])
    }
}

/// `manifest.json`.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    summary: ManifestSummary,
    /// The scene's name for each of `files/0`, `files/1` and so on.
    files: Vec<String>,
    /// The values that systems save at the top level.
    #[serde(flatten)]
    systems: Map<String, Value>,
}

/// The manifest's `summary`. It repeats `Summary` because a flattened struct cannot hold the 128-bit fluxes.
#[derive(Serialize, Deserialize)]
struct ManifestSummary {
    grid: Grid,
    georeferenced: bool,
    /// Whether there is a `geology` array, which `fields` does not list.
    #[serde(default)]
    carved: bool,
    nodata: Option<String>,
    clock: ClockState,
    #[serde(default, skip_serializing_if = "GeologicalClock::is_unstarted")]
    geological_clock: GeologicalClock,
    #[serde(rename = "ledger")]
    fluxes: FluxTotals,
    #[serde(rename = "first_volumes")]
    initial_storage: [f64; 2],
    #[serde(default)]
    kernel: Option<KernelRecord>,
    fields: Vec<String>,
    /// The values that systems save under `summary`.
    #[serde(flatten)]
    systems: Map<String, Value>,
}

/// The name under which the format stores a field.
fn stored_name(field: &FieldSpec) -> &'static str {
    // The file format calls the burn field `blaze`.
    if field.name == Burn::SPEC.name { "blaze" } else { field.name }
}

impl Scene {
    /// Writes the world that the scene holds. It needs no GPU, so any thread can do it.
    pub(crate) fn save_world(&self, path: &Path) -> Result<()> {
        let Some(saved) = &self.saved else { bail!("{} has not started, so it has no world to save", self.name) };
        write(path, self, saved, saved.values.iter().map(Ok))
    }
}

/// Writes a `.landform` file atomically. `values` yields the texels of each of `saved.fields` in turn, in place of
/// `saved.values`, so that only one field need be in memory.
pub(crate) fn write(
    path: &Path,
    scene: &Scene,
    saved: &SavedWorld,
    values: impl Iterator<Item = Result<impl AsRef<[f32]>>>,
) -> Result<()> {
    let mut settings = scene.settings.clone();
    let held = scene.assets.used_by(&mut settings).contents;
    let mut systems = ArchiveWriter::default();
    saved.systems.iter().try_for_each(|state| state.write(&mut systems))?;
    write_starting_ground(saved, &mut systems)?;
    let manifest = Manifest::new(saved, held.keys().cloned().collect(), systems.manifest);

    let options =
        SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated).compression_level(Some(1));
    files::write_atomically(path, |out| {
        let mut zip = ZipWriter::new(out);
        zip.start_file("manifest.json", options)?;
        serde_json::to_writer_pretty(&mut zip, &manifest)?;
        zip.start_file("scene.toml", options)?;
        zip.write_all(to_toml(&mut settings).as_bytes())?;
        for (field, values) in saved.fields.iter().zip(values) {
            zip.start_file(format!("{}.npy", stored_name(field)), options)?;
            npy::write(&mut zip, &field.shape(&saved.summary.grid), values?.as_ref())?;
        }
        for (name, bytes) in &systems.arrays {
            zip.start_file(name, options)?;
            zip.write_all(bytes)?;
        }
        for (index, bytes) in held.values().enumerate() {
            zip.start_file(format!("files/{index}"), options)?;
            zip.write_all(bytes)?;
        }
        zip.finish()?;
        Ok(())
    })
}

/// Reads a `.landform` file into a scene that resumes it. Anything damaged, impossible or oversized is refused.
pub(super) fn read(path: &Path) -> Result<Scene> {
    let file = BufReader::new(File::open(path).map_err(Error::io)?);
    let mut zip = Archive(
        ZipArchive::new(file)
            .map_err(|cause| Error::new(format!("this is not a saved world, or it is cut short: {cause}")))?,
    );
    let manifest = zip.manifest()?;
    let grid = &manifest.summary.grid;
    grid.check_within(MAX_SIDE)?;
    // The first release stored the name of a file that was not UTF-8 with marks that a scene may not hold.
    let text = utf8_name(&files::text(&zip.bytes("scene.toml", MAX_TEXT_BYTES)?));
    let mut scene = Scene::read(&format!("{}/scene.toml", path.display()), &text)?;
    scene.name = path.to_string_lossy().into_owned();
    scene.text.clear();
    if !manifest.summary.clock.is_valid() || !manifest.summary.geological_clock.is_valid() {
        bail!("manifest.json is damaged: its clock is impossible");
    }

    // The zip's directory alone shows a missing or short entry, so that is checked before anything large is read.
    let fields = manifest.saved_fields();
    for field in &fields {
        zip.check_size(
            &format!("{}.npy", stored_name(field)),
            size_of::<f32>() * field.shape(grid).iter().product::<usize>(),
        )?;
    }
    (0..manifest.files.len()).try_for_each(|index| zip.check_size(&format!("files/{index}"), 0))?;

    let mut remaining = MAX_RASTER_BYTES;
    for (index, name) in manifest.files.iter().enumerate() {
        let bytes = zip.bytes(&format!("files/{index}"), remaining)?;
        remaining -= bytes.len() as u64;
        scene.assets.contents.insert(utf8_name(name), Arc::new(bytes));
        scene.assets.stored.insert(utf8_name(name));
    }
    let mut reader = ArchiveReader {
        config: &scene.settings.config_without_terrain(),
        grid,
        manifest: &manifest.system_values(),
        open: &mut |name, min_bytes, consume| {
            zip.check_size(name, min_bytes)?;
            zip.entry(name, |entry| consume(entry))
        },
    };
    let (footprints, starting_heights) = read_starting_ground(&mut reader, &manifest.summary)?;
    let springs = reader.value::<Option<Vec<Spring>>>("springs")?.unwrap_or_default();
    let is_possible = |spring: &Spring| [spring.radius, spring.flow].iter().all(|value| (0.0..=1e6).contains(value));
    if springs.len() > MAX_ENTRIES || !springs.iter().all(is_possible) {
        bail!("manifest.json is damaged: its springs are impossible");
    }
    let mut systems = Vec::new();
    for system in registered_systems() {
        systems.extend(system.load(&mut reader)?.map(Arc::from));
    }
    let values = fields.iter().map(|field| reader.finite_array(stored_name(field), &field.shape(grid)));
    let values = values.collect::<Result<_>>()?;

    let ManifestSummary {
        grid, georeferenced, nodata, clock, geological_clock, fluxes, initial_storage, kernel, ..
    } = manifest.summary;
    let summary = Summary { grid, georeferenced, nodata, clock, geological_clock, fluxes, initial_storage, kernel };
    let settings = scene.settings.clone();
    scene.saved = Some(Arc::new(SavedWorld {
        summary,
        settings,
        fields,
        values,
        footprints,
        springs,
        starting_heights,
        systems,
    }));
    Ok(scene)
}

/// Adds the stack's footprints and springs, and the starting heights if the fields no longer hold them.
fn write_starting_ground(saved: &SavedWorld, archive: &mut ArchiveWriter) -> Result<()> {
    let listed: Vec<_> = saved.footprints.iter().map(|(name, footprint)| (name, footprint.words().len())).collect();
    if !listed.is_empty() {
        archive.value("footprints", listed)?;
    }
    if !saved.springs.is_empty() {
        archive.value("springs", &saved.springs)?;
    }
    if saved.starting_heights.is_some() {
        archive.value("has_starting_height", true)?;
    }
    for (index, (_, footprint)) in saved.footprints.iter().enumerate() {
        archive.array(&format!("footprints/{index}"), &[footprint.words().len()], footprint.words())?;
    }
    let [columns, rows] = saved.summary.grid.size.map(|side| side as usize);
    saved.starting_heights.iter().try_for_each(|heights| archive.array("starting_height", &[rows, columns], heights))
}

fn read_starting_ground(
    archive: &mut ArchiveReader,
    summary: &ManifestSummary,
) -> Result<(Footprints, Option<Vec<f32>>)> {
    let listed = archive.value::<Option<Vec<(String, usize)>>>("footprints")?.unwrap_or_default();
    let mut footprints = Footprints::default();
    for (index, (name, words)) in listed.into_iter().enumerate() {
        // The name becomes that of a file.
        let is_valid =
            is_identifier(&name) && words <= Footprint::max_words(summary.grid.size) && index < 2 * MAX_ENTRIES;
        let words = if is_valid { archive.array(&format!("footprints/{index}"), &[words])? } else { Vec::new() };
        let Some(footprint) = Footprint::from_words(words) else { bail!("footprint {index} is damaged") };
        footprints.insert(&name, footprint);
    }
    let [columns, rows] = summary.grid.size.map(|side| side as usize);
    let has_evolved = archive.value::<Option<bool>>("has_starting_height")?.unwrap_or_default();
    Ok((footprints, has_evolved.then(|| archive.finite_array("starting_height", &[rows, columns])).transpose()?))
}

impl Manifest {
    /// `system_values` is the tree that the systems wrote, whose `summary` joins the manifest's own.
    fn new(saved: &SavedWorld, files: Vec<String>, system_values: Value) -> Self {
        let object = |value| if let Value::Object(entries) = value { entries } else { Map::new() };
        let mut systems = object(system_values);
        let Summary { grid, georeferenced, nodata, clock, geological_clock, fluxes, initial_storage, kernel } =
            saved.summary.clone();
        let is_geology = |field: &&FieldSpec| field.name == Geology::SPEC.name;
        let summary = ManifestSummary {
            grid,
            georeferenced,
            carved: saved.fields.iter().any(|field| is_geology(&field)),
            nodata,
            clock,
            geological_clock,
            fluxes,
            initial_storage,
            kernel,
            fields: saved
                .fields
                .iter()
                .filter(|field| !is_geology(field))
                .map(|field| stored_name(field).into())
                .collect(),
            systems: object(systems.shift_remove("summary").unwrap_or_default()),
        };
        Self { format: FORMAT, summary, files, systems }
    }

    /// The values that the systems wrote, as one tree again.
    fn system_values(&self) -> Value {
        let mut values = Value::Object(self.systems.clone());
        values["summary"] = Value::Object(self.summary.systems.clone());
        values
    }

    /// The fields that the file must hold: those that it lists, and those that every world has.
    fn saved_fields(&self) -> Vec<FieldSpec> {
        let scheduler = Scheduler::new(registered_systems());
        let bare = Settings::default().config_without_terrain();
        let declared = scheduler.declared_fields(&bare);
        let mut fields = scheduler.all_fields(&bare);
        fields.retain(|field| {
            let is_always_there = declared.iter().any(|used| used.is_needed && used.spec.name == field.name);
            let is_listed = self.summary.fields.iter().any(|name| name == stored_name(field));
            let is_carved = self.summary.carved && field.name == Geology::SPEC.name;
            field.persistence != Persistence::Transient && (is_always_there || is_listed || is_carved)
        });
        fields
    }
}

/// A `.landform` zip that is open for reading.
struct Archive(ZipArchive<BufReader<File>>);

impl Archive {
    /// Passes the named entry to `read`, and names it in any error.
    fn entry<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut zip::read::ZipFile<BufReader<File>>) -> Result<T>,
    ) -> Result<T> {
        let contents = self.0.by_name(name).map_err(Error::new).and_then(|mut entry| read(&mut entry));
        contents.map_err(|cause| Error::new(format!("{name} is missing or damaged: {cause}")))
    }

    /// Refuses, from the zip's directory alone, an entry that is missing, too short or a decompression bomb.
    fn check_size(&mut self, name: &str, min_bytes: usize) -> Result<()> {
        self.entry(name, |entry| {
            if entry.size() < min_bytes as u64 {
                bail!("it has {} bytes, and the manifest needs {min_bytes}", entry.size());
            }
            if entry.size() > SMALL_ENTRY.max(entry.compressed_size().saturating_mul(MAX_INFLATION)) {
                bail!("it inflates over {MAX_INFLATION} times, to {} MiB", entry.size() / files::MIB);
            }
            Ok(())
        })
    }

    /// The whole of an entry, which must have at most `limit` bytes.
    fn bytes(&mut self, name: &str, limit: u64) -> Result<Vec<u8>> {
        self.entry(name, |entry| {
            let declared = entry.size();
            if declared > limit {
                bail!("it is over the limit of {} MiB", limit / files::MIB);
            }
            let mut bytes = Vec::new();
            // Asking for one byte more than is declared reveals an entry that is longer.
            bytes.try_reserve_exact(declared as usize + 1).map_err(Error::new)?;
            entry.take(declared + 1).read_to_end(&mut bytes).map_err(Error::new)?;
            if bytes.len() as u64 > declared {
                bail!("it is longer than it declares");
            }
            Ok(bytes)
        })
    }

    /// Parses `manifest.json`. Its format number is read first, because a newer manifest may have any shape.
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
