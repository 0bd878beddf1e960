//! The state that systems share. They meet here and nowhere else.

mod geology;
mod grid;
mod inputs;
mod ledger;

use wgpu::TextureFormat::{R32Float, Rgba32Float};

pub(crate) use geology::Geology;
pub(crate) use grid::{Grid, MAX_SIDE};
pub(crate) use inputs::{Assets, Inputs, Values};
pub(crate) use ledger::{Account, Ledger, Totals};

use crate::error::Result;
use crate::gpu::{Bindings, Gpu, PingPong, Texture, mirror};

/// The ground height that stands for a wall in the water texture. No surface ever clears it.
pub(crate) const WALL: f32 = 1e9;

mirror! {
    struct GridConstants {
        size: [u32; 2],
        cell: [f32; 2],
        wraps: [u32; 2],
    }
}

/// Declares the state once. Allocation, binding, saving and loading all follow from the list.
macro_rules! fields {
    ($($name:ident: $type:ident, $format:ident, $size:ident;)*) => {
        /// `shaders/fields/` gives the meaning of each channel.
        pub(crate) struct Fields {
            pub grid: Grid,
            /// Whether the map joins itself west to east, and north to south.
            pub wraps: [bool; 2],
            pub ledger: Ledger,
            /// One texel of zeros, unless the ground was carved.
            pub geology: Texture,
            $(pub $name: $type,)*
        }

        impl Fields {
            pub fn new(gpu: &Gpu, grid: Grid) -> Self {
                Self { $($name: $type::new(gpu, stringify!($name), $size(&grid), $format),)* wraps: [false; 2], ledger: Ledger::new(gpu), geology: Texture::new(gpu, "geology", [1, 1], Rgba32Float), grid }
            }

            /// Every texture of the state, under the name that shaders and saved worlds know it by.
            pub fn state(&self) -> Vec<(&'static str, &Texture)> {
                vec![$((stringify!($name), &self.$name)),*]
            }

            /// The rows, columns and channels of each.
            pub fn shapes(grid: &Grid) -> Vec<(&'static str, [usize; 3])> {
                vec![$((stringify!($name), [$size(grid)[1] as usize, $size(grid)[0] as usize, $format.components().into()])),*]
            }
        }
    };
}

fields! {
    ground: PingPong, Rgba32Float, plain;
    water: PingPong, Rgba32Float, ringed;
    sediment: PingPong, R32Float, ringed;
    water_max: Texture, R32Float, plain;
    water_mean: Texture, R32Float, plain;
}

fn plain(grid: &Grid) -> [u32; 2] {
    grid.size
}

fn ringed(grid: &Grid) -> [u32; 2] {
    grid.ringed_size()
}

impl Fields {
    pub fn is_carved(&self) -> bool {
        self.geology.size() == self.grid.size
    }

    /// `cells` is empty for ground that was not carved.
    pub fn set_geology(&mut self, gpu: &Gpu, cells: &[Geology]) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        self.geology = Texture::new(gpu, "geology", self.grid.size, Rgba32Float);
        self.geology.write(gpu, cells)
    }

    /// Offers a shader the grid, the ledger and the current state.
    pub fn bindings(&self) -> Bindings {
        let grid = GridConstants {
            size: self.grid.size,
            cell: self.grid.cell.map(|side| side as f32),
            wraps: self.wraps.map(u32::from),
        };
        let shared = Bindings::new()
            .constants("grid", &grid)
            .buffer("ledger", &self.ledger.shards)
            .texture("geology", &self.geology);
        self.state().into_iter().fold(shared, |bindings, (name, texture)| bindings.texture(name, texture))
    }
}
