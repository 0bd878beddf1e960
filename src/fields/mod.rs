//! The state that systems share. They meet here and nowhere else.

mod assets;
mod calendar;
mod geology;
mod grid;
mod inputs;
mod ledger;

use wgpu::TextureFormat::{R32Float, Rg32Float, Rgba32Float};

pub(crate) use assets::Assets;
pub(crate) use calendar::Calendar;
pub(crate) use geology::Geology;
pub(crate) use grid::{Grid, MAX_SIDE};
pub(crate) use inputs::{Inputs, Values};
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

mirror! {
    /// `shaders/fields/rain.wgsl` explains these.
    pub(crate) struct Rainfall {
        windward: [f32; 2],
        steady: f32,
        from_clouds: f32,
        width: f32,
        _padding: [f32; 3],
    }
}

impl Rainfall {
    pub const NONE: Self = Self { windward: [0.0; 2], steady: 0.0, from_clouds: 0.0, width: 1.0, _padding: [0.0; 3] };
}

/// Declares the state once. Allocation, binding, saving and loading all follow from the list.
/// What is `optional` is one texel of zeros until it is kept.
macro_rules! fields {
    ($($name:ident: $type:ident, $format:ident, $size:ident $(, $optional:ident)?;)*) => {
        /// `shaders/fields/` gives the meaning of each channel.
        pub(crate) struct Fields {
            pub grid: Grid,
            /// Whether the map joins itself west to east, and north to south.
            pub wraps: [bool; 2],
            pub ledger: Ledger,
            /// One texel of zeros, unless the ground was carved.
            pub geology: Texture,
            /// One texel of zeros.
            pub nothing: Texture,
            /// The other half of every two-channel field, and erosion's scratch. One texel until it is provided.
            pub spare: Texture,
            $(pub $name: $type,)*
        }

        impl Fields {
            pub fn new(gpu: &Gpu, grid: Grid) -> Self {
                let size = |optional: &str, size| if optional.is_empty() { size } else { [1; 2] };
                Self {
                    $($name: $type::new(gpu, stringify!($name), size(stringify!($($optional)?), $size(&grid)), $format),)*
                    wraps: [false; 2],
                    ledger: Ledger::new(gpu),
                    geology: Texture::new(gpu, "geology", [1; 2], Rgba32Float),
                    nothing: Texture::new(gpu, "nothing", [1; 2], R32Float),
                    spare: Texture::new(gpu, "spare", [1; 2], Rg32Float),
                    grid,
                }
            }

            /// Makes or drops an optional texture, and returns whether that changed anything.
            pub fn keep(&mut self, gpu: &Gpu, name: &str, is_kept: bool) -> bool {
                let changes = self.keeps(name) != is_kept;
                $(if changes && name == stringify!($name) {
                    self.$name = $type::new(gpu, name, if is_kept { $size(&self.grid) } else { [1; 2] }, $format);
                })*
                if changes && !is_kept {
                    self.spare = Texture::new(gpu, "spare", [1; 2], Rg32Float);
                }
                changes
            }

            /// Every texture, under the name that shaders and saved worlds know it by.
            fn textures(&self) -> Vec<(&'static str, &Texture)> {
                vec![$((stringify!($name), &self.$name)),*]
            }

            /// The rows, columns and channels of each, if it is not optional or is among the `kept`.
            pub fn shapes(grid: &Grid, kept: &[String]) -> Vec<(&'static str, [usize; 3])> {
                let all = [$((stringify!($name), stringify!($($optional)?), [$size(grid)[1] as usize, $size(grid)[0] as usize, $format.components().into()])),*];
                let is_there = |name: &str, optional: &str| optional.is_empty() || kept.iter().any(|kept| kept == name);
                all.into_iter().filter(|(name, optional, _)| is_there(name, optional)).map(|(name, _, shape)| (name, shape)).collect()
            }
        }
    };
}

fields! {
    ground: Texture, Rgba32Float, plain;
    water: PingPong, Rgba32Float, ringed;
    sediment: PingPong, R32Float, ringed;
    water_max: Texture, R32Float, plain;
    water_mean: Texture, R32Float, plain;
    snowpack: PingPong, R32Float, plain, optional;
    soil_water: Texture, Rg32Float, plain, optional;
    blaze: Texture, Rg32Float, plain, optional;
    plant_cover: Texture, Rgba32Float, plain, optional;
    sculpted: Texture, R32Float, plain, optional;
}

fn plain(grid: &Grid) -> [u32; 2] {
    grid.size
}

fn ringed(grid: &Grid) -> [u32; 2] {
    grid.ringed_size()
}

impl Fields {
    /// The textures that are kept.
    pub fn state(&self) -> impl Iterator<Item = (&'static str, &Texture)> {
        self.textures().into_iter().filter(|(_, texture)| texture.size() != [1; 2])
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.state().any(|(kept, _)| kept == name)
    }

    pub fn provide_spare(&mut self, gpu: &Gpu) {
        if self.spare.size() != self.grid.size {
            self.spare = Texture::new(gpu, "spare", self.grid.size, Rg32Float);
        }
    }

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
        self.textures().into_iter().fold(shared, |bindings, (name, texture)| bindings.texture(name, texture))
    }
}
