//! How a system's own state enters and leaves a `.landform` file: as values in `manifest.json`, and as `.npy` arrays.

use std::any::Any;
use std::panic::RefUnwindSafe;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Config;
use crate::error::{Error, Result, bail};
use crate::fields::Grid;
use crate::gpu::Pending;
use crate::raster::npy::{self, Element};

/// A copy on the CPU of the state that a system holds outside the fields.
pub(crate) trait SavedState: Any + Send + Sync + RefUnwindSafe {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()>;
}

/// A system's saved state, on its way back from the GPU.
pub(crate) type PendingState = Pending<Box<dyn SavedState>>;

impl<T: SavedState> Pending<T> {
    /// Hides which system's state this is.
    pub fn boxed(self) -> PendingState {
        self.map(|state| Box::new(state) as _)
    }
}

/// Collects what the systems save.
#[derive(Default)]
pub(crate) struct ArchiveWriter {
    /// The systems' part of `manifest.json`.
    pub manifest: Value,
    /// The name and the bytes of each `.npy` file.
    pub arrays: Vec<(String, Vec<u8>)>,
}

impl ArchiveWriter {
    /// Puts a value in the manifest at a dotted `path`, such as `summary.clouds`.
    pub fn value(&mut self, path: &str, value: impl Serialize) -> Result<()> {
        let place = path.split('.').fold(&mut self.manifest, |object, key| &mut object[key]);
        *place = serde_json::to_value(value).map_err(Error::new)?;
        Ok(())
    }

    /// Adds the file `{name}.npy`.
    pub fn array<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) -> Result<()> {
        let mut bytes = Vec::new();
        npy::write(&mut bytes, shape, values).map_err(Error::new)?;
        self.arrays.push((format!("{name}.npy"), bytes));
        Ok(())
    }
}

type Consume<'a> = &'a mut dyn FnMut(&mut dyn std::io::Read) -> Result<()>;

/// Gives a system what it saved.
pub(crate) struct ArchiveReader<'a> {
    /// The scene as it was saved.
    pub config: &'a Config,
    pub grid: &'a Grid,
    pub manifest: &'a Value,
    /// Opens the named file, checks that it has at least so many bytes, and passes it to the last argument.
    pub open: &'a mut dyn FnMut(&str, usize, Consume) -> Result<()>,
}

impl ArchiveReader<'_> {
    /// The manifest's value at a dotted `path`. A missing value reads as `null`, so `T` may be an `Option`.
    pub fn value<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let value = path.split('.').fold(self.manifest, |object, key| &object[key]);
        T::deserialize(value).map_err(|cause| Error::new(format!("manifest.json is damaged: `{path}`: {cause}")))
    }

    /// The array in `{name}.npy`, which must have this shape.
    pub fn array<T: Element>(&mut self, name: &str, shape: &[usize]) -> Result<Vec<T>> {
        let mut values = Vec::new();
        let bytes = size_of::<T>() * shape.iter().product::<usize>();
        (self.open)(&format!("{name}.npy"), bytes, &mut |file| npy::read(file, shape).map(|read| values = read))?;
        Ok(values)
    }

    /// Like `array`, and refuses NaN and infinity.
    pub fn finite_array(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let values: Vec<f32> = self.array(name, shape)?;
        if !values.iter().all(|value| value.is_finite()) {
            bail!("{name}.npy is damaged: it holds a value that is not finite");
        }
        Ok(values)
    }
}
