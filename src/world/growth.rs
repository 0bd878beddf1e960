//! The world's own cluster: when it grows, and what is written of it.

use std::path::Path;

use super::World;
use crate::dla::{Cluster, DlaSettings, Growth, Recipe};
use crate::error::{Result, bail};
use crate::fields::Inputs;
use crate::raster::Raster;
use crate::scene::Settings;
use crate::scene::archive::Saved;

/// In a frame of the window.
const ROUNDS: u32 = 24;
const SUBJECT: &str = "dla.particles";

impl World {
    /// Starts the cluster again if these settings give another, and does not wait for it.
    pub(super) fn regrow(&mut self, settings: &Settings) -> Result<()> {
        let recipe = settings.dla().map(|dla| self.recipe(dla, settings.seed)).transpose()?;
        if recipe.as_ref() != self.growth.as_ref().map(|growth| &growth.recipe) {
            self.growth = recipe.map(|recipe| Growth::start(&self.gpu, recipe)).transpose()?;
            self.warnings.retain(|warning| !warning.starts_with(SUBJECT));
        }
        Ok(())
    }

    /// Gives a new world its whole cluster: the saved one, unless its settings have changed since.
    pub(super) fn grow_whole(&mut self, saved: Option<&Saved>) -> Result<()> {
        let settings = self.settings().clone();
        if let Some((saved, cluster)) = saved.and_then(|saved| Some((&saved.settings, saved.cluster.as_ref()?)))
            && let Some(dla) = saved.dla()
        {
            let recipe = self.recipe(dla, saved.seed)?;
            self.growth = recipe.suits(cluster).then(|| Growth::of(&self.gpu, recipe, cluster));
        }
        self.regrow(&settings)?;
        while self.grow()? < 1.0 {}
        Ok(())
    }

    /// Lets the walkers go on a little, and returns the share of the cluster that there is.
    pub(crate) fn grow(&mut self) -> Result<f32> {
        let Some(growth) = self.growth.as_mut().filter(|growth| !growth.is_done()) else { return Ok(1.0) };
        growth.advance(&self.gpu, ROUNDS)?;
        let (recipe, missing) = (&growth.recipe, growth.recipe.limit() - growth.count);
        if !growth.is_done() {
            return Ok(1.0 - missing as f32 / recipe.particles as f32);
        }
        if missing > 0 {
            let count = recipe.particles - missing;
            self.warnings.push(format!(
                "{SUBJECT}: it stopped at {count}, as no walker could reach it; give more `dla.cells`, or less drift"
            ));
        } else if let Some(order) = growth.cluster(&self.gpu)?.first_at_edge().filter(|_| recipe.has_one_seed()) {
            self.warnings.push(format!(
                "{SUBJECT}: it reached the edge at {order}, which bends its later branches; give more `dla.cells`"
            ));
        }
        Ok(1.0)
    }

    /// Nothing while it is still growing: it grows again when the world is opened.
    pub(super) fn whole_cluster(&self) -> Result<Option<Cluster>> {
        self.growth.as_ref().filter(|growth| growth.is_done()).map(|growth| growth.cluster(&self.gpu)).transpose()
    }

    pub(super) fn cluster_plan(&self) -> Result<Raster> {
        let Some((growth, dla)) = self.growth.as_ref().zip(self.settings().dla()) else {
            bail!("this world has no `[dla]`, so it has no Dla layer")
        };
        Ok(dla.floor(&self.fields.grid).raster(growth.cluster(&self.gpu)?.plan()))
    }

    pub(super) fn write_cluster(&self, folder: &Path) -> Result<()> {
        let Some((cluster, dla)) = self.whole_cluster()?.zip(self.settings().dla()) else { return Ok(()) };
        cluster.write(folder, dla, dla.floor(&self.fields.grid).cell[0])
    }

    fn recipe(&mut self, dla: &DlaSettings, seed: u32) -> Result<Recipe> {
        let inputs = &mut Inputs::new(&mut self.scene.assets, &mut self.warnings, self.terrain.georeferenced);
        dla.recipe(&self.fields.grid, seed, inputs)
    }
}
