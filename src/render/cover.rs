//! The maps of what lies on the ground: fire, and ice and lava. They share one array, as a shader may have only 16
//! textures.

use wgpu::TextureFormat::Rgba16Float;

use super::map_updates::{MapUpdates, UpdateBudget};
use crate::fields::{Ice, Lava};
use crate::gpu::{Bindings, Commands, Gpu, Pyramid};
use crate::world::World;

pub(super) struct CoverMaps {
    /// The fire's emission is the first layer, and the ice and lava are the last. It is one texel if there are none.
    layers: Pyramid,
    /// Its inputs are the world's identity, as another world on the same grid reuses the maps, and whether it has fire.
    updates: MapUpdates<(u64, bool)>,
}

impl CoverMaps {
    pub fn new(gpu: &Gpu) -> Self {
        Self::sized(gpu, [1; 2], 1)
    }

    fn sized(gpu: &Gpu, size: [u32; 2], count: u32) -> Self {
        Self { layers: Pyramid::layered(gpu, "cover", size, Rgba16Float, Some(count)), updates: MapUpdates::new(gpu) }
    }

    /// Updates the maps, and adds them to `globals`.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        globals: Bindings,
        world: &World,
        budget: UpdateBudget,
    ) -> Bindings {
        let has_fire = world.settings().fire().is_some();
        let (has_ice, has_lava) = (world.fields().has::<Ice>(), world.fields().has::<Lava>());
        let kernels = [("render/emission_map", has_fire), ("render/cover_map", has_ice || has_lava)];
        let kernels: Vec<_> =
            kernels.into_iter().filter_map(|(kernel, is_needed)| is_needed.then_some(kernel)).collect();
        let (size, count) = if kernels.is_empty() { ([1; 2], 1) } else { (world.grid().size, kernels.len()) };
        if (self.layers.size(), self.layers.bases().count()) != (size, count) {
            *self = Self::sized(world.gpu(), size, count as u32);
        }
        let due = (!kernels.is_empty()).then(|| self.updates.due(world, (world.revision().world, has_fire), 0, budget));
        for rectangle in due.into_iter().flatten() {
            for (kernel, layer) in kernels.iter().zip(self.layers.bases()) {
                rectangle.run(commands, kernel, &globals.clone().texture("cover_out", layer));
            }
            self.layers.update_mips(commands, &rectangle);
        }
        let globals = globals.flag("HAS_FIRE", has_fire).flag("HAS_ICE", has_ice).flag("HAS_LAVA", has_lava);
        globals.texture("cover_maps", &self.layers)
    }
}
