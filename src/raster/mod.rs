//! Grids of numbers on the CPU, and their file formats.

mod fill;
mod flood;
mod geotiff;
pub(crate) mod npy;
mod place;
mod png;
mod resample;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use self::png::{write_animation, write_picture};
pub(crate) use flood::Lattice;
pub(crate) use place::Place;

use crate::error::{Error, Result, bail};
use crate::files;

/// A file may hold this many cells, and be resampled down from there.
const MAX_CELLS: u64 = 16_384 * 16_384;

/// One band of numbers, with row 0 in the north. A cell with no data holds NaN.
#[derive(Clone, Debug)]
pub struct Raster {
    pub(crate) size: [u32; 2],
    pub(crate) values: Vec<f32>,
    pub(crate) place: Option<Place>,
    /// The greatest code of a file that holds no metres.
    pub(crate) full_scale: Option<f32>,
    /// What stands for no data in the file.
    pub(crate) nodata: Option<f64>,
    /// What the reader assumed or converted, for the user to hear of.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Statistics {
    pub min: f32,
    pub max: f32,
    pub mean: f64,
}

impl Raster {
    /// Reads a GeoTIFF or a grey PNG.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, files::MAX_RASTER_BYTES)?;
        let mut raster = Self::decode(&bytes).map_err(|cause| Error::in_file(path, cause))?;
        raster.note_sidecars(path);
        Ok(raster)
    }

    /// Makes a raster with no position of `values`, row by row from the north.
    pub fn from_values(width: u32, height: u32, values: Vec<f32>) -> Result<Self> {
        check_size([width, height])?;
        if values.len() != cell_count([width, height]) {
            bail!("{} values do not fill {width} × {height} cells", values.len());
        }
        Ok(Self::new([width, height], values))
    }

    /// Writes a float32 GeoTIFF, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_atomically(path.as_ref(), |out| Ok(geotiff::encode(self, out)?))
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// Every cell, row by row from the north.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// A cell's width and height in metres, if the raster has a position.
    pub fn cell_size(&self) -> Option<[f64; 2]> {
        self.place.as_ref().map(|place| place.cell_metres(self.size))
    }

    pub(crate) fn new(size: [u32; 2], values: Vec<f32>) -> Self {
        Self { size, values, place: None, full_scale: None, nodata: None, notes: Vec::new() }
    }

    /// The format is told by the content, never by the name.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => png::decode(bytes),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::decode(bytes),
            [] => bail!("the file is empty"),
            _ => bail!("this is neither a GeoTIFF nor a PNG"),
        }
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

    /// `None` when no cell has data.
    pub(crate) fn statistics(&self) -> Option<Statistics> {
        let (mut min, mut max, mut sum, mut count) = (f32::MAX, f32::MIN, 0.0, 0.0);
        for &value in self.values.iter().filter(|value| !value.is_nan()) {
            (min, max, sum, count) = (min.min(value), max.max(value), sum + f64::from(value), count + 1.0);
        }
        (count > 0.0).then(|| Statistics { min, max, mean: sum / count })
    }

    pub(crate) fn nodata_cells(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    /// Makes the values run exactly from `low` to `high`. Equal ones all become `low`.
    pub(crate) fn stretch(&mut self, [low, high]: [f64; 2]) {
        let [min, max] = self.statistics().map_or([0.0; 2], |found| [found.min, found.max].map(f64::from));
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

/// Every `[column, row]`, in the order of the values.
pub(crate) fn cells(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..size[1]).flat_map(move |row| (0..size[0]).map(move |column| [column, row]))
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if !(1..=MAX_CELLS).contains(&(u64::from(width) * u64::from(height))) {
        bail!("{width} × {height} cells is outside the limit of 1 to {MAX_CELLS} cells");
    }
    Ok(())
}
