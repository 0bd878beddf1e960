//! Saving a world, and resuming it exactly.

use std::path::Path;
use std::sync::Arc;

use super::{World, memory};
use crate::error::{Error, Result};
use crate::fields::{CellField, Ground, Inputs, SurfaceWater, WALL};
use crate::gpu::Gpu;
use crate::raster::Raster;
use crate::scene::Scene;
use crate::scene::archive::{self, KernelRecord, SavedWorld, Summary};
use crate::system::Setup;
use crate::terrain::Terrain;

impl World {
    /// Writes the whole state as a `.landform` file, atomically. [`Scene::open`] reads it back.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.scene.protect_inputs([path.as_ref().to_owned()])?;
        archive::write(path.as_ref(), &self.scene, &self.all_but_field_values()?, self.field_values())
    }

    /// A scene that resumes from this moment. It holds the whole state in CPU memory, so any thread can use it.
    pub(crate) fn checkpoint(&mut self) -> Result<Scene> {
        self.finish_steps()?;
        let values = self.field_values().collect::<Result<_>>()?;
        let saved = SavedWorld { values, ..self.all_but_field_values()? };
        Ok(Scene { saved: Some(Arc::new(saved)), ..self.scene.clone() })
    }

    /// Reads each saved field back as it is asked for, so that only one need be in memory.
    fn field_values(&self) -> impl Iterator<Item = Result<Vec<f32>>> {
        self.fields().saved().map(|(_, texture)| texture.read(self.gpu()))
    }

    /// The saved form of the world, with `values` left empty for the caller to fill or to stream.
    fn all_but_field_values(&self) -> Result<SavedWorld> {
        let summary = Summary {
            grid: self.grid().clone(),
            georeferenced: self.terrain().georeferenced,
            nodata: self.terrain().heights.nodata.map(|marker| format!("{marker:?}")),
            clock: self.state.clock.save()?,
            fluxes: self.fields().balance.totals(self.gpu())?,
            initial_storage: self.initial_storage,
            kernel: Some(KernelRecord { name: self.kernel().to_string(), adapter: self.gpu().name() }),
        };
        let systems = self.scheduler.systems().filter_map(|system| system.save(&self.state).transpose());
        Ok(SavedWorld {
            summary,
            settings: self.settings().clone(),
            fields: self.fields().saved().map(|(spec, _)| *spec).collect(),
            values: Vec::new(),
            systems: systems.map(|saved| saved.map(Arc::from)).collect::<Result<_>>()?,
        })
    }

    /// Restores the saved fields and clock, and configures the systems for `scene`, which may override saved settings.
    pub(super) fn resume(gpu: &Gpu, scene: &Scene, saved: &SavedWorld) -> Result<Self> {
        let summary = &saved.summary;
        let fits = summary.grid.check(gpu).and_then(|()| memory::check_budget(gpu, &summary.grid, &scene.settings));
        fits.map_err(|cause| Error::in_file(&scene.name, cause))?;
        let terrain = Terrain::of(summary.grid.clone(), initial_heights(saved), summary.georeferenced);
        let previous = saved.settings.config(&terrain);
        let scene = Scene { saved: None, ..scene.clone() };
        let mut world = Self::unconfigured(gpu, scene, terrain, Some(summary), Vec::new())?;
        world.initial_storage = summary.initial_storage;

        let Self { scene, state, scheduler, warnings, .. } = &mut world;
        state.fields.balance.on_cpu = summary.fluxes;
        for spec in &saved.fields {
            state.fields.set_allocated(spec, true);
        }
        for (spec, texture) in state.fields.saved() {
            texture.write(gpu, saved.values_of(spec))?;
        }
        let inputs = Inputs::new(&mut scene.assets, warnings, summary.georeferenced);
        scheduler.configure(state, Setup::resume(inputs, &previous, &saved.systems))?;
        Ok(world)
    }
}

/// The terrain of time 0 in a saved world: the ground's base, with no data where the water's bed holds the marker
/// `WALL`.
fn initial_heights(saved: &SavedWorld) -> Raster {
    let grid = &saved.summary.grid;
    let ground = Ground::cells(grid, saved.values_of(&Ground::SPEC));
    let water = SurfaceWater::cells(grid, saved.values_of(&SurfaceWater::SPEC));
    let heights = ground.zip(water).map(|(ground, water)| if water.ground == WALL { f32::NAN } else { ground.base });
    let nodata = saved.summary.nodata.as_ref().and_then(|marker| marker.parse().ok());
    Raster { nodata, ..grid.raster(heights.collect()) }
}
