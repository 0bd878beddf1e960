//! The cells of a world, and where they lie.

use serde::{Deserialize, Serialize};

use super::window::Window;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::gpu::Gpu;
use crate::raster::{Georeference, Raster, cell_count};

/// The most cells along a side: the largest texture of common GPUs, less two ghost cells.
pub(crate) const MAX_SIDE: u32 = 16_382;
/// The most cells in a grid: 8193² and a little more.
const MAX_CELLS: usize = 68_000_000;
/// The sides that a cell may have.
const CELL_METRES: std::ops::RangeInclusive<f64> = 1e-4..=1e6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    /// Columns and rows.
    pub size: [u32; 2],
    /// A cell's width and height in metres.
    pub cell: [f64; 2],
    /// Where the grid lies in map coordinates.
    pub place: Georeference,
    /// Where it lies in a larger grid, if it is a part of one. Metres from "the corner" are from its own.
    #[serde(skip)]
    pub(super) window: Option<Window>,
}

impl Grid {
    pub fn new(size: [u32; 2], cell: [f64; 2], place: Georeference) -> Self {
        Self { size, cell, place, window: None }
    }

    /// A grid in metres, with its south-west corner at (0, 0).
    pub fn local(size: [u32; 2], cell: [f64; 2]) -> Self {
        Self::new(size, cell, Georeference::local(size, cell))
    }

    /// Refuses a grid that cannot be simulated, before anything is allocated for it.
    pub fn check(&self, gpu: &Gpu) -> Result<()> {
        self.check_within(MAX_SIDE.min(gpu.max_texture_side() - 2))
    }

    /// Refuses a grid with too few cells or too many, more than `longest` along a side, or cells of an impossible size.
    pub fn check_within(&self, longest: u32) -> Result<()> {
        let [columns, rows] = self.size;
        if columns.min(rows) < 2 {
            bail!("{columns} × {rows} cells is too few; each side needs at least 2");
        }
        if columns.max(rows) > longest || self.cell_count() > MAX_CELLS {
            let shrink = f64::from(longest) / f64::from(columns.max(rows));
            let fitting = self.shrunk_to((shrink * shrink * self.cell_count() as f64).min(MAX_CELLS as f64));
            bail!(
                "{columns} × {rows} cells is over the limit of {longest} a side and {MAX_CELLS} in all; `terrain.cells = {fitting:?}` would fit"
            );
        }
        if !self.cell.iter().all(|side| CELL_METRES.contains(side)) {
            let [width, height] = self.cell;
            let (least, most) = CELL_METRES.into_inner();
            bail!("cells of {width} × {height} m are outside {least} to {most} m; set `terrain.cell_size`");
        }
        Ok(())
    }

    /// Refuses a grid that the adapter has no memory for, at this many bytes to a cell and `fixed_bytes` more.
    pub fn check_memory(&self, gpu: &Gpu, bytes_per_cell: u64, fixed_bytes: u64) -> Result<()> {
        let [columns, rows] = self.size;
        let wanted = bytes_per_cell * self.cell_count() as u64 + fixed_bytes;
        let available = gpu.available_memory(wanted);
        if available < wanted {
            // The margin is for what does not grow with the grid.
            let fitting = self.shrunk_to(0.8 * (available.saturating_sub(fixed_bytes) / bytes_per_cell) as f64);
            let [wanted, available] = [wanted, available].map(|bytes| bytes as f64 / 1e9);
            let message = format!(
                "{columns} × {rows} cells need {wanted:.1} GB, and {} has room for {available:.1}; `terrain.cells = {fitting:?}` would fit",
                gpu.name()
            );
            return Err(Error::of_kind(ErrorKind::OutOfMemory, message));
        }
        Ok(())
    }

    /// Columns and rows in the same proportion as this grid's, with at most this many cells in all.
    pub fn shrunk_to(&self, cells: f64) -> [u32; 2] {
        let factor = (cells / self.cell_count() as f64).sqrt();
        self.size.map(|side| ((f64::from(side) * factor) as u32).max(2))
    }

