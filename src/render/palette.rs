//! The looks of the terrain types, in the order of their weights.

use crate::gpu::mirror;
use crate::surface::{MAX_TYPES, Material, TerrainType};

mirror! {
    /// `shaders/render/cover.wgsl` gives the channels.
    pub(super) struct Palette {
        colors: [[f32; 4]; MAX_TYPES],
        tints: [[f32; 4]; MAX_TYPES],
        earths: [[f32; 4]; MAX_TYPES],
        drifts: [[f32; 4]; MAX_TYPES],
    }
}

impl Palette {
    pub fn new(ranked: &[TerrainType], has_plants: bool) -> Self {
        use Material::{Grass, Rock, Sand, Scree, Snow, Soil};
        let mut palette: Self = bytemuck::Zeroable::zeroed();
        for (rank, kind) in ranked.iter().enumerate() {
            let with = |[red, green, blue]: [f32; 3], plants| [red, green, blue, plants as f32 * f32::from(has_plants)];
            let is = |material| f32::from(kind.material == material);
            palette.colors[rank] = with(kind.color.linear(), 0.0);
            palette.tints[rank] = with(kind.tint.unwrap_or(kind.color).linear(), kind.grass);
            palette.earths[rank] = [Rock, Scree, Soil, Grass].map(is);
            palette.drifts[rank] = [is(Sand), is(Snow), 0.0, 0.0];
        }
        palette
    }
}
