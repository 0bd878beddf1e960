//! The options of an export, and tiled builds.

use std::path::PathBuf;

use landform::{Build, Engine, Export};
use pyo3::prelude::*;

use crate::error::{OrRaise, unknown};
use crate::progress::{Callback, observed};
use crate::scene::Scene;
use crate::world::Gpu;

/// The arguments of [`Export`], by name.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ExportOptions {
    target: String,
    size: Option<u32>,
    tiles: [u32; 2],
    plants: Option<u32>,
    debris: Option<u32>,
}

impl ExportOptions {
    pub fn to_export(&self) -> PyResult<Export> {
        let engine = match self.target.to_lowercase().as_str() {
            "unreal" => Engine::Unreal,
            "unity" => Engine::Unity,
            "godot" => Engine::Godot,
            "blender" => Engine::Blender,
            "gis" => Engine::Gis,
            _ => return Err(unknown("target", &self.target, "unreal, unity, godot, blender or gis")),
        };
        let mut export = Export::new(engine).tiles(self.tiles[0], self.tiles[1]);
        export = self.size.into_iter().fold(export, Export::size);
        export = self.plants.into_iter().fold(export, Export::most_plants);
        export = self.debris.into_iter().fold(export, Export::most_debris);
        export.check().or_raise().map(|()| export)
    }
}

/// One call's share of a build.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BuildOptions {
    folder: PathBuf,
    export: ExportOptions,
    years: f64,
    seconds: f64,
}

/// Makes or reads the overview, and returns the missing tiles.
#[pyfunction]
pub fn prepare_build(
    py: Python,
    gpu: &Gpu,
    scene: &Scene,
    options: BuildOptions,
    progress: Callback,
) -> PyResult<Vec<[u32; 2]>> {
    observed(py, progress, || Ok(options.open(gpu, scene, None)?.missing_tiles()))
}

/// Writes one tile or all that are missing, and returns the next steps and the warnings.
#[pyfunction]
pub fn write_build(
    py: Python,
    gpu: &Gpu,
    scene: &Scene,
    options: BuildOptions,
    tile: Option<[u32; 2]>,
    progress: Callback,
) -> PyResult<(String, Vec<String>)> {
    observed(py, progress, || {
        let mut build = options.open(gpu, scene, tile)?;
        Ok((build.write().or_raise()?, build.warnings().to_vec()))
    })
}

impl BuildOptions {
    fn open(&self, gpu: &Gpu, scene: &Scene, tile: Option<[u32; 2]>) -> PyResult<Build> {
        let export = tile.into_iter().fold(self.export.to_export()?, |export, [x, y]| export.tile(x, y));
        Build::new(&gpu.0, &scene.0, &export, &self.folder, self.years, self.seconds).or_raise()
    }
}
