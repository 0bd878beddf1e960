//! The quilt of the land around the map, on the GPU.

use std::sync::Arc;

use super::appearance::Appearance;
use crate::gpu::{Bindings, Buffer, Gpu};
use crate::scene::Surround;
use crate::terrain::Horizon;
use crate::world::World;

pub(super) struct HorizonPatches {
    uploaded: Option<Arc<Horizon>>,
    buffer: Buffer,
}

impl HorizonPatches {
    pub fn new(gpu: &Gpu) -> Self {
        Self { uploaded: None, buffer: Buffer::array(gpu, "horizon_patches", &[[0f32; 4]]) }
    }

    pub fn bind(&mut self, globals: Bindings, world: &World, appearance: &Appearance) -> Bindings {
        let shown = (appearance.surround == Surround::Horizon).then(|| world.horizon());
        if let Some(horizon) = shown.filter(|shown| self.uploaded.as_ref().is_none_or(|old| !Arc::ptr_eq(old, shown))) {
            self.buffer = Buffer::array(world.gpu(), "horizon_patches", &horizon.patches);
            self.uploaded = Some(horizon);
        }
        globals.buffer("horizon_patches", &self.buffer)
    }
}
