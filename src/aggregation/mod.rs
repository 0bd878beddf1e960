//! The system for `[dla]`: one cluster on the map that grows by diffusion-limited aggregation, such as frost.
//! The model is in `dla`, which terrain, corals and lightning use too. The cluster does not grow with simulated time.

use std::path::Path;

use crate::dla::{Cluster, DlaSettings, Growth};
use crate::error::{Result, bail};
use crate::gpu::{Gpu, Pending};
use crate::system::{
    ArchiveReader, ArchiveWriter, Config, Declaration, LayerData, LayerSpec, Occasion, PendingState, SavedState, Setup,
    Stage, State, System,
};

/// The rounds of random walks in one call of `grow`, which is about a frame's work.
const ROUNDS_PER_CALL: u32 = 24;
/// The key that this system's warnings start with.
const WARNING_KEY: &str = "dla.particles";

#[derive(Default)]
pub(crate) struct Aggregation {
    /// The cluster on the GPU; `None` with no `[dla]`.
    pub growth: Option<Growth>,
}

/// The part of a `Cluster` that a saved world's manifest holds.
#[derive(serde::Serialize, serde::Deserialize)]
struct ClusterHeader {
    size: [u32; 3],
    seeds: usize,
    count: usize,
}

impl System for Aggregation {
    fn stage(&self) -> Stage {
        Stage::Derived
    }

    fn declare(&self, _: &Config) -> Declaration {
        Declaration::PASSIVE
    }

    /// A new or resumed world gets its whole cluster. A live change only restarts it, so that a window can show it
    /// grow.
    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let is_live = setup.occasion == Occasion::Change;
        if is_live && state.config.active::<DlaSettings>() == setup.previously_active() {
            return Ok(());
        }
        let saved = setup.saved::<Cluster>().zip(setup.previous);
        let mut recipe_of = |config: &Config| {
            let seed = config.environment.site.seed;
            config.active::<DlaSettings>().map(|dla| dla.recipe(state.grid(), seed, &mut setup.inputs)).transpose()
        };
        if let Some((cluster, previous)) = saved {
            let recipe = recipe_of(previous)?.filter(|recipe| recipe.suits(cluster));
            self.growth = recipe.map(|recipe| Growth::of(&state.gpu, recipe, cluster));
        }
        let recipe = recipe_of(&state.config)?;
        if recipe.as_ref() != self.growth.as_ref().map(|growth| &growth.recipe) {
            self.growth = recipe.map(|recipe| Growth::start(&state.gpu, recipe)).transpose()?;
            setup.inputs.warnings.retain(|warning| !warning.starts_with(WARNING_KEY));
        }
        while !is_live && self.grow(&state.gpu, setup.inputs.warnings)? < 1.0 {}
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let Some((growth, dla)) = self.growth.as_ref().zip(state.config.active::<DlaSettings>()) else {
            return Vec::new();
        };
        let floor = dla.floor(state.grid());
        vec![LayerSpec::new("dla", move |state| {
            Ok(LayerData::ready(floor.raster(growth.cluster(&state.gpu)?.plan_view())))
        })]
    }

    fn save(&self, state: &State) -> Option<PendingState> {
        self.finished_cluster(&state.gpu).map(Pending::boxed)
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        let Some(ClusterHeader { size, seeds, count }) = archive.value("cluster")? else { return Ok(None) };
        if count > Cluster::MAX_CELLS {
            bail!("manifest.json is damaged: its cluster is impossible");
        }
        let cluster = Cluster { size: size.into(), seeds, linear_indices: archive.array("dla", &[count])? };
        if !cluster.is_valid() {
            bail!("dla.npy is damaged: it holds a cell that is impossible");
        }
        Ok(Some(Box::new(cluster)))
    }

    fn output_files(&self, state: &State) -> Vec<&'static str> {
        let files = |dla: &DlaSettings| ["dla.png", "dla.csv"].into_iter().chain(dla.mesh.then_some("dla.glb"));
        state.config.active::<DlaSettings>().into_iter().flat_map(files).collect()
    }

    fn write_outputs(&self, state: &State, folder: &Path) -> Result<()> {
        let cluster = self.finished_cluster(&state.gpu).map(|cluster| cluster.wait(&state.gpu)).transpose()?;
        match cluster.zip(state.config.active::<DlaSettings>()) {
            Some((cluster, dla)) => cluster.write(folder, dla, dla.floor(state.grid()).cell[0]),
            None => Ok(()),
        }
    }
}

impl Aggregation {
    /// Runs a frame's worth of random walks, and returns the fraction of the cluster that has grown.
    /// When the cluster ends short of its particles or touches the lattice's edge, it adds a warning.
    pub fn grow(&mut self, gpu: &Gpu, warnings: &mut Vec<String>) -> Result<f32> {
        let Some(growth) = self.growth.as_mut().filter(|growth| !growth.is_done()) else { return Ok(1.0) };
        growth.advance(gpu, ROUNDS_PER_CALL)?;
        let recipe = &growth.recipe;
        let missing = recipe.limit() - growth.count;
        if !growth.is_done() {
            return Ok(growth.fraction());
        }
        if missing > 0 {
            let count = recipe.particles - missing;
            warnings.push(format!(
                "{WARNING_KEY}: it stopped at {count}, as no walker could reach it; give more `dla.cells`, or less drift"
            ));
        } else if let Some(order) = growth.cluster(gpu)?.first_at_edge().filter(|_| recipe.has_one_seed()) {
            warnings.push(format!(
                "{WARNING_KEY}: it reached the edge at {order}, which bends its later branches; give more `dla.cells`"
            ));
        }
        Ok(1.0)
    }

    /// The cluster, once it has stopped growing. An unfinished one is not saved, and grows again on resuming.
    fn finished_cluster(&self, gpu: &Gpu) -> Option<Pending<Cluster>> {
        self.growth.as_ref().filter(|growth| growth.is_done()).map(|growth| growth.download_cluster(gpu))
    }
}

impl SavedState for Cluster {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        let count = self.linear_indices.len();
        archive.value("cluster", ClusterHeader { size: self.size.into(), seeds: self.seeds, count })?;
        archive.array("dla", &[count], &self.linear_indices)
    }
}
