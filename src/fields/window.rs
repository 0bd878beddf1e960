//! Grids that are a part of a larger one, as a tile of a build and its halo are.

use super::Grid;
use crate::raster::{Georeference, Part, Raster, Resampling};

/// Where a grid lies in the whole one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    /// The whole grid's column and row of its first cell.
    corner: [u32; 2],
    whole_size: [u32; 2],
    /// The whole grid's corner in map coordinates. Working it out again would round differently for each window.
    whole_corner: [f64; 2],
}

impl Grid {
    /// The `size` cells of this whole grid that start at `corner`.
    pub fn window(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let place = Georeference { corner: self.place.to_map(corner.map(f64::from)), ..self.place.clone() };
        let window = Window { corner, whole_size: self.size, whole_corner: self.place.corner };
        Self { window: Some(window), ..Self::new(size, self.cell, place) }
    }

    pub fn is_window(&self) -> bool {
        self.window.is_some()
    }

    /// The grid that this is a window of, or else itself.
    pub fn whole(&self) -> Self {
        let Some(Window { whole_size, whole_corner, .. }) = self.window else { return self.clone() };
        Self::new(whole_size, self.cell, Georeference { corner: whole_corner, ..self.place.clone() })
    }

    /// The whole grid's column and row of its first cell.
    pub fn origin(&self) -> [u32; 2] {
        self.part().corner
    }

    pub fn part(&self) -> Part {
        let (corner, whole) = self.window.map_or(([0; 2], self.size), |window| (window.corner, window.whole_size));
        Part { whole, corner, size: self.size }
    }

    /// A raster of the whole map at this grid's cells, by linear interpolation.
    pub fn linear(&self, raster: &Raster) -> Raster {
        self.raster(raster.resampled_part(self.part(), Resampling::Smooth))
    }

    /// The same by cubic interpolation. For a window, every cell of the raster must have data.
    pub fn cubic(&self, raster: &Raster) -> Raster {
        match self.window {
            Some(_) => self.raster(raster.cubic_part(self.part())),
            None => raster.clone().resampled_cubic(self.size),
        }
    }
}

#[test]
fn a_window_has_the_values_of_the_whole() {
    let whole = Grid::local([37, 23], [2.0; 2]);
    let coarse = Raster::new([7, 5], (0..35).map(|index| (index * index % 11) as f32).collect());
    let (corner, size) = ([20, 3], [17, 9]);
    let window = whole.window(corner, size);
    assert_eq!(window.whole(), whole);
    for interpolate in [Grid::linear, Grid::cubic] {
        assert_eq!(interpolate(&window, &coarse).values, interpolate(&whole, &coarse).cropped(corner, size).values);
    }
}
