//! The ground's cover as maps, with no light on it.

use wgpu::TextureFormat::Rgba8Unorm;

use super::look::Look;
use super::palette::Palette;
use super::patterns::Patterns;
use super::view::View;
use super::{Camera, Effort, Shot};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, mirror};
use crate::raster::{Samples, cell_count, cells};
use crate::scene::Quality;
use crate::surface::{MAX_TYPES, Overlay, Rules, Surface, TerrainType};
use crate::world::World;

/// Samples on a side of one submission.
const BLOCK_SIDE: u32 = if cfg!(test) { 48 } else { 1024 };
const OUTPUTS: [&str; 4] = ["colors", "first_shares", "middle_shares", "last_shares"];

mirror! {
    struct Block {
        first: [u32; 2],
        stride: [f32; 2],
    }
}

pub(crate) struct Baker {
    gpu: Gpu,
    cells: [u32; 2],
    bindings: Bindings,
    /// In the order of the weights.
    pub types: Vec<TerrainType>,
    pub surface: Surface,
}

pub(crate) struct Baked {
    /// In sRGB.
    pub colors: Vec<[u8; 3]>,
    pub weights: Vec<[u8; MAX_TYPES]>,
}

impl Baker {
    /// The surface's overlay holds how fully snow covers each cell.
    pub fn new(world: &World) -> Result<Self> {
        let (gpu, cells, look) = (&world.gpu, world.fields.grid.size, Look::new(world, f32::MAX)?);
        let view = View::new(world, &look, &Shot::whole([1; 2], Camera::of(world, &Default::default(), 1.0), 0.0));
        let rules = Rules { overlay: Some(Overlay::Expression("snow".into())), ..look.rules };
        let (mut commands, mut surface, types) =
            (Commands::new(gpu), Surface::new(gpu, cells), rules.settings.ranked());
        let land = world.ruled_land()?;
        surface.evaluate(gpu, &mut commands, &land, &rules)?;
        let patterns = Patterns::bake(gpu, &mut commands, Effort::still(Quality::High).pattern_side);
        commands.submit()?;
        let bindings = (patterns.bind(surface.bind(land)).flag("IS_DETAILED", true).flag("HAS_PLANTS", false))
            .constants("view", &view)
            .constants("palette", &Palette::new(&types, false));
        Ok(Self { gpu: gpu.clone(), cells, bindings, types, surface })
    }

    /// A sample is the same in every part that has it.
    pub fn bake(&self, samples: &Samples) -> Result<Baked> {
        let (gpu, count) = (&self.gpu, cell_count(samples.size));
        let mut baked = Baked { colors: vec![[0; 3]; count], weights: vec![[0; MAX_TYPES]; count] };
        for block in cells(samples.size.map(|side| side.div_ceil(BLOCK_SIDE))) {
            let corner = block.map(|index| index * BLOCK_SIDE);
            let size = [0, 1].map(|axis| BLOCK_SIDE.min(samples.size[axis] - corner[axis]));
            let block = Block {
                first: [0, 1].map(|axis| samples.corner[axis] + corner[axis]),
                stride: samples.stride(self.cells).map(|stride| stride as f32),
            };
            let (mut commands, outputs) =
                (Commands::new(gpu), OUTPUTS.map(|name| Texture::new(gpu, name, size, Rgba8Unorm)));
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
