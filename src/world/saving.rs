//! Saving a world, and resuming it exactly.

use std::path::Path;
use std::sync::Arc;

use super::{World, room, water_settings};
use crate::error::{Error, Result};
use crate::fields::{Fields, Inputs, WALL};
use crate::gpu::Gpu;
use crate::raster::{Raster, cells};
use crate::scene::archive::{self, Saved, Summary};
use crate::scene::{Scene, Settings};
use crate::terrain::Terrain;
use crate::water::{Water, gauge_recipe};
use crate::weather::Clouds;

impl World {
    /// Writes the whole state as a `.landform` file, atomically. [`Scene::open`] reads it back.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        archive::write(path.as_ref(), &self.scene, &self.all_but_arrays()?, self.arrays())
    }

    /// A scene that resumes from this moment. It holds the whole state in memory.
    pub(crate) fn frozen(&mut self) -> Result<Scene> {
        self.collect(true)?;
        let saved = self.all_but_arrays()?;
        let arrays = saved
            .summary
            .shapes()
            .zip(self.arrays())
            .map(|((name, _), values)| Ok((name, values?)))
            .collect::<Result<_>>()?;
        Ok(Scene { saved: Some(Arc::new(Saved { arrays, ..saved })), ..self.scene.clone() })
    }

    fn arrays(&self) -> impl Iterator<Item = Result<Vec<f32>>> {
        let state = self.fields.state().map(|(_, texture)| texture);
        state
            .chain(self.clouds.iter().flat_map(Clouds::arrays))
            .chain([&self.fields.geology])
            .map(|texture| texture.read(&self.gpu))
    }

    fn all_but_arrays(&self) -> Result<Saved> {
        let summary = Summary {
            grid: self.fields.grid.clone(),
            georeferenced: self.terrain.georeferenced,
            carved: self.fields.is_carved(),
            nodata: self.terrain.heights.nodata.map(|marker| format!("{marker:?}")),
            clock: self.water.clock.state(&self.gpu)?,
            ledger: self.fields.ledger.totals(&self.gpu)?,
            first_volumes: self.first_volumes,
            fields: self.fields.state().map(|(name, _)| name.to_owned()).collect(),
            almanac: self.almanac,
            clouds: self.clouds.as_ref().map(|clouds| clouds.state),
        };
        Ok(Saved {
            summary,
            settings: self.settings().clone(),
            arrays: Default::default(),
            gauge_record: self.water.gauges.record.clone(),
            population: self.ecosystem.as_ref().map(|ecosystem| ecosystem.population(&self.gpu)).transpose()?,
            cluster: self.whole_cluster()?,
        })
    }

    pub(super) fn resume(gpu: &Gpu, scene: &Scene, saved: &Saved) -> Result<Self> {
        let summary = &saved.summary;
        let fits = summary.grid.check(gpu).and_then(|()| room::check(gpu, &summary.grid, &scene.settings));
        fits.map_err(|cause| Error::in_file(&scene.name, cause))?;
        let mut fields = Fields::new(gpu, summary.grid.clone());
        fields.ledger.carried = summary.ledger;
        for name in &summary.fields {
            fields.keep(gpu, name, true);
        }
        for (name, texture) in fields.state() {
            texture.write(gpu, &saved.arrays[name])?;
        }
        fields.set_geology(gpu, saved.arrays.get("geology").map_or(&[], |cells| bytemuck::cast_slice(cells)))?;
        let terrain = Terrain::of(summary.grid.clone(), first_heights(saved), summary.georeferenced);

        let (mut scene, mut warnings) = (Scene { saved: None, ..scene.clone() }, Vec::new());
        let (settings, saved_settings) = (water_settings(&scene.settings), water_settings(&saved.settings));
        let changed = settings != saved_settings;
        let record = if gauge_recipe(&settings) == gauge_recipe(&saved_settings) {
            saved.gauge_record.clone()
        } else {
            Vec::new()
        };
        let mut inputs = Inputs::new(&mut scene.assets, &mut warnings, terrain.georeferenced);
        let water = Water::new(gpu, settings, &fields.grid, &terrain.heights, summary.clock, record, &mut inputs)?;

        let mut world = Self {
            first_volumes: summary.first_volumes,
            almanac: summary.almanac,
            ..Self::assemble(gpu, scene, terrain, fields, water, warnings)?
        };
        world.prepare(changed)?;
        let (settings, mut population) = (world.settings().clone(), saved.population.clone());
        let time_lapse = |settings: &Settings| settings.ecosystem().map_or(0.0, |ecosystem| ecosystem.time_lapse);
        if let Some(population) = population.as_mut().filter(|_| time_lapse(&settings) != time_lapse(&saved.settings)) {
            population.calendar.restart(world.time(), time_lapse(&saved.settings));
        }
        world.harden(&saved.settings, &settings)?;
        world.orbit(&settings)?;
        world.check_weather(&settings)?;
        world.resume_clouds(saved)?;
        world.reweather(Some(&saved.settings))?;
        world.replant(&settings, population)?;
        world.provide_cover()?;
        world.grow_whole(Some(saved))?;
        Ok(world)
    }
}

/// The ground's base, which never changes, with no data where the water has a wall.
fn first_heights(saved: &Saved) -> Raster {
    let grid = &saved.summary.grid;
    let (ground, water) = (&saved.arrays["ground"], &saved.arrays["water"]);
    let height = |(index, [column, row]): (usize, [u32; 2])| {
        let texel = (row as usize + 1) * grid.ringed_size()[0] as usize + column as usize + 1;
        if water[4 * texel] == WALL { f32::NAN } else { ground[4 * index] }
    };
    let nodata = saved.summary.nodata.as_ref().and_then(|marker| marker.parse().ok());
    Raster { nodata, ..grid.raster(cells(grid.size).enumerate().map(height).collect()) }
}
