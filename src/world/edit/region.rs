//! Rectangles of whole tiles, which are what a dab changes and what undo copies.

use glam::{UVec2, Vec2};

use crate::fields::{FieldSpec, Grid};

/// The cells along a side of a tile. It is a multiple of the side of the brushes' workgroups.
const TILE: u32 = 32;

/// The cells from `low` up to but not including `high`. Its sides lie on those of tiles or of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub low: UVec2,
    pub high: UVec2,
}

impl Region {
    pub fn whole(grid: &Grid) -> Self {
        Self { low: UVec2::ZERO, high: grid.size.into() }
    }

    /// The tiles within `radius` of the segment between two points, which are in metres east and south of the
    /// north-west corner. It is never empty.
    pub(super) fn around(grid: &Grid, ends: [Vec2; 2], radius: f32) -> Self {
        let last_cell = UVec2::from(grid.size) - 1;
        let cell_size = Vec2::from(grid.cell.map(|side| side as f32));
        // The margin of one cell covers rounding.
        let reach = radius + cell_size;
        let tile_at = |metres: Vec2| (metres / cell_size).as_uvec2().min(last_cell) / TILE;
        Self::of_tiles(grid, tile_at(ends[0].min(ends[1]) - reach), tile_at(ends[0].max(ends[1]) + reach))
    }

    /// The tiles from `first` to `last`, with both of those.
    pub(super) fn of_tiles(grid: &Grid, first: UVec2, last: UVec2) -> Self {
        Self { low: first * TILE, high: ((last + 1) * TILE).min(grid.size.into()) }
    }

    /// The column and the row of each of its tiles.
    pub(super) fn tiles(self) -> impl Iterator<Item = UVec2> {
        let counts = self.size().map(|cells| cells.div_ceil(TILE));
        crate::raster::cells(counts).map(move |tile| self.low / TILE + UVec2::from(tile))
    }

    /// Its columns and rows of cells.
    pub(super) fn size(self) -> [u32; 2] {
        (self.high - self.low).into()
    }

    /// The texel of its first cell in a field's texture.
    pub(super) fn first_texel(self, spec: &FieldSpec) -> UVec2 {
        self.low + u32::from(spec.ghost_cells)
    }

    /// The smallest region that contains both.
    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn contains(self, cell: UVec2) -> bool {
        cell.cmpge(self.low).all() && cell.cmplt(self.high).all()
    }
}
