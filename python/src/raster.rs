//! Rasters, to and from NumPy.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::OrRaise;

#[pyclass(frozen, module = "landform._native")]
pub struct Raster(pub landform::Raster);

#[pymethods]
impl Raster {
    #[new]
    fn new(values: PyReadonlyArray2<f32>, geotransform: Option<[f64; 6]>, crs: Option<&str>) -> PyResult<Self> {
        let values = values.as_array();
        let [columns, rows] = [values.ncols(), values.nrows()].map(|side| side.try_into().unwrap_or(u32::MAX));
        let raster = landform::Raster::from_values(columns, rows, values.iter().copied().collect()).or_raise()?;
        match geotransform {
            Some(geotransform) => raster.with_geotransform(geotransform, crs).or_raise().map(Self),
            None => Ok(Self(raster)),
        }
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        PyArray1::from_slice(py, self.0.values()).reshape([self.0.height() as usize, self.0.width() as usize])
    }

    fn geotransform(&self) -> Option<[f64; 6]> {
        self.0.geotransform()
    }

    fn crs(&self) -> Option<String> {
        self.0.crs()
    }
}
