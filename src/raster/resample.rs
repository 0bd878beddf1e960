//! Resamples a raster onto another grid.

use super::{Raster, cell_count, cells};

/// How values pass from one grid to another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resampling {
    /// Finer cells are interpolated and coarser ones averaged. A cell that is mostly outside or missing has no data.
    Smooth,
    /// Each cell takes the mean over its own area, in which anything outside or missing counts as 0, so that an amount
    /// such as rain keeps its volume. Only a cell with no data under it at all has none.
    Conservative,
}

/// The `size` cells from `corner` on, of a grid of `whole` cells.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub whole: [u32; 2],
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Part {
    pub fn all(size: [u32; 2]) -> Self {
        Self { whole: size, corner: [0; 2], size }
    }

    /// Those of an axis's items that lie in the part.
    fn of<T>(self, axis: usize, mut items: Vec<T>) -> Vec<T> {
        items.drain(self.corner[axis] as usize..).take(self.size[axis] as usize).collect()
    }
}

impl Raster {
    /// Returns the same area in `size` cells.
    pub(crate) fn resampled(self, size: [u32; 2]) -> Self {
        if size == self.size {
            return self;
        }
        let values = self.window(size, [0.0; 2], self.size.map(f64::from), Resampling::Smooth);
        Self { size, values, place: self.place.as_ref().map(|place| place.regridded(self.size, size)), ..self }
    }

    /// Like `resampled`, but finer cells follow a Catmull-Rom spline, so that the old cells leave no creases.
    pub(crate) fn resampled_cubic(self, size: [u32; 2]) -> Self {
        if (0..2).all(|axis| size[axis] <= self.size[axis]) {
            return self.resampled(size);
        }
        let mut whole = self.clone().resampled([0, 1].map(|axis| size[axis].min(self.size[axis])));
        whole.fill_ground();
        let smooth = whole.cubic_part(Part::all(size));
        // The linear result says which cells have no data.
        let mut result = self.resampled(size);
        result.values.iter_mut().zip(smooth).filter(|(value, _)| !value.is_nan()).for_each(|(value, new)| *value = new);
        result
    }

    /// A part of what `resampled_cubic` gives. Every cell must have data.
    pub(crate) fn cubic_part(&self, part: Part) -> Vec<f32> {
        if (0..2).any(|axis| part.whole[axis] < self.size[axis]) {
            return self.resampled_part(part, Resampling::Smooth);
        }
        let [columns, rows] = [0, 1].map(|axis| part.of(axis, cubic_taps(self.size[axis], part.whole[axis])));
        let weighted = |taps: &[(u32, f32); 4], value: &dyn Fn(u32) -> f32| {
            // Summing differences from one of the values keeps level ground exactly level.
            let nearest = value(taps[1].0);
            nearest + taps.iter().map(|(index, weight)| weight * (value(*index) - nearest)).sum::<f32>()
        };
        let (first_row, last_row) = (rows[0][0].0, rows[rows.len() - 1][3].0);
        let wider_size = [part.size[0], last_row - first_row + 1];
        let wider = cells(wider_size).map(|[x, y]| weighted(&columns[x as usize], &|x| self.at(x, first_row + y)));
        let wider = Self::new(wider_size, wider.collect());
        cells(part.size).map(|[x, y]| weighted(&rows[y as usize], &|y| wider.at(x, y - first_row))).collect()
    }

    /// A part of the same area in `part.whole` cells. A cell's value does not depend on the part that it is in.
    pub(crate) fn resampled_part(&self, part: Part, method: Resampling) -> Vec<f32> {
        if let [value] = self.values[..] {
            return vec![value; cell_count(part.size)];
        }
        if part.whole == self.size {
            return self.cropped(part.corner, part.size).values;
        }
        self.resample(part, [0.0; 2], self.size.map(f64::from), method)
    }

    /// Resamples the area from `start` to `end`, given in this raster's cells, to `size` cells.
    pub(crate) fn window(&self, size: [u32; 2], start: [f64; 2], end: [f64; 2], method: Resampling) -> Vec<f32> {
        self.resample(Part::all(size), start, end, method)
    }

    fn resample(&self, part: Part, start: [f64; 2], end: [f64; 2], method: Resampling) -> Vec<f32> {
        let Part { whole, size, .. } = part;
        let [columns, rows] =
            [0, 1].map(|axis| part.of(axis, taps(self.size[axis], whole[axis], start[axis], end[axis], method)));
        let cell_area: f64 = (0..2).map(|axis| (end[axis] - start[axis]) / f64::from(whole[axis])).product();
        let mut values = Vec::with_capacity(cell_count(size));
        for row_taps in &rows {
            for column_taps in &columns {
                let mut sum = 0.0;
                let mut known = 0.0;
                let mut all = 0.0;
                for &(row, row_weight) in row_taps {
                    for &(column, column_weight) in column_taps {
                        let value = self.at(column, row);
                        let weight = row_weight * column_weight;
                        all += weight;
                        if !value.is_nan() {
                            sum += f64::from(value) * weight;
                            known += weight;
                        }
                    }
                }
                values.push(match method {
                    Resampling::Smooth if known > 0.5 * all => (sum / known) as f32,
                    Resampling::Conservative if known > 0.0 => (sum / cell_area) as f32,
                    _ => f32::NAN,
                });
            }
        }
        values
    }
}

/// Returns, for each new cell on one axis, the old cells under it and their weights. To resample smoothly, a new cell
/// counts as at least one old cell wide, which makes the overlaps a linear interpolation.
fn taps(old: u32, new: u32, start: f64, end: f64, method: Resampling) -> Vec<Vec<(u32, f64)>> {
    let step = (end - start) / f64::from(new);
    let is_smooth = method == Resampling::Smooth;
    let half_width = if is_smooth { step.max(1.0) } else { step } / 2.0;
    let under = |index: u32| {
        let centre = start + (f64::from(index) + 0.5) * step;
        if is_smooth && !(0.0..=f64::from(old)).contains(&centre) {
            return Vec::new();
        }
        let low = centre - half_width;
        let high = centre + half_width;
        let overlap = |cell: u32| high.min(f64::from(cell + 1)) - low.max(f64::from(cell));
        (low as u32..(high.ceil() as u32).min(old)).map(|cell| (cell, overlap(cell))).collect()
    };
    (0..new).map(under).collect()
}

/// Returns, for each new cell on one axis, the four old cells around it and their Catmull-Rom weights.
fn cubic_taps(old: u32, new: u32) -> Vec<[(u32, f32); 4]> {
    let around = |index: u32| {
        let place = (f64::from(index) + 0.5) * f64::from(old) / f64::from(new) - 0.5;
        let t = (place - place.floor()) as f32;
        let weights = [
            t * (t * (2.0 - t) - 1.0),
            t * t * (3.0 * t - 5.0) + 2.0,
            t * (t * (4.0 - 3.0 * t) + 1.0),
            t * t * (t - 1.0),
        ];
        [0, 1, 2, 3].map(|tap| (((place.floor() + tap as f64 - 1.0) as u32).min(old - 1), 0.5 * weights[tap]))
    };
    (0..new).map(around).collect()
}
