//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use landform::{DischargeRecord, Gpu, Layer, Raster, Scene, World};
use serde_json::{Value, json};

pub use crate::testing::Extremes;

pub const GRAVITY: f64 = 9.81;

pub fn gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    GPU.get_or_init(|| Gpu::new().unwrap())
}

/// A scratch folder for a scene, its files and its results.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Copies these rasters that GDAL wrote into the folder.
    pub fn with_gdal_files(self, names: &[&str]) -> Self {
        for name in names {
            self.write(name, std::fs::read(Path::new("tests/fixtures/gdal").join(name)).unwrap());
        }
        self
    }

    /// An Esri ASCII grid with its south-west corner at `corner`. `value` takes the column and the row.
    pub fn grid(
        &self,
        name: &str,
        size: [u32; 2],
        corner: [f64; 2],
        cell: f64,
        value: impl Fn(f64, f64) -> f64,
    ) -> &Self {
        let ([columns, rows], [x, y]) = (size, corner);
        let values: String = (0..columns * rows)
            .map(|index| format!("{} ", value((index % columns).into(), (index / columns).into())))
            .collect();
        self.write(name, format!("ncols {columns}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}\nnodata_value -9999\n{values}"))
    }

    /// The names in a subfolder, in order.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `value` takes the column and the row.
    pub fn raster(&self, name: &str, [width, height]: [u32; 2], value: impl Fn(f64, f64) -> f64) -> &Self {
        let values =
            (0..width * height).map(|index| value((index % width).into(), (index / width).into()) as f32).collect();
        Raster::from_values(width, height, values).unwrap().save(self.path(name)).unwrap();
        self
    }

    pub fn world(&self, scene: &str) -> World {
        World::new(gpu(), &Scene::open(self.write("scene.toml", scene).path("scene.toml")).unwrap()).unwrap()
    }

    /// Runs the command here. Arguments are split at spaces.
    pub fn landform(&self, arguments: &str) -> Output {
        landform().current_dir(self.0.path()).args(arguments.split_whitespace()).output().unwrap()
    }

    /// Returns what the command printed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let output = self.landform(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Returns what the command printed on standard error.
    #[track_caller]
    pub fn warnings(&self, arguments: &str) -> String {
        let output = self.landform(arguments);
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {warnings}");
        warnings
    }

    #[track_caller]
    pub fn refuse(&self, arguments: &str, expected: &[&str]) {
        let output = self.landform(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
            "{arguments}: {}\n{message}",
            output.status
        );
        assert!(
            expected.iter().all(|part| message.contains(part)),
            "{arguments}: expected {expected:?} in:\n{message}"
        );
    }

    /// Runs a scene into `out`, and returns its report.
    #[track_caller]
    pub fn run(&self, scene: &str, arguments: &str) -> Value {
        self.write("scene.toml", scene).succeed(&format!("run scene.toml --out out {arguments}"));
        self.report("out")
    }

    pub fn report(&self, out: &str) -> Value {
        serde_json::from_slice(&self.read(&format!("{out}/report.json"))).unwrap()
    }

    pub fn values(&self, name: &str) -> Vec<f64> {
        values(&Raster::open(self.path(name)).unwrap())
    }

    /// The size and the RGB codes of each frame of a PNG.
    pub fn pictures(&self, name: &str) -> Vec<((u32, u32), Vec<u8>)> {
        let mut reader = png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let frames = reader.info().animation_control.map_or(1, |animation| animation.num_frames);
        let next = |_| {
            let mut codes = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut codes).unwrap();
            (reader.info().size(), codes)
        };
        (0..frames).map(next).collect()
    }

    pub fn gauges(&self) -> Vec<Vec<f64>> {
        number_rows(&self.path("out/gauges.csv"))
    }
}

pub fn program() -> PathBuf {
    env!("CARGO_BIN_EXE_landform").into()
}

pub fn landform() -> Command {
    Command::new(program())
}

/// Whether any of a world's warnings holds this text.
pub fn warns(world: &World, text: &str) -> bool {
    world.warnings().iter().any(|warning| warning.contains(text))
}

