//! The looks of the terrain types, in the order of their weights.

use crate::gpu::mirror;
use crate::surface::{MAX_TYPES, SurfaceSettings};

mirror! {
    pub(super) struct Palette {
        /// Linear colour, then rockiness.
        colors: [[f32; 4]; MAX_TYPES],
        tints: [[f32; 4]; MAX_TYPES],
        grass: [f32; MAX_TYPES],
        trees: [f32; MAX_TYPES],
    }
}

impl Palette {
    pub fn new(surface: &SurfaceSettings, has_plants: bool) -> Self {
        let mut palette: Self = bytemuck::Zeroable::zeroed();
        for (rank, kind) in surface.ranked().into_iter().enumerate() {
            let with_rockiness = |[red, green, blue]: [f32; 3]| [red, green, blue, kind.rockiness as f32];
            palette.colors[rank] = with_rockiness(kind.color.linear());
            palette.tints[rank] = with_rockiness(kind.tint.unwrap_or(kind.color).linear());
            if has_plants {
                (palette.grass[rank], palette.trees[rank]) = (kind.grass as f32, kind.trees as f32);
            }
        }
        palette
    }
}
