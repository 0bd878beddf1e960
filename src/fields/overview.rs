//! The overview of a tiled build: all that a tile needs to know of the whole map.
//!
//! A build first makes the scene's own world, and records here each result that depends on more than a neighbourhood,
//! such as a road's profile or what carving changed. The same code then runs on a window of a finer grid for each tile,
//! and reads those results back by their keys.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Grid;
use crate::error::{Error, Result, bail};
use crate::gpu::lock;
use crate::raster::{Raster, cell_count, cells, npy};

const INDEX: &str = "index.json";

#[derive(Clone, Default)]
pub(crate) enum Overview {
    /// No build is being made, so results are only computed.
    #[default]
    None,
    Recording(Arc<Mutex<Results>>),
    Reading(Arc<Results>),
}

#[derive(Default)]
pub(crate) struct Results {
    values: BTreeMap<String, Value>,
    rasters: BTreeMap<String, Raster>,
}

/// The values, and the size of each raster.
type Index = (BTreeMap<String, Value>, BTreeMap<String, [u32; 2]>);

impl Overview {
    pub fn recording() -> Self {
        Self::Recording(Arc::default())
    }

    pub fn is_recording(&self) -> bool {
        matches!(self, Self::Recording(_))
    }

    /// Computes a value and records it, or reads it back without computing it. Its numbers must be finite.
    pub fn value<T: Serialize + DeserializeOwned>(&self, key: &str, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        match self {
            Self::None => compute(),
            Self::Recording(_) => compute().and_then(|value| self.keep_value(key, &value).map(|()| value)),
            Self::Reading(_) => self.kept_value(key),
        }
    }

    /// Computes a raster of the map and records it, or reads it back at the cells of `grid`.
    pub fn raster(&self, key: &str, grid: &Grid, compute: impl FnOnce() -> Result<Raster>) -> Result<Raster> {
        match self {
            Self::Reading(_) => Ok(grid.linear(self.kept(key)?)),
            _ => compute().inspect(|raster| self.keep(key, raster)),
        }
    }

    pub fn keep_value(&self, key: &str, value: &impl Serialize) -> Result<()> {
        if let Self::Recording(results) = self {
            lock(results).values.insert(key.to_owned(), serde_json::to_value(value).map_err(Error::new)?);
        }
        Ok(())
    }

    /// Records a raster. A uniform one takes a single cell.
    pub fn keep(&self, key: &str, raster: &Raster) {
        let Self::Recording(results) = self else { return };
        let is_uniform = raster.values.iter().all(|value| value.to_bits() == raster.values[0].to_bits());
        let size = if is_uniform { [1; 2] } else { raster.size };
        lock(results).rasters.insert(key.to_owned(), Raster::new(size, raster.values[..cell_count(size)].to_vec()));
    }

    /// Records drainage areas. A channel is thousands of times its neighbours, so interpolating the areas themselves
    /// would draw it as a staircase of whole cells. Their fourth roots are smoothed instead, and keep their crests.
    pub fn keep_areas(&self, key: &str, areas: &Raster) {
        if !self.is_recording() {
            return;
        }
        let mut roots = areas.clone();
        roots.map(|area| area.max(0.0).sqrt().sqrt());
        let mut smooth = roots.without_checkerboard();
        let [own, smoothed] = [&roots, &smooth].map(|raster| local_maxima(raster).without_checkerboard().values);
        for ((root, own), smoothed) in smooth.values.iter_mut().zip(own).zip(smoothed) {
            *root *= own / smoothed.max(f32::MIN_POSITIVE);
        }
        self.keep(key, &smooth);
    }

    /// What `keep_areas` recorded, at the cells of `grid`.
    pub fn kept_areas(&self, key: &str, grid: &Grid) -> Result<Raster> {
        let mut areas = grid.cubic(self.kept(key)?);
        areas.map(|root| root.powi(4));
        Ok(areas)
    }

    pub fn kept_value<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let value = if let Self::Reading(results) = self { results.values.get(key) } else { None };
        value.and_then(|value| T::deserialize(value).ok()).ok_or_else(|| lacks(key))
    }

    pub fn kept(&self, key: &str) -> Result<&Raster> {
        self.find(key).ok_or_else(|| lacks(key))
    }

    /// A raster, if this is being read and has one of that key.
    pub fn find(&self, key: &str) -> Option<&Raster> {
        if let Self::Reading(results) = self { results.rasters.get(key) } else { None }
    }

    /// What has been recorded, as a zip of `index.json` and an `.npy` for each raster.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Self::Recording(results) = self else { bail!("no overview is being recorded") };
        let Results { values, rasters } = &*lock(results);
        let index: Index = (values.clone(), rasters.iter().map(|(key, raster)| (key.clone(), raster.size)).collect());
        let write = || -> Result<_, Box<dyn std::error::Error>> {
            let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file(INDEX, options)?;
            zip.write_all(&serde_json::to_vec(&index)?)?;
            for (number, raster) in rasters.values().enumerate() {
                zip.start_file(format!("{number}.npy"), options)?;
                npy::write(&mut zip, &shape(raster.size), &raster.values)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        write().map_err(Error::new)
    }

    /// Opens the result of `to_bytes` for reading.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(Error::new)?;
        let (values, sizes): Index =
            serde_json::from_reader(zip.by_name(INDEX).map_err(Error::new)?).map_err(Error::new)?;
        let mut rasters = BTreeMap::new();
        for (number, (key, size)) in sizes.into_iter().enumerate() {
            if !(1..=bytes.len() / size_of::<f32>()).contains(&cell_count(size)) {
                bail!("the size of `{key}` is impossible");
            }
            let entry = zip.by_name(&format!("{number}.npy")).map_err(Error::new)?;
            rasters.insert(key, Raster::new(size, npy::read(entry, &shape(size))?));
        }
        Ok(Self::Reading(Results { values, rasters }.into()))
    }
}

/// The greatest value among each cell and its eight neighbours.
fn local_maxima(raster: &Raster) -> Raster {
    let greatest = |cell: [u32; 2]| {
        let near = |offset: [u32; 2]| {
            [0, 1].map(|axis| (cell[axis] + offset[axis]).saturating_sub(1).min(raster.size[axis] - 1))
        };
        cells([3, 3]).map(near).map(|[column, row]| raster.at(column, row)).fold(f32::MIN, f32::max)
    };
    Raster::new(raster.size, cells(raster.size).map(greatest).collect())
}

fn shape([columns, rows]: [u32; 2]) -> [usize; 2] {
    [rows as usize, columns as usize]
}

fn lacks(key: &str) -> Error {
    Error::new(format!("the build's overview has no `{key}`"))
}
