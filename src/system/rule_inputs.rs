//! The inputs of the surface rules that are not fields: the user's masks, the footprints of the terrain stack, and
//! the analysis of the terrain. The artwork of `[surface]` is held with them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use super::{Config, Declaration, LayerData, LayerSpec, Occasion, Setup, Stage, State, System};
use crate::error::Result;
use crate::fields::Footprint;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, lock};
use crate::raster::Raster;
use crate::surface::{Artwork, SurfaceSettings, analyse_terrain};
use crate::terrain::Terrain;

#[derive(Clone)]
pub(crate) struct RuleInputs {
    /// What the rules read as `mask1` to `mask4`.
    masks: Texture,
    /// Each of `surface.masks`.
    named_masks: Vec<Footprint>,
    /// The footprints and the named masks that `Surroundings::footprints` names.
    footprints: Buffer,
    artwork: Arc<Artwork>,
    /// The analysis of the terrain at time 0. It is slow, so it is made when it is first needed.
    terrain_analysis: OnceLock<Texture>,
    /// What a tile of a build reads of distant ground, as `shaders/surface/distant_ground.wgsl` has it.
    overview_heights: Buffer,
}

impl RuleInputs {
    pub fn new(gpu: &Gpu) -> Self {
        let masks = Texture::new(gpu, "masks", [1; 2], wgpu::TextureFormat::Rgba8Unorm);
        Self {
            masks,
            named_masks: Vec::new(),
            artwork: Arc::new(Artwork::empty(gpu)),
            footprints: Buffer::array(gpu, "footprints", &[0u32; 4]),
            terrain_analysis: OnceLock::new(),
            overview_heights: Buffer::array(gpu, "overview_heights", &[0f32; 4]),
        }
    }

    /// Those that every tile of a build shares, from the overview's `terrain` and its present `heights`.
    pub fn for_tiles(gpu: &Gpu, terrain: &Terrain, heights: &Raster) -> Result<Self> {
        let analysis = analyse_terrain(gpu, &terrain.grid, &terrain.heights, terrain.height_range)?;
        let values = [&heights.size.map(|side| side as f32)[..], &heights.values].concat();
        let overview_heights = Buffer::array(gpu, "overview_heights", &values);
        Ok(Self { terrain_analysis: analysis.into(), overview_heights, ..Self::new(gpu) })
    }

    pub fn forget_analysis(&mut self) {
        self.terrain_analysis.take();
    }
}

impl State {
    pub fn artwork(&self) -> &Artwork {
        &self.rule_inputs.artwork
    }

    /// Adds what the surface rules read beside the fields, to choose each cell's terrain type: the user's mask rasters,
    /// and the starting terrain's drainage area, wetness index and valley floors.
    pub fn bind_rule_inputs(&self, bindings: Bindings) -> Result<Bindings> {
        let RuleInputs { masks, footprints, terrain_analysis, overview_heights, .. } = &self.rule_inputs;
        let analysis = match terrain_analysis.get() {
            Some(analysis) => analysis,
            None => {
                let analysis =
                    analyse_terrain(&self.gpu, self.grid(), &self.terrain.heights, self.terrain.height_range)?;
                terrain_analysis.get_or_init(|| analysis)
            }
        };
        let bindings = bindings.texture("terrain_analysis", analysis).buffer("overview_heights", overview_heights);
        Ok(bindings.texture("masks", masks).buffer("footprints", footprints))
    }

    /// Records the kernel that derives the habitat map from the surface rules, and binds that map with the rule inputs.
    /// The map holds the density of trees and of grass, the moisture and the cold.
    pub fn bind_habitat(&self, commands: &mut Commands) -> Result<Bindings> {
        let inputs = self.bind_rule_inputs(self.fields.bindings())?;
        let habitat = self.config.environment.rules.habitat(commands, &inputs, self.grid().size)?;
        Ok(inputs.texture("habitat", &habitat))
    }
}

/// The system that loads the masks and the artwork of `[surface]`, and offers the footprints as layers. It loads them
/// even while that table is disabled, so that a saved world holds their files.
#[derive(Default)]
pub(crate) struct SurfaceMasks;

impl System for SurfaceMasks {
    fn stage(&self) -> Stage {
        Stage::Input
    }

    fn declare(&self, config: &Config) -> Declaration {
        let has_raster = surface_table(config).numbered_masks().iter().any(|mask| mask.varies());
        Declaration { private_bytes_per_cell: if has_raster { 4 } else { 0 }, ..Declaration::PASSIVE }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let surface = surface_table(&state.config);
        let previous = setup.previous.filter(|_| setup.occasion == Occasion::Change);
        let old = previous.map(surface_table);
        if old.is_none() {
            surface.check(&mut setup.inputs);
        }
        let mut loaded = state.rule_inputs.clone();
        if old.as_ref().is_none_or(|old| old.numbered_masks() != surface.numbered_masks()) {
            loaded.masks = surface.load_masks(&state.gpu, state.grid(), &mut setup.inputs)?;
        }
        let has_new_masks = old.is_none_or(|old| old.masks != surface.masks);
        if has_new_masks {
            loaded.named_masks = surface.load_named_masks(state.grid(), &mut setup.inputs)?;
        }
        let names = &state.config.environment.rules.surroundings.footprints;
        if has_new_masks
            || previous.is_some_and(|previous| previous.environment.rules.surroundings.footprints != *names)
        {
            let mut all = state.starting_ground.footprints.clone();
            surface
                .masks
                .iter()
                .zip(&loaded.named_masks)
                .for_each(|(mask, values)| all.insert(&mask.name, values.clone()));
            loaded.footprints = all.upload(&state.gpu, names)?;
        }
        if let Some(artwork) = loaded.artwork.updated(&state.gpu, &surface, &state.grid().whole(), &mut setup.inputs)? {
            loaded.artwork = Arc::new(artwork);
            // Maps that are derived for the picture hold its colours.
            state.revision.fields += 1;
        }
        state.rule_inputs = loaded;
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layer = |(name, _): (&str, _)| {
            let name = name.to_owned();
            LayerSpec::new(interned(format!("mask_{name}")), move |state| {
                let values = state.starting_ground.footprints.values(&name, state.grid().size);
                Ok(LayerData::on_map(state, [], move |[]| values))
            })
        };
        state.starting_ground.footprints.iter().map(layer).collect()
    }
}

/// A name that lives as long as the program, as `World::layer_names` promises. Each distinct one is allocated once.
fn interned(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = lock(&NAMES);
    let kept = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(kept);
    kept
}

fn surface_table(config: &Config) -> SurfaceSettings {
    config.table().cloned().unwrap_or_default()
}
