//! Bakes the ground's unlit albedo and terrain-type weights into maps, for export.

use wgpu::TextureFormat::Rgba8Unorm;

use super::appearance::Appearance;
use super::palette;
use super::patterns::Patterns;
use super::view::View;
use super::{QualitySettings, Shot, ViewCamera};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, shader_struct};
use crate::raster::{Samples, cell_count, cells};
use crate::scene::Quality;
use crate::surface::{MAX_TYPES, Overlay, Rules, Surface, TerrainType};
use crate::world::World;

/// The number of samples on a side of the block that one submission bakes. Tests use a small one, so that they cross
/// seams.
const BLOCK_SIDE: u32 = if cfg!(test) { 48 } else { 1024 };
/// The kernel's output textures: the albedo, and then the 12 terrain types' weights, four to a texture.
const OUTPUTS: [&str; 4] = ["colors", "first_weights_out", "middle_weights_out", "last_weights_out"];

shader_struct!("render/bake", BakeBlock);

/// Evaluates a world's surface rules once, and then bakes any set of samples from them.
pub(crate) struct Baker {
    gpu: Gpu,
    pub(super) bindings: Bindings,
    pub(super) rules: Rules,
    /// The terrain types, in the order of their weights.
    pub types: Vec<TerrainType>,
    pub surface: Surface,
}

/// The albedo and the terrain-type weights at each sample, row by row.
pub(crate) struct Baked {
    /// The albedo, in sRGB.
    pub colors: Vec<[u8; 3]>,
    pub weights: Vec<[u8; MAX_TYPES]>,
}

impl Baker {
    /// Evaluates the world's surface rules. The surface's overlay then holds each cell's snow cover, from 0 to 1.
    pub fn new(world: &World) -> Result<Self> {
        let gpu = world.gpu();
        let cells = world.grid().size;
        let appearance = Appearance::new(world, None)?;
        // The materials read only the wind and the strata from the view, so any camera will do.
        let view =
            View::new(world, &appearance, &Shot::whole([1; 2], ViewCamera::of(world, &Default::default(), 1.0), 0.0));
        let rules = Rules { overlay: Some(Overlay::Expression("snow".into())), ..appearance.rules };
        let mut commands = Commands::new(gpu);
        let mut surface = Surface::new(gpu, cells);
        let types = rules.settings.ranked();
        let land = world.bind_rule_inputs(world.fields().bindings())?;
        surface.evaluate(gpu, &mut commands, &land, &rules)?;
        let patterns = Patterns::bake(gpu, &mut commands, QualitySettings::still(Quality::High).pattern_side);
        commands.submit()?;
        let bindings = (patterns.bind(surface.bind(land)).flag("IS_DETAILED", true).flag("HAS_PLANTS", false))
            .flag("SMOOTHS_WEIGHTS", true)
            // The exported heights are those of the bed, so the ice is left out.
            .flag("HAS_LAVA", world.fields().has::<crate::fields::Lava>())
            .constants("view", &view);
        let bindings = palette::bind(bindings, world, &rules.settings, false);
        Ok(Self { gpu: gpu.clone(), bindings, rules, types, surface })
    }

    /// Bakes a grid of samples. A sample's value does not depend on which export tile asks for it.
    pub fn bake(&self, samples: &Samples) -> Result<Baked> {
        let gpu = &self.gpu;
        let count = cell_count(samples.size);
        let mut baked = Baked { colors: vec![[0; 3]; count], weights: vec![[0; MAX_TYPES]; count] };
        for block in cells(samples.size.map(|side| side.div_ceil(BLOCK_SIDE))) {
            let corner = block.map(|index| index * BLOCK_SIDE);
            let size = [0, 1].map(|axis| BLOCK_SIDE.min(samples.size[axis] - corner[axis]));
            let block = BakeBlock {
                first: [0, 1].map(|axis| samples.corner[axis] + corner[axis]),
                stride: samples.stride.map(|stride| stride as f32),
            };
            let mut commands = Commands::new(gpu);
            let outputs = OUTPUTS.map(|name| Texture::new(gpu, name, size, Rgba8Unorm));
            let bindings = self.bindings.clone().buffer("block", &Buffer::structs(gpu, "block", &[block]));
            let bindings = OUTPUTS.iter().zip(&outputs).fold(bindings, |all, (name, each)| all.texture(name, each));
            commands.run("render/bake", size, &bindings);
            commands.submit()?;
            for (output, texture) in outputs.iter().enumerate() {
                for ([x, y], texel) in cells(size).zip(texture.read::<[u8; 4]>(gpu)?) {
                    let index = (corner[1] + y) as usize * samples.size[0] as usize + (corner[0] + x) as usize;
                    match output {
                        0 => baked.colors[index].copy_from_slice(&texel[..3]),
                        _ => baked.weights[index][4 * output - 4..][..4].copy_from_slice(&texel),
                    }
                }
            }
        }
        Ok(baked)
    }
}
