//! What `shaders/render/cluster.wgsl` needs to draw the world's cluster.

use glam::DVec2;

use crate::gpu::{Bindings, Buffer, mirror};
use crate::world::World;

mirror! {
    struct Beads {
        color: [f32; 3],
        side: f32,
        tip_color: [f32; 3],
        shown: u32,
        size: [u32; 3],
        count: u32,
        corner: [f32; 2],
        _padding: [f32; 2],
    }
}

/// With the count of its beads, at a `share` of its growth.
pub(super) fn bind(scene: &Bindings, world: &World, share: f32) -> Option<(Bindings, u32)> {
    let (growth, dla, map) = (world.growth.as_ref()?, world.settings().dla()?, &world.fields.grid);
    let (recipe, floor) = (&growth.recipe, dla.floor(map));
    let hidden = (1.0 - f64::from(share) * dla.shown) * f64::from(recipe.particles - 1);
    let beads = Beads {
        color: dla.color.linear(),
        side: floor.cell[0] as f32,
        tip_color: dla.tip_color.linear(),
        shown: (recipe.limit() - hidden as u32).min(growth.count),
        size: recipe.size.into(),
        count: recipe.limit(),
        corner: DVec2::from(map.to_metres(floor.place.corner)).as_vec2().into(),
        _padding: [0.0; 2],
    };
    let bindings = scene.clone().buffer("beads", &Buffer::structs(&world.gpu, "beads", &[beads]));
    Some((bindings.buffer("arrivals", &growth.arrivals), beads.shown))
}
