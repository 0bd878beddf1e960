//! Changing the world by hand.

use super::World;
use crate::error::Result;
use crate::gpu::{Bindings, Commands, mirror};

mirror! {
    /// `shaders/world/dab.wgsl` explains these.
    pub(crate) struct Dab {
        centre: [f32; 2],
        trail: [f32; 2],
        radius: f32,
        core: f32,
        ground: f32,
        water: f32,
        roughness: f32,
        smoothing: f32,
        levelling: f32,
        wave: f32,
        level: [f32; 2],
        earthwork: f32,
        seed: u32,
    }
}

impl Default for Dab {
    fn default() -> Self {
        bytemuck::Zeroable::zeroed()
    }
}

impl World {
    /// Applies one dab, and books it in the ledgers.
    pub(crate) fn dab(&mut self, dab: &Dab) -> Result<()> {
        let fields = &mut self.fields;
        fields.keep(&self.gpu, "sculpted", true);
        let (mut commands, bindings) = (Commands::new(&self.gpu), fields.bindings().constants("dab", dab));
        let scratch = fields.water.scratch();
        commands.run("world/brush", fields.grid.size, &bindings.clone().texture("ground_next", scratch));
        let copy = Bindings::new().texture("texels", scratch).texture("texels_next", &fields.ground);
        commands.run("gpu/copy", fields.grid.size, &copy);
        commands.run("world/pour", fields.grid.ringed_size(), &bindings.advance("water", &mut fields.water));
        self.water.survey(&mut commands, fields, self.scene.settings.erosion().is_some());
        self.revision.fields += 1;
        self.revision.sculpted += u64::from(dab.water == 0.0 && dab.wave == 0.0 || dab.ground != 0.0);
        commands.submit()
    }
}
