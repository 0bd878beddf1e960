//! Scenes. Each change makes a new one, which shares the files of the old.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::raster::Raster;

/// Rasters in memory, by the names that a scene gives them.
pub type Held = Vec<(String, Py<Raster>)>;

#[pyclass(frozen, module = "landform._native")]
pub struct Scene(pub landform::Scene);

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, source: PathBuf) -> PyResult<Self> {
        py.detach(|| landform::Scene::open(source)).or_raise().map(Self)
    }

    #[staticmethod]
    fn from_toml(py: Python, text: &str, held: Held) -> PyResult<Self> {
        py.detach(|| holding(landform::Scene::from_toml(text)?, &held)).or_raise().map(Self)
    }

    #[staticmethod]
    fn unpack(py: Python, packed: &[u8], base: Option<&Self>) -> PyResult<Self> {
        py.detach(|| landform::Scene::unpack(packed, base.map(|base| &base.0))).or_raise().map(Self)
    }

    fn pack(&self, py: Python, base: Option<&Self>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.pack(base.map(|base| &base.0))).or_raise()
    }

    fn changed(&self, py: Python, assignment: &str, held: Held) -> PyResult<Self> {
        let change = || {
            let mut scene = holding(self.0.clone(), &held)?;
            scene.set(assignment).map(|()| Self(scene))
        };
        py.detach(change).or_raise()
    }

    fn get(&self, key: &str) -> PyResult<Option<String>> {
        self.0.get(key).or_raise()
    }

    /// Refuses spans that the scene cannot run, without building it.
    fn check_spans(&self, seconds: f64, years: f64) -> PyResult<()> {
        self.0.check_duration(seconds).and_then(|()| self.0.check_years(years)).or_raise()
    }
}

fn holding(mut scene: landform::Scene, held: &Held) -> Result<landform::Scene, landform::Error> {
    held.iter().try_for_each(|(name, raster)| scene.hold(name, &raster.get().0)).map(|()| scene)
}