    /// A grid over the same extent, with `size` columns and rows.
    pub fn regridded(&self, size: [u32; 2]) -> Self {
        let cell = [0, 1].map(|axis| self.extent()[axis] / f64::from(size[axis]));
        Self::new(size, cell, self.place.regridded(self.size, size))
    }

    /// A grid over the same extent with cells as square as possible, and `longest` of them along its longer side.
    pub fn spanned_by(&self, longest: u32) -> Self {
        let side = self.extent()[0].max(self.extent()[1]) / f64::from(longest);
        self.regridded([0, 1].map(|axis| ((self.extent()[axis] / side).round() as u32).max(2)))
    }

    pub fn cell_count(&self) -> usize {
        cell_count(self.size)
    }

    /// The place of a cell among all of them, row by row.
    pub fn index(&self, [column, row]: [u32; 2]) -> usize {
        row as usize * self.size[0] as usize + column as usize
    }

    /// The columns and rows with a border of one ghost cell on every side, where boundary conditions are held.
    pub fn padded_size(&self) -> [u32; 2] {
        self.size.map(|side| side + 2)
    }

    /// The shorter side of a cell, in metres.
    pub fn shorter_side(&self) -> f64 {
        self.cell[0].min(self.cell[1])
    }

    pub fn longer_side(&self) -> f64 {
        self.cell[0].max(self.cell[1])
    }

    pub fn cell_area(&self) -> f64 {
        self.cell[0] * self.cell[1]
    }

    /// The whole map's width and height in metres.
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.cell[axis] * f64::from(self.size[axis]))
    }

    /// Converts a point in map coordinates to metres east and south of the north-west corner.
    pub fn to_metres(&self, point: [f64; 2]) -> [f64; 2] {
        let cells = self.place.to_cells(point);
        [0, 1].map(|axis| cells[axis] * self.cell[axis])
    }

    /// Converts metres east and south of the north-west corner to map coordinates.
    pub fn to_map(&self, metres: [f64; 2]) -> [f64; 2] {
        self.place.to_map([0, 1].map(|axis| metres[axis] / self.cell[axis]))
    }

    /// A cell's centre in metres east and south of the north-west corner.
    pub fn centre(&self, cell: [u32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (f64::from(cell[axis]) + 0.5) * self.cell[axis])
    }

    /// The column and row under a map point. If it is off the map, the error blames the scene key `key`.
    pub fn cell_at(&self, point: [f64; 2], key: &str) -> Result<[u32; 2]> {
        let cells = self.place.to_cells(point);
        if (0..2).all(|axis| (0.0..=f64::from(self.size[axis])).contains(&cells[axis])) {
            return Ok([0, 1].map(|axis| (cells[axis] as u32).min(self.size[axis] - 1)));
        }
        let [west, north] = self.place.corner;
        let [east, south] = self.to_map(self.extent());
        Err(Error::at_key(
            key,
            format!("{point:?} is off the map, where x is {west} to {east} and y is {south} to {north}"),
        ))
    }

    /// The decimal places that give a map coordinate to a millimetre, whether its unit is metres or degrees.
    pub fn millimetre_digits(&self) -> usize {
        (3.0 + (self.cell[0] / self.place.step[0].abs()).log10()).ceil().max(3.0) as usize
    }

    /// A map point to a tenth of a metre or finer, so that a scene that holds it stays readable.
    pub fn rounded(&self, point: [f64; 2]) -> [f64; 2] {
        let scale = 10f64.powi(self.millimetre_digits() as i32 - if self.shorter_side() < 1.0 { -2 } else { 2 });
        point.map(|coordinate| (coordinate * scale).round() / scale)
    }

    /// A raster of `values`, one for each cell, with the grid's position.
    pub fn raster(&self, values: Vec<f32>) -> Raster {
        Raster { place: Some(self.place.clone()), ..Raster::new(self.size, values) }
    }
}
