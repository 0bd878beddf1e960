//! Saving a world, and resuming it exactly.

use std::path::Path;
use std::sync::Arc;

use super::{Headroom, World};
use crate::error::{Error, Result};
use crate::fields::{CellField, Ground, GroundBelow, SurfaceWater, WALL};
use crate::gpu::{Gpu, Pending};
use crate::raster::Raster;
use crate::scene::Scene;
use crate::scene::archive::{self, KernelRecord, SavedWorld, Summary};
use crate::system::Setup;
use crate::terrain::Terrain;

impl World {
    /// Writes the whole state as a `.landform` file, atomically. [`Scene::open`] reads it back.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.scene.protect_inputs([path.as_ref().to_owned()])?;
        // Each field is read back as it is written, so that only one need be in memory.
        let values = self.fields().saved().map(|(_, texture)| texture.read(self.gpu()));
        archive::write(path.as_ref(), &self.scene, &self.all_but_field_values().wait(self.gpu())?, values)
    }

    /// Starts to download a scene that resumes from this moment, and does not wait. The scene holds the whole state in
    /// CPU memory, so any thread can use it.
    pub(crate) fn checkpoint(&self) -> Pending<Scene> {
        let fields: Vec<_> = self.fields().saved().map(|(_, texture)| texture.download(self.gpu())).collect();
        let (rest, scene) = (self.all_but_field_values(), self.scene.clone());
        Pending::new(move |gpu| {
            let values = fields.into_iter().map(|field| field.wait(gpu)).collect::<Result<_>>()?;
            Ok(Scene { saved: Some(Arc::new(SavedWorld { values, ..rest.wait(gpu)? })), ..scene })
        })
    }

    /// The saved form of the world, with `values` left empty for the caller to fill or to stream.
    fn all_but_field_values(&self) -> Pending<SavedWorld> {
        let terrain = Arc::clone(&self.state.terrain);
        let initial_storage = self.initial_storage;
        let kernel = KernelRecord { name: self.kernel().to_string(), adapter: self.gpu().name() };
        let settings = self.settings().clone();
        let fields = self.fields().saved().map(|(spec, _)| *spec).collect();
        let clock = self.state.clock.save();
        let geological_clock = self.state.geological_clock;
        let starting_ground = Arc::clone(&self.state.starting_ground);
        let fluxes = self.fields().balance.download_totals(self.gpu());
        let systems: Vec<_> = self.scheduler.systems().filter_map(|system| system.save(&self.state)).collect();
        Pending::new(move |gpu| {
            let summary = Summary {
                grid: terrain.grid.clone(),
                georeferenced: terrain.georeferenced,
                nodata: terrain.heights.nodata.map(|marker| format!("{marker:?}")),
                clock: clock.wait(gpu)?,
                geological_clock,
                fluxes: fluxes.wait(gpu)?,
                initial_storage,
                kernel: Some(kernel),
            };
            let systems = systems.into_iter().map(|saved| saved.wait(gpu).map(Arc::from)).collect::<Result<_>>()?;
            let footprints = starting_ground.footprints.clone();
            // A wall's height is NaN in the terrain, and so counts as unchanged.
            let mut pairs = starting_ground.heights.values.iter().zip(&terrain.heights.values);
            let has_changed = !geological_clock.is_unstarted() || pairs.any(|(then, now)| (then - now).abs() > 0.0);
            let starting_heights = has_changed.then(|| starting_ground.heights.values.clone());
            Ok(SavedWorld {
                summary,
                settings,
                fields,
                values: Vec::new(),
                footprints,
                springs: starting_ground.springs.clone(),
                starting_heights,
                systems,
            })
        })
    }

    /// Restores the saved fields and clock, and configures the systems for `scene`, which may override saved settings.
    pub(super) fn resume(gpu: &Gpu, scene: &Scene, saved: &SavedWorld) -> Result<Self> {
        let summary = &saved.summary;
        summary.grid.check(gpu).map_err(|cause| Error::in_file(&scene.name, cause))?;
        Self::check_memory(gpu, scene, &summary.grid, Headroom::default())?;
        let terrain = Terrain::of(summary.grid.clone(), initial_heights(saved), summary.georeferenced);
        let previous = saved.settings.config(&terrain, &saved.springs);
        let heights = saved
            .starting_heights
            .clone()
            .map_or_else(|| terrain.heights.clone(), |values| summary.grid.raster(values));
        let ground =
            GroundBelow::new(&summary.grid, heights, saved.footprints.clone(), &scene.settings.footprint_names());
        let ground = GroundBelow { springs: saved.springs.clone(), ..ground };
        let scene = Scene { saved: None, ..scene.clone() };
        let mut world = Self::unconfigured(gpu, scene, terrain, ground, Some(summary), Vec::new())?;
        world.initial_storage = summary.initial_storage;

        let Self { scene, state, scheduler, warnings, .. } = &mut world;
        state.geological_clock = summary.geological_clock;
        state.fields.balance.on_cpu = summary.fluxes;
        for spec in &saved.fields {
            state.fields.set_allocated(spec, true);
        }
        for (spec, texture) in state.fields.saved() {
            texture.write(gpu, saved.values_of(spec))?;
        }
        let inputs = state.inputs(&mut scene.assets, warnings);
        scheduler.configure(state, Setup::resume(inputs, &previous, &saved.systems))?;
        // A world may be saved between two batches of geological steps.
        world.adopt_evolved_land()?;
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
