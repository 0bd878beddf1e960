//! How a geological system changes the ground.

use super::State;
use crate::fields::{Ground, SurfaceWater};
use crate::gpu::Commands;

/// What a change of the ground means for the mass balance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Booking {
    /// Each cell's rise counts as added, and its fall as removed.
    ByCell,
    /// The change only moves ground about the map, or the caller has counted it.
    None,
}

impl State {
    /// Records the kernels that apply the change which is in the `Scratch` field: the ground's rise in x, and the change
    /// of its soil in y.
    pub fn raise_ground(&self, commands: &mut Commands, booking: Booking) {
        // The ground has no back buffer, so it passes through the water's, which is written anew after the steps.
        let (ground, spare) = (self.fields.texture::<Ground>(), self.fields.pair::<SurfaceWater>().back_buffer());
        let raise = self.fields.bindings().flag("IS_COUNTED", booking == Booking::ByCell);
        commands.run("system/raise_ground", self.grid().size, &raise.texture("ground_next", spare));
        let copy = self.fields.bindings().texture("ground", spare).texture("ground_next", ground);
        commands.run("system/copy_ground", self.grid().size, &copy);
    }
}
