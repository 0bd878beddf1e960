//! Saving a world, and resuming it exactly.

use std::path::Path;

use super::{World, water_settings};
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
        let textures = self
            .fields
            .state()
            .map(|(_, texture)| texture)
            .chain(self.clouds.iter().flat_map(Clouds::arrays))
            .chain([&self.fields.geology]);
        let textures = textures.map(|texture| texture.read(&self.gpu));
        let population = self.ecosystem.as_ref().map(|ecosystem| ecosystem.population(&self.gpu)).transpose()?;
        let (record, cluster) = (&self.water.gauges.record, self.whole_cluster()?);
        archive::write(path.as_ref(), &self.scene, summary, record, population.as_ref(), cluster.as_ref(), textures)
    }

    pub(super) fn resume(gpu: &Gpu, scene: &Scene, saved: &Saved) -> Result<Self> {
        let summary = &saved.summary;
        summary.grid.check(gpu).map_err(|cause| Error::in_file(&scene.name, cause))?;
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
        let mut inputs =
            Inputs { assets: &mut scene.assets, warnings: &mut warnings, georeferenced: terrain.georeferenced };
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
