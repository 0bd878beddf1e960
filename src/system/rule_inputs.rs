//! The inputs of the surface rules that are not fields: the user's masks, the footprints of the terrain stack, and
//! the analysis of the terrain.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use super::{Config, Declaration, LayerData, LayerSpec, Occasion, Setup, Stage, State, System};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, lock};
use crate::surface::{SurfaceSettings, analyse_terrain};

#[derive(Clone)]
pub(super) struct RuleInputs {
    /// What the rules read as `mask1` to `mask4`.
    masks: Texture,
    /// Those that `Surroundings::footprints` names.
    footprints: Buffer,
    /// The analysis of the terrain at time 0. It is slow, so it is made when it is first needed.
    terrain_analysis: OnceLock<Texture>,
}

impl RuleInputs {
    pub fn new(gpu: &Gpu) -> Self {
        let masks = Texture::new(gpu, "masks", [1; 2], wgpu::TextureFormat::Rgba8Unorm);
        Self { masks, footprints: Buffer::array(gpu, "footprints", &[0u32; 4]), terrain_analysis: OnceLock::new() }
    }

    pub fn forget_analysis(&mut self) {
        self.terrain_analysis.take();
    }
}

impl State {
    /// Adds what the surface rules read beside the fields, to choose each cell's terrain type: the user's mask rasters,
    /// and the starting terrain's drainage area, wetness index and valley floors.
    pub fn bind_rule_inputs(&self, bindings: Bindings) -> Result<Bindings> {
        let RuleInputs { masks, footprints, terrain_analysis } = &self.rule_inputs;
        let analysis = match terrain_analysis.get() {
            Some(analysis) => analysis,
            None => {
                let analysis =
                    analyse_terrain(&self.gpu, self.grid(), &self.terrain.heights, self.terrain.height_range)?;
                terrain_analysis.get_or_init(|| analysis)
            }
        };
        Ok(bindings.texture("terrain_analysis", analysis).texture("masks", masks).buffer("footprints", footprints))
    }

    /// Records the kernel that derives the habitat map from the surface rules, and binds that map with the rule inputs.
    /// The map holds the density of trees and of grass, the moisture and the cold.
    pub fn bind_habitat(&self, commands: &mut Commands) -> Result<Bindings> {
        let inputs = self.bind_rule_inputs(self.fields.bindings())?;
        let habitat = self.config.environment.rules.habitat(commands, &inputs, self.grid().size)?;
        Ok(inputs.texture("habitat", &habitat))
    }
}

/// The system that loads the masks of `[surface]`, and offers the footprints as layers. It loads the masks even while
/// that table is disabled, so that a saved world holds their files.
#[derive(Default)]
pub(crate) struct SurfaceMasks;

impl System for SurfaceMasks {
    fn stage(&self) -> Stage {
        Stage::Input
    }

    fn declare(&self, config: &Config) -> Declaration {
        let has_raster = surface_table(config).masks().iter().any(|mask| mask.varies());
        Declaration { private_bytes_per_cell: if has_raster { 4 } else { 0 }, ..Declaration::PASSIVE }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let footprints = |config: &Config| config.environment.rules.surroundings.footprints.clone();
        let names = footprints(&state.config);
        if setup.occasion != Occasion::Change || setup.previous.is_none_or(|previous| footprints(previous) != names) {
            state.rule_inputs.footprints = state.starting_ground.footprints.upload(&state.gpu, &names)?;
        }
        let surface = surface_table(&state.config);
        if setup.occasion != Occasion::Change {
            surface.check(&mut setup.inputs);
        } else if setup.previous.is_some_and(|previous| surface_table(previous).masks() == surface.masks()) {
            return Ok(());
        }
        state.rule_inputs.masks = surface.load_masks(&state.gpu, state.grid(), &mut setup.inputs)?;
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