/// Waits for something that only a broken program takes two minutes over, however busy the machine.
#[cfg(unix)]
pub fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !happened() {
        assert!(start.elapsed().as_secs() < 120, "gave up waiting for {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// A child process that ends when the test does.
#[cfg(unix)]
pub struct Process(pub std::process::Child);

#[cfg(unix)]
impl Process {
    /// Sends the signal of this name, such as `TERM`.
    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap();
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_for("the process to end", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn values(raster: &Raster) -> Vec<f64> {
    raster.values().iter().copied().map(f64::from).collect()
}

pub fn layer(world: &World, layer: Layer) -> Vec<f64> {
    values(&world.layer(layer).unwrap())
}

/// The numbers in each row of a CSV that has any.
pub fn number_rows(path: &Path) -> Vec<Vec<f64>> {
    let numbers = |line: &str| line.split(',').filter_map(|cell| cell.parse().ok()).collect::<Vec<f64>>();
    std::fs::read_to_string(path).unwrap().lines().map(numbers).filter(|row| !row.is_empty()).collect()
}

/// Panics on a NaN, so that a failed computation cannot pass for a total of zero. Filter no-data cells out first.
#[track_caller]
pub fn sum(values: &[f64]) -> f64 {
    let total: f64 = values.iter().sum();
    assert!(!total.is_nan(), "the values hold a NaN");
    total
}

pub fn relative_error(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(found, expected)| (found - expected).abs()).sum::<f64>() / sum(expected)
}

/// The greatest absolute difference between two rasters' cells. Each must have no data exactly where the other has
/// none, and some cell must have data.
#[track_caller]
pub fn greatest_difference(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).filter(|(a, b)| !(a.is_nan() && b.is_nan())).map(|(a, b)| (a - b).abs()).greatest()
}

/// The start, added, removed and end of the `water` or `ground` balance in a report.
pub fn balance_terms(report: &Value, name: &str) -> [f64; 4] {
    ["start", "added", "removed", "end"].map(|entry| report[name][entry].as_f64().unwrap())
}

/// Asserts a bound, and prints the figure for `--nocapture`.
#[track_caller]
pub fn assert_under(what: &str, figure: f64, bound: f64) {
    println!("{what}: {figure:.3e}, against a bound of {bound:e}");
    assert!(figure.abs() < bound, "{what} is {figure}, over {bound}");
}

/// The positions and the count of triangles in a glTF of one primitive, by an independent reader.
pub fn solid(bytes: &[u8]) -> (Vec<[f32; 3]>, usize) {
    let file = gltf::Gltf::from_slice(bytes).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert!(reader.read_colors(0).is_some() && reader.read_normals().is_some());
    (reader.read_positions().unwrap().collect(), reader.read_indices().unwrap().into_u32().len() / 3)
}

/// A layer of a world by its name.
pub fn named_layer(world: &World, name: &str) -> Vec<f64> {
    values(&world.layer_named(name).unwrap())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Interpolates a square map of `values` bilinearly, at a column and a row. Beyond the map it takes the nearest cell.
pub fn bilinear(values: &[f64], point: [f64; 2]) -> f64 {
    let side = values.len().isqrt();
    let [x, y] = point.map(|place| place.clamp(0.0, side as f64 - 1.001));
    let at = |east: usize, south: usize| values[(y as usize + south) * side + x as usize + east];
    let along = |south: usize| at(0, south) + x.fract() * (at(1, south) - at(0, south));
    along(0) + y.fract() * (along(1) - along(0))
}

/// Asserts that a world's water and ground both balance, to this fraction of what has come and gone or was there.
#[track_caller]
pub fn assert_balanced(world: &World, tolerance: f64) {
    let balance = world.mass_balance().unwrap();
    for (terms, rounding) in [(balance.water, 1e-5), (balance.ground, 1e-7)] {
        let error = terms.start + terms.added - terms.removed - terms.end;
        assert!(
            error.abs() <= tolerance * (terms.added + terms.removed) + rounding * terms.start.abs() + 1e-6,
            "{terms:?}"
        );
    }
}

/// A world on a bed of square cells, whose height is a function of the column and the row. `tables` follow `[water]`.
pub fn water_on(size: [u32; 2], cell: f64, bed: impl Fn(f64, f64) -> f64, tables: &str) -> World {
    let folder = Folder::new();
    folder.raster("bed.tif", size, bed);
    folder.world(&format!("terrain = {{ file = 'bed.tif', cell_size = {cell} }}\n[water]\n{tables}"))
}

/// The world, after these seconds more.
pub fn after(seconds: f64, mut world: World) -> World {
    world.advance(seconds).unwrap();
    world
}

pub fn discharge(world: &World, name: &str) -> DischargeRecord {
    world.discharges().unwrap().into_iter().find(|record| record.name == name).unwrap()
}

/// The last value of a discharge hydrograph, in m³/s.
pub fn last_flow(world: &World, name: &str) -> f64 {
    *discharge(world, name).flows.last().unwrap()
}

/// The volume in m³ under a discharge hydrograph, by the trapezoidal rule.
pub fn volume_of(DischargeRecord { times, flows, .. }: &DischargeRecord) -> f64 {
    times.windows(2).zip(flows.windows(2)).map(|(time, flow)| (time[1] - time[0]) * flow[0].midpoint(flow[1])).sum()
}

/// A GeoJSON feature collection. Each feature is its type, its coordinates and its properties.
pub fn geojson(features: &[(&str, Value, Value)]) -> String {
    let feature = |(kind, coordinates, properties): &(&str, Value, Value)| json!({ "type": "Feature", "geometry": { "type": kind, "coordinates": coordinates }, "properties": properties });
    json!({ "type": "FeatureCollection", "features": features.iter().map(feature).collect::<Vec<_>>() }).to_string()
}

/// The coordinates of a GeoJSON polygon that is a rectangle.
pub fn rectangle([west, south]: [f64; 2], [east, north]: [f64; 2]) -> Value {
    json!([[[west, south], [east, south], [east, north], [west, north], [west, south]]])
}
