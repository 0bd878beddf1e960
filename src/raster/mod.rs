//! Grids of numbers on the CPU, and their file formats.

mod ascii;
mod crs;
mod derivatives;
mod exr;
mod fill;
mod flood;
mod foreign;
mod georeference;
mod geotiff;
mod image;
mod mosaic;
pub(crate) mod npy;
mod overlay;
mod packed;
mod png;
mod raw;
mod reading;
mod resample;
mod smooth;
#[cfg(test)]
mod tests;
mod units;
mod web_tile;
mod world_file;
mod xyz;

use std::path::{Path, PathBuf};

pub(crate) use self::png::{Codes, read_picture, write_animation, write_picture};
use crs::CoordinateSystem;
pub(crate) use flood::Lattice;
pub(crate) use georeference::Georeference;
pub(crate) use image::{Image, MAX_IMAGE_BYTES, Transfer};
pub(crate) use overlay::{Overlay, locator};
pub(crate) use reading::{EXTENSIONS, Hints, ReadSettings};
pub(crate) use resample::{Part, Resampling};
pub(crate) use smooth::Samples;
pub(crate) use units::Quantity;
pub(crate) use world_file::world_file_names;

use crate::error::{Error, Result, bail};
use crate::files;

/// The most cells that a file may hold. It can be resampled down from there.
const MAX_CELLS: u64 = 16_384 * 16_384;

/// One band of numbers, with row 0 in the north. A cell with no data holds NaN.
#[derive(Clone, Debug)]
pub struct Raster {
    pub(crate) size: [u32; 2],
    pub(crate) values: Vec<f32>,
    pub(crate) place: Option<Georeference>,
    /// The value of white, such as 255 or 1, if the file holds codes: grey levels, and not metres.
    pub(crate) full_scale: Option<f32>,
    /// The value of white, if the file's whole numbers could as well be codes as metres.
    pub(crate) possible_full_scale: Option<f32>,
    /// The factor that the reader took from a GeoTIFF's vertical scale or its metric unit, and has applied.
    pub(crate) applied_scale: f64,
    /// The value that stands for no data in the file.
    pub(crate) nodata: Option<f64>,
    /// Warnings for the user about what the reader assumed or converted.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Statistics {
    pub min: f32,
    pub max: f32,
    pub mean: f64,
}

