//! Smooth interpolation of a raster: at a game engine's vertices, and to remove the terraces of 8-bit heights.

use super::{Raster, cell_count, cells};

/// A block of an even lattice of samples, whose first lies on the centre of a raster's first cell. A sample beyond the
/// centres of the last cells takes the value at that edge.
#[derive(Clone, Copy)]
pub(crate) struct Samples {
    /// The distance between samples, in the raster's cells.
    pub stride: [f64; 2],
    /// The column and row of the block's first sample in the lattice.
    pub corner: [u32; 2],
    /// The block's columns and rows of samples.
    pub size: [u32; 2],
    /// If the raster is a window of a larger grid, that grid's cell at its corner. The lattice starts on the larger.
    pub origin: [u32; 2],
}

impl Samples {
    /// A whole lattice of `size` samples, whose outer ones lie on the centres of the outer cells of a raster.
    #[cfg(test)]
    pub fn spanning(cells: [u32; 2], size: [u32; 2]) -> Self {
        let stride = [0, 1].map(|axis| f64::from(cells[axis] - 1) / f64::from(size[axis] - 1));
        Self { stride, corner: [0; 2], size, origin: [0; 2] }
    }

    /// The same area with `quads` steps from its first sample to its last, in place of its own. The block must start at
    /// a multiple of its own steps, as a tile does.
    pub fn divided_into(&self, quads: [u32; 2]) -> Self {
        let own = self.size.map(|side| side - 1);
        Self {
            stride: [0, 1].map(|axis| self.stride[axis] * f64::from(own[axis]) / f64::from(quads[axis])),
            corner: [0, 1].map(|axis| self.corner[axis] / own[axis] * quads[axis]),
            size: quads.map(|quads| quads + 1),
            origin: self.origin,
        }
    }
}

impl Raster {
    /// Interpolates the raster at the samples. It keeps planes and corners exactly, filters out what the lattice cannot
    /// resolve, and does not ring at a cliff. A sample's value does not depend on its block. No cell may be missing.
    pub(crate) fn sampled(&self, samples: &Samples) -> Self {
        let [columns, rows] = samples.size.map(|side| side as usize);
        let stride = samples.stride;
        let place = |axis: usize, index: u32| {
            let in_whole = f64::from(samples.corner[axis] + index) * stride[axis];
            (in_whole - f64::from(samples.origin[axis])).clamp(0.0, f64::from(self.size[axis] - 1))
        };
        let places = |axis: usize| (0..samples.size[axis]).map(move |index| place(axis, index));
        if stride == [1.0; 2] {
            let own: Vec<_> = places(0).map(|column| column as u32).collect();
            let row = |row: f64| own.iter().map(move |column| self.at(*column, row as u32));
            return Self::new(samples.size, places(1).flat_map(row).collect());
        }
        // Only the rows that the filter and the spline can reach are interpolated.
        let needed = |row: usize| {
            let first = place(1, 0);
            (first - stride[1] - 4.0..first + (rows as f64 + 1.0) * stride[1] + 4.0).contains(&(row as f64))
        };
        let along = |(row, line): (usize, &[f32])| match needed(row) {
            true => line_at(&blurred(line, stride[0]), places(0)).collect(),
            false => Vec::new(),
        };
        let across: Vec<Vec<f32>> = self.values.chunks(self.width() as usize).enumerate().map(along).collect();
        let mut values = vec![0.0; cell_count(samples.size)];
        for column in 0..columns {
            let line: Vec<_> = across.iter().map(|row| row.get(column).copied().unwrap_or_default()).collect();
            for (row, value) in line_at(&blurred(&line, stride[1]), places(1)).enumerate() {
                values[row * columns + column] = value;
            }
        }
        Self::new(samples.size, values)
    }

    /// The raster after a 1-2-1 filter along each axis, which removes any pattern that alternates from cell to cell.
    pub(crate) fn without_checkerboard(&self) -> Self {
        let mean = |cell: [u32; 2]| {
            let tap = |offset: [u32; 2]| {
                let [column, row] =
                    [0, 1].map(|axis| (cell[axis] + offset[axis]).saturating_sub(1).min(self.size[axis] - 1));
                self.at(column, row) * offset.map(|offset| if offset == 1 { 0.5 } else { 0.25 }).iter().product::<f32>()
            };
            cells([3, 3]).map(tap).sum()
        };
        Self::new(self.size, cells(self.size).map(mean).collect())
    }

    /// The step between the levels that whole-number values can take. It is over 1 for 16-bit codes that were scaled up
    /// from fewer bits, and at most 257, which is the step of 8 bits.
    pub(crate) fn quantisation_step(&self) -> f32 {
        // A handful of values could share a factor by chance.
        if self.full_scale != Some(f32::from(u16::MAX)) || self.values.len() < 64 {
            return 1.0;
        }
        let codes = || self.values.iter().filter(|code| !code.is_nan()).map(|code| *code as u32);
        // Shifting 8, 10, 12 or 14 bits up gives a power of two, and repeating 8 bits gives 257.
        [257, 256, 64, 16, 4].into_iter().find(|step| codes().all(|code| code % step == 0)).unwrap_or(1) as f32
    }

    /// Smooths heights that are whole numbers, but never by more than half a step, so that only their steps disappear.
    pub(crate) fn deterrace(&mut self) {
        let half_step = self.quantisation_step() / 2.0;
        let codes = self.values.clone();
        let width = self.width() as usize;
        // Each pass is a 1-2-1 filter along the rows and then the columns, whose taps are `reach` cells apart.
        for reach in [8, 8, 4, 4, 2, 2, 1, 1, 1] {
            for (step, length) in [(1, width), (width, self.height() as usize)] {
                let before = self.values.clone();
                for (index, value) in self.values.iter_mut().enumerate() {
                    let place = index / step % length;
                    let reach = step * place.min(length - 1 - place).min(reach);
                    let mean = (before[index - reach] + 2.0 * before[index] + before[index + reach]) / 4.0;
                    if !mean.is_nan() {
                        *value = mean.clamp(codes[index] - half_step, codes[index] + half_step);
                    }
                }
            }
        }
    }
}

/// Returns a value of the line, which continues past each end by point reflection and so keeps its slope.
fn extended(line: &[f32], index: isize) -> f64 {
    let last = line.len() as isize - 1;
    let end = index.clamp(0, last);
    2.0 * f64::from(line[end as usize]) - f64::from(line[(2 * end - index).clamp(0, last) as usize])
}

/// Returns the line after a box filter of `width` cells.
fn blurred(line: &[f32], width: f64) -> Vec<f32> {
    let reach = (width / 2.0 - 0.5).ceil().max(0.0) as isize;
    let weight = |offset: isize| (width.max(1.0) / 2.0 + 0.5 - offset.abs() as f64).min(1.0) / width.max(1.0);
    let mean = |index| (-reach..=reach).map(|offset| weight(offset) * extended(line, index + offset)).sum::<f64>();
    (0..line.len() as isize).map(|index| mean(index) as f32).collect()
}

/// Samples a Catmull-Rom spline through the line. It may overshoot its two nearest cells only at a rounded crest or
/// hollow.
fn line_at(line: &[f32], places: impl Iterator<Item = f64>) -> impl Iterator<Item = f32> {
    places.map(|place| {
        let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| extended(line, place as isize + offset));
        let t = place.fract();
        let value = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
        let is_rounded = (a - 2.0 * b + c) * (b - 2.0 * c + d) > 0.0;
        (if is_rounded { value } else { value.clamp(b.min(c), b.max(c)) }) as f32
    })
}
