//! The pass of all that is opaque but the ground. Each thing is lit as it is drawn, unless the ground hides it.

use super::appearance::Appearance;
use super::debris::VisibleDebris;
use super::frame::{Frame, OBJECT_PASS};
use super::patches::{GroundMesh, QUADS};
use super::quads::Quads;
use super::structures::PlacedStructures;
use super::vegetation::VisiblePlants;
use crate::gpu::{Bindings, Commands, Geometry};

pub(super) struct Objects<'a> {
    pub plants: Option<VisiblePlants<'a>>,
    pub debris: Option<VisibleDebris>,
    pub structures: Option<PlacedStructures>,
    /// The cut sides of the block of land hang from its border.
    pub mesh: &'a GroundMesh,
    /// The bindings of the DLA cluster, and its number of particles.
    pub cluster: Option<(Bindings, u32)>,
}

impl Objects<'_> {
    /// Draws them, and last the sky or the sea wherever nothing else is.
    pub fn draw(
        &self,
        commands: &mut Commands,
        frame: &Frame,
        globals: &Bindings,
        appearance: &Appearance,
        quads: &Quads,
    ) {
        let mut draws = Vec::new();
        draws.extend(self.cluster.iter().map(|(bindings, count)| ("render/cluster", bindings, quads.at_least(*count))));
        if self.mesh.border_count > 0 {
            // Each patch on the border has four sides of `QUADS` quads, with six vertices to a quad.
            draws.push((
                "render/block_sides",
                &self.mesh.border,
                Geometry::Vertices(4 * QUADS * 6, self.mesh.border_count),
            ));
        }
        let structures = self.structures.as_ref().map(|placed| (placed.bind(globals), &placed.geometry));
        draws.extend(
            structures.iter().map(|(bindings, geometry)| ("render/structures/draw", bindings, (*geometry).clone())),
        );
        draws.extend(self.debris.iter().flat_map(VisibleDebris::draws));
        draws.extend(self.plants.iter().flat_map(VisiblePlants::draws));
        let backdrop = globals.clone().flag("HAS_STARS", appearance.daylight.night > 0.0);
        let shader = if appearance.is_submerged { "render/underwater/surface" } else { "render/backdrop" };
        draws.push((shader, &backdrop, Geometry::FULLSCREEN));
        commands.draw(OBJECT_PASS, &[&frame.radiance], Some(&frame.depth), &draws);
    }
}