impl Raster {
    /// Reads a GeoTIFF, an Esri ASCII or XYZ grid, an SRTM tile, a PNG, an EXR or a square RAW file, which may be in a
    /// `.zip` or a `.gz`. Its values are taken for heights, so a declared unit is converted to metres. A file that
    /// holds no metres, such as a PNG or a RAW, gives its samples unscaled.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_as(path.as_ref(), &ReadSettings::default())
    }

    /// Reads a raster with explicit settings, and with the `.prj` file beside it if there is one.
    pub(crate) fn open_as(path: &Path, read: &ReadSettings) -> Result<Self> {
        let bytes = files::read(path, files::MAX_RASTER_BYTES)?;
        let name = path.to_string_lossy().into_owned();
        let projection = projection_paths(path).iter().find_map(|path| files::read(path, files::MIB).ok());
        let projection = projection.map(|bytes| files::text(&bytes));
        let hints = Hints { projection, path: name.clone(), name, read: read.clone(), ..Hints::default() };
        let mut raster = Self::decode(&bytes, &hints).map_err(|cause| Error::in_file(path, cause))?;
        raster.note_sidecars(path);
        Ok(raster)
    }

    /// Makes a raster with no georeference from `values`, row by row from the north.
    pub fn from_values(width: u32, height: u32, values: Vec<f32>) -> Result<Self> {
        check_size([width, height])?;
        if values.len() != cell_count([width, height]) {
            bail!("{} values do not fill {width} × {height} cells", values.len());
        }
        Ok(Self::new([width, height], values))
    }

    /// Gives the raster square cells of this many metres, with its south-west corner at the map point `[0, 0]`.
    /// Any position that it had is replaced.
    pub fn with_cell_size(self, metres: f64) -> Result<Self> {
        if !(metres > 0.0 && metres.is_finite()) {
            bail!("a cell's size is a positive number of metres, not {metres}");
        }
        Ok(Self { place: Some(Georeference::local(self.size, [metres; 2])), ..self })
    }

    /// Places the raster by a geotransform in GDAL's order: the west edge, a cell's width, 0, the north edge, 0, and
    /// minus a cell's height. `crs` is `EPSG:` and a code, or well-known text. With none the units are metres.
    pub fn with_geotransform(self, geotransform: [f64; 6], crs: Option<&str>) -> Result<Self> {
        let [west, width, row_rotation, north, column_rotation, height] = geotransform;
        let is_north_up = width > 0.0 && height < 0.0 && [row_rotation, column_rotation] == [0.0; 2];
        if !is_north_up || !geotransform.iter().all(|number| number.is_finite()) {
            bail!("the geotransform {geotransform:?} is not that of a grid with north up");
        }
        let system = crs.map(CoordinateSystem::from_definition).transpose()?.unwrap_or_default();
        Ok(Self { place: Some(Georeference { corner: [west, north], step: [width, -height], system }), ..self })
    }

    /// Returns the raster's position, as [`with_geotransform`](Self::with_geotransform) takes it.
    pub fn geotransform(&self) -> Option<[f64; 6]> {
        let Georeference { corner: [west, north], step: [width, height], .. } = *self.place.as_ref()?;
        Some([west, width, 0.0, north, 0.0, -height])
    }

    /// Returns the coordinate system, if it has one, in a form that PROJ reads: `EPSG:` and a code, or else well-known
    /// text or a PROJ string.
    pub fn crs(&self) -> Option<String> {
        self.place.as_ref()?.system.to_definition()
    }

    /// Writes a float32 GeoTIFF, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_atomically(path.as_ref(), |out| Ok(geotiff::encode(self, out)?))
    }

    /// Returns what was assumed or converted in reading the raster.
    pub fn warnings(&self) -> &[String] {
        &self.notes
    }

    /// Returns the number of columns.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// Returns the number of rows.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// Returns every cell, row by row from the north.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Returns a cell's width and height in metres, if the raster is georeferenced.
    pub fn cell_size(&self) -> Option<[f64; 2]> {
        self.place.as_ref().map(|place| place.cell_metres(self.size))
    }

    pub(crate) fn new(size: [u32; 2], values: Vec<f32>) -> Self {
        Self {
            size,
            values,
            place: None,
            full_scale: None,
            possible_full_scale: None,
            applied_scale: 1.0,
            nodata: None,
            notes: Vec::new(),
        }
    }

    /// Encodes the raster as a GeoTIFF.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = std::io::Cursor::new(Vec::new());
        geotiff::encode(self, &mut out).map_err(Error::new)?;
        Ok(out.into_inner())
    }

    /// Swaps north and south.
    pub(crate) fn flip(&mut self) {
        self.values = self.values.rchunks(self.width() as usize).flatten().copied().collect();
    }

    /// Returns the part of `size` cells that starts at the cell `corner`. It must lie within the raster.
    pub(crate) fn cropped(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let values = cells(size).map(|[column, row]| self.at(corner[0] + column, corner[1] + row)).collect();
        let place = self
            .place
            .as_ref()
            .map(|place| Georeference { corner: place.to_map(corner.map(f64::from)), ..place.clone() });
        Self { size, values, place, notes: self.notes.clone(), ..*self }
    }

    /// Warns of files beside `path` that would change its meaning in a GIS.
    pub(crate) fn note_sidecars(&mut self, path: &Path) {
        let auxiliary = files::read(&path.with_added_extension("aux.xml"), files::MAX_TEXT_BYTES).unwrap_or_default();
        let auxiliary = files::text(&auxiliary);
        let matters =
            ["<Scale>", "<Offset>", "<NoDataValue", "<GeoTransform>"].iter().any(|tag| auxiliary.contains(tag));
        let has_world_file = ["tfw", "TFW", "pgw", "wld"].iter().any(|ending| path.with_extension(ending).exists());
        if matters || (has_world_file && self.place.is_none()) || path.with_added_extension("msk").exists() {
            self.notes.push(
                "a file beside it gives a position, scale or mask, which is ignored; gdal_translate can write one GeoTIFF that holds it all".into(),
            );
        }
    }

    pub(crate) fn at(&self, column: u32, row: u32) -> f32 {
        self.values[row as usize * self.size[0] as usize + column as usize]
    }

    /// Returns the least, greatest and mean value, or `None` when no cell has data.
    pub(crate) fn statistics(&self) -> Option<Statistics> {
        let mut min = f32::MAX;
        let mut max = f32::MIN;
        let mut sum = 0.0;
        let mut count = 0.0;
        for &value in self.values.iter().filter(|value| !value.is_nan()) {
            min = min.min(value);
            max = max.max(value);
            sum += f64::from(value);
            count += 1.0;
        }
        (count > 0.0).then(|| Statistics { min, max, mean: sum / count })
    }

    pub(crate) fn nodata_cells(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    /// Rescales the values to run exactly from `low` to `high`. If all are equal, they become `low`.
    pub(crate) fn stretch(&mut self, to: [f64; 2]) {
        self.rescale(self.range(), to);
    }

    /// The least and the greatest value, which are both 0 when no cell has data.
    pub(crate) fn range(&self) -> [f32; 2] {
        self.statistics().map_or([0.0; 2], |found| [found.min, found.max])
    }

    /// Maps the values linearly, so that the ends of `from` become `low` and `high`.
    pub(crate) fn rescale(&mut self, from: [f32; 2], [low, high]: [f64; 2]) {
        let [min, max] = from.map(f64::from);
        let stretch = if max > min { (high - low) / (max - min) } else { 0.0 };
        self.map(|value| (low + (f64::from(value) - min) * stretch) as f32);
    }

    pub(crate) fn map(&mut self, change: impl Fn(f32) -> f32) {
        self.values.iter_mut().for_each(|value| *value = change(*value));
    }
}

