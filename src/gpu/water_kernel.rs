//! The names of the water step's variants.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A variant of the kernel that steps the water. Both solve the same equations with the same arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaterKernel {
    /// Whichever is faster on the adapter. They are timed once, and the winner is kept in the user's cache folder.
    #[default]
    Auto,
    /// A workgroup steps a tile of cells from workgroup memory, which suits GPUs.
    Tiled,
    /// Each thread marches along a row, which suits software adapters.
    March,
}

impl WaterKernel {
    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Tiled => "tiled",
            Self::March => "march",
        }
    }
}

impl fmt::Display for WaterKernel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for WaterKernel {
    type Err = Error;

    /// Reads `auto`, `tiled` or `march`, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let named =
            [Self::Auto, Self::Tiled, Self::March].into_iter().find(|kernel| text.eq_ignore_ascii_case(kernel.name()));
        named.ok_or_else(|| Error::new(format!("there is no kernel `{text}`; use auto, tiled or march")))
    }
}
