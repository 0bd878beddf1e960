//! Changing the world by hand.

use super::World;
use crate::error::Result;
use crate::gpu::{Commands, mirror};

mirror! {
    /// A smooth mound, in metres. `centre` is east and south of the north-west corner.
    pub(crate) struct Dab {
        centre: [f32; 2],
        radius: f32,
        ground: f32,
        water: f32,
        _padding: f32,
    }
}

impl World {
    /// Applies one dab, and books it in the ledgers.
    pub(crate) fn dab(&mut self, dab: &Dab) -> Result<()> {
        let fields = &mut self.fields;
        let bindings = fields
            .bindings()
            .constants("dab", dab)
            .advance("ground", &mut fields.ground)
            .advance("water", &mut fields.water);
        let mut commands = Commands::new(&self.gpu);
        commands.run("world/brush", fields.grid.ringed_size(), &bindings);
        self.water.survey(&self.gpu, &mut commands, fields, self.scene.settings.erosion().is_some());
        self.revision.fields += 1;
        self.revision.sculpted += u64::from(dab.ground != 0.0);
        commands.submit()
    }
}
