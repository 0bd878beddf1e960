//! The colours and materials of the terrain types, in the order of their weights.

use glam::Vec3;

use crate::gpu::{Bindings, shader_struct};
use crate::surface::{Material, SurfaceSettings};
use crate::world::World;

shader_struct!("render/terrain_types", Palette);

/// Binds the palette of `surface`, and the world's artwork. Without plants, every grass density is zero.
pub(super) fn bind(bindings: Bindings, world: &World, surface: &SurfaceSettings, has_plants: bool) -> Bindings {
    use Material::{Grass, Rock, Sand, Scree, Snow, Soil};
    let artwork = world.artwork();
    let drape = surface.drape.clone().unwrap_or_default();
    let mut palette = Palette {
        drape_corner: artwork.drape.corner.into(),
        drape_extent: artwork.drape.extent.into(),
        drape_brightness: drape.brightness as f32,
        ..Default::default()
    };
    for (rank, (kind, [color, tint])) in surface.ranked().iter().zip(type_colors(world, surface)).enumerate() {
        let is = |material| f32::from(kind.material == material);
        palette.colors.as_flattened_mut()[rank] = color.extend(kind.trees as f32).into();
        palette.tints.as_flattened_mut()[rank] = tint.extend(kind.grass as f32 * f32::from(has_plants)).into();
        palette.earth_materials.as_flattened_mut()[rank] = [Rock, Scree, Soil, Grass].map(is);
        palette.drift_materials.as_flattened_mut()[rank] = [is(Sand), is(Snow), 0.0, 0.0];
        palette.drape_opacities.as_flattened_mut()[rank] = (drape.opacity * kind.draped) as f32;
    }
    artwork.bind(bindings, world.settings().surface().is_some()).constants("palette", &palette)
}

/// The two linear colours of each type, from the highest priority down. A texture or a ramp gives its mean for both.
pub(super) fn type_colors(world: &World, surface: &SurfaceSettings) -> Vec<[Vec3; 2]> {
    let means = world.artwork().mean_colors.map(|mean| mean.filter(|_| world.settings().surface().is_some()));
    let colors = surface.ranked().into_iter().map(|kind| [kind.color, kind.tint.unwrap_or(kind.color)]);
    colors.zip(means).map(|(own, mean)| own.map(|color| mean.unwrap_or(color.linear().into()))).collect()
}