pub(crate) fn cell_count(size: [u32; 2]) -> usize {
    size[0] as usize * size[1] as usize
}

/// Returns every `[column, row]` of a grid, in row-major order.
pub(crate) fn cells(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..size[1]).flat_map(move |row| (0..size[0]).map(move |column| [column, row]))
}

/// Returns the possible paths of the `.prj` file that gives a grid's coordinate system. That of `a.asc.gz` is `a.prj`.
pub(crate) fn projection_paths(path: &Path) -> [PathBuf; 2] {
    let unpacked = if files::extension(path) == "gz" { path.with_extension("") } else { path.to_owned() };
    ["prj", "PRJ"].map(|ending| unpacked.with_extension(ending))
}

/// Like `projection_paths`, for a name in a scene.
pub(crate) fn projection_names(name: &str) -> [String; 2] {
    projection_paths(Path::new(name)).map(|path| path.to_string_lossy().into_owned())
}

/// The names of the files that may stand beside a scene's file, and give its position.
pub(crate) fn sidecar_names(name: &str) -> Vec<String> {
    projection_names(name).into_iter().chain(world_file_names(name)).collect()
}

/// Whether a value is the usual nodata marker of floats, -3.4028235e38. Writers round that to all sorts of lengths, so
/// any magnitude over 1e37 counts, in either sign.
fn is_float_nodata(value: f32) -> bool {
    value.abs() > 1e37
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if !(1..=MAX_CELLS).contains(&(u64::from(width) * u64::from(height))) {
        bail!("{width} × {height} cells is outside the limit of 1 to {MAX_CELLS} cells");
    }
    Ok(())
}
