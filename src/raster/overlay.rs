//! Lays a georeferenced raster over another grid, and reprojects it if their coordinate systems differ.

use glam::{DVec2, UVec2};

use super::crs::Transformer;
use super::{Georeference, Part, Raster, Resampling, cells};
use crate::error::{Error, Result};

/// Points are reprojected exactly on a lattice of at most this many steps a side, and interpolated in between.
const LATTICE_STEPS: u32 = 256;
/// The samples across each of the raster's cells, when the mean over a reprojected cell is taken.
const SAMPLES_PER_CELL: f64 = 4.0;
/// The most samples along one side of a reprojected cell.
const MAX_SAMPLES: f64 = 1024.0;
/// Two positions are the same if they are within this fraction of a cell.
const SAME_POSITION: f64 = 1e-3;

/// A raster's values on another grid.
pub(crate) struct Overlay {
    pub values: Vec<f32>,
    /// The number of cells whose centre the raster does not reach.
    pub uncovered: usize,
    /// What was converted, for a warning.
    pub note: Option<String>,
}

impl Raster {
    /// Resamples the raster, which lies at `own`, to a grid of `size` cells at `place`. It fails if their coordinate
    /// systems differ and cannot be converted.
    pub(crate) fn overlay(
        &self,
        own: &Georeference,
        place: &Georeference,
        size: [u32; 2],
        method: Resampling,
    ) -> Result<Overlay> {
        let [from, to] = [own, place].map(|place| place.system.name());
        let transformer = transformer_onto(own, place)?;
        let lattice = transformer.map(|transformer| Lattice::new(&transformer, self.size, own, place, size));
        let Some(lattice) = lattice.filter(|lattice| !lattice.is_identity) else {
            return Ok(self.overlay_in_one_system(own, place, size, method));
        };
        let bounds = UVec2::from(self.size).as_dvec2();
        let is_inside = |point: DVec2| point.cmpge(DVec2::ZERO).all() && point.cmplt(bounds).all();
        let mut uncovered = 0;
        let value = |cell: [u32; 2]| {
            let corner = UVec2::from(cell).as_dvec2();
            let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|offset| lattice.at(corner + offset));
            uncovered += usize::from(!is_inside(bilinear(corners, DVec2::splat(0.5))));
            self.mean_over(corners, method)
        };
        let values = cells(size).map(value).collect();
        Ok(Overlay { values, uncovered, note: Some(format!("it was reprojected from {from} to the terrain's {to}")) })
    }

    /// Like `overlay`, with the map coordinates of both grids taken to mean the same.
    pub(crate) fn overlay_in_one_system(
        &self,
        own: &Georeference,
        place: &Georeference,
        size: [u32; 2],
        method: Resampling,
    ) -> Overlay {
        let whole = self.size.map(f64::from);
        let [start, end] = [[0.0; 2], size.map(f64::from)].map(|corner| own.to_cells(place.to_map(corner)));
        if (0..2).all(|axis| start[axis].abs().max((end[axis] - whole[axis]).abs()) < SAME_POSITION) {
            return self.stretched_over(Part::all(size), method);
        }
        let covered = |axis: usize| {
            let step = (end[axis] - start[axis]) / f64::from(size[axis]);
            let centres = (0..size[axis]).map(|index| start[axis] + (f64::from(index) + 0.5) * step);
            centres.filter(|centre| (0.0..=whole[axis]).contains(centre)).count()
        };
        let values = self.window(size, start, end, method);
        Overlay { uncovered: values.len() - covered(0) * covered(1), values, note: None }
    }

    /// Resamples the raster edge to edge over a grid of `size` cells.
    pub(crate) fn stretched_over(&self, part: Part, method: Resampling) -> Overlay {
        Overlay { values: self.resampled_part(part, method), uncovered: 0, note: None }
    }

    /// The mean over a quadrilateral, whose corners are in this raster's cells and in reading order.
    fn mean_over(&self, corners: [DVec2; 4], method: Resampling) -> f32 {
        let low = corners.into_iter().fold(DVec2::INFINITY, DVec2::min);
        let high = corners.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max);
        let overlaps = high.cmpgt(DVec2::ZERO).all() && low.cmplt(UVec2::from(self.size).as_dvec2()).all();
        if !overlaps || !corners.iter().all(|corner| corner.is_finite()) {
            return f32::NAN;
        }
        let span = (high - low).max_element();
        let side = match method {
            Resampling::Conservative if low.floor() == high.floor() => 1.0,
            Resampling::Conservative => SAMPLES_PER_CELL * span.max(1.0),
            // Interpolation already spreads each sample over one cell.
            Resampling::Smooth => span.round().max(1.0),
        };
        let side = side.ceil().min(MAX_SAMPLES);
        let mut sum = 0.0;
        let mut known = 0.0;
        for sample in cells([side as u32; 2]) {
            let point = bilinear(corners, (UVec2::from(sample).as_dvec2() + 0.5) / side);
            if let Some(value) = self.sample(point, method) {
                sum += value;
                known += 1.0;
            }
        }
        match method {
            Resampling::Smooth if known > 0.5 * side * side => (sum / known) as f32,
            Resampling::Conservative if known > 0.0 => (sum / (side * side)) as f32,
            _ => f32::NAN,
        }
    }

    /// The value at a point in cells: its own cell's or, to resample smoothly, a bilinear blend of the cells with data
    /// around it. `None` if its own cell is missing or outside.
    fn sample(&self, point: DVec2, method: Resampling) -> Option<f64> {
        let cell_value = |cell: DVec2| {
            let is_inside = cell.cmpge(DVec2::ZERO).all() && cell.cmplt(UVec2::from(self.size).as_dvec2()).all();
            is_inside.then(|| f64::from(self.at(cell.x as u32, cell.y as u32))).filter(|value| !value.is_nan())
        };
        let nearest = cell_value(point)?;
        if method == Resampling::Conservative {
            return Some(nearest);
        }
        let first = (point - 0.5).floor();
        let around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        // The blend runs over pairs of a weighted value and its weight, which is 0 for a missing cell.
        let weighted =
            around.map(|offset| cell_value(first + offset).map_or(DVec2::ZERO, |value| DVec2::new(value, 1.0)));
        let blend = bilinear(weighted, point - 0.5 - first);
        Some(blend.x / blend.y)
    }
}

/// The conversion from the terrain's coordinates, at `place`, to a file's, if their systems differ.
fn transformer_onto(own: &Georeference, place: &Georeference) -> Result<Option<Transformer>> {
    let [from, to] = [own, place].map(|place| place.system.name());
    Transformer::between(&place.system, &own.system).map_err(|cause| {
        Error::new(format!(
            "it is in {from} and the terrain is in {to}, and {cause}; reproject it to the terrain's system with gdalwarp"
        ))
    })
}

/// Returns the function that takes a point in the cells of a grid of `size` at `place`, to the cells of another of
/// `own_size` at `own`. That gives NaN for a point that cannot be converted.
pub(crate) fn locator<'a>(
    own_size: [u32; 2],
    own: &'a Georeference,
    place: &'a Georeference,
    size: [u32; 2],
) -> Result<impl Fn(DVec2) -> DVec2 + 'a> {
    let lattice =
        transformer_onto(own, place)?.map(|transformer| Lattice::new(&transformer, own_size, own, place, size));
    Ok(move |point: DVec2| match &lattice {
        Some(lattice) => lattice.at(point),
        None => own.to_cells(place.to_map(point.into())).into(),
    })
}

/// Where the points of a grid fall in a raster's cells, from exact values on a coarser lattice.
struct Lattice {
    steps: UVec2,
    /// The grid's cells in one step.
    stride: DVec2,
    /// NaN where a point cannot be converted.
    nodes: Vec<DVec2>,
    /// Whether conversion moves no point, as between two names for one system.
    is_identity: bool,
}

impl Lattice {
    /// The lattice over a grid of `size` cells at `place`, for a raster of `own_size` cells at `own`.
    fn new(
        transformer: &Transformer,
        own_size: [u32; 2],
        own: &Georeference,
        place: &Georeference,
        size: [u32; 2],
    ) -> Self {
        let steps = UVec2::from(size).min(UVec2::splat(LATTICE_STEPS));
        let stride = UVec2::from(size).as_dvec2() / steps.as_dvec2();
        let middle = own.to_map(own_size.map(|side| f64::from(side) / 2.0))[0];
        let mut is_identity = true;
        let node = |node: [u32; 2]| {
            let point = place.to_map((UVec2::from(node).as_dvec2() * stride).into());
            let [mut x, y] = transformer.apply(point).unwrap_or([f64::NAN; 2]);
            if own.system.in_degrees() {
                // Some grids count longitude from 0 to 360.
                x += 360.0 * ((middle - x) / 360.0).round();
            }
            is_identity &= DVec2::new(x, y).distance(point.into()) < SAME_POSITION * place.step[0].min(own.step[0]);
            DVec2::from(own.to_cells([x, y]))
        };
        let nodes = cells((steps + 1).into()).map(node).collect();
        Self { steps, stride, nodes, is_identity }
    }

    /// The position in the raster's cells of a point in the grid's.
    fn at(&self, point: DVec2) -> DVec2 {
        let place = point / self.stride;
        let first = place.as_uvec2().min(self.steps - 1);
        let node =
            |offset: UVec2| self.nodes[((first.y + offset.y) * (self.steps.x + 1) + first.x + offset.x) as usize];
        bilinear([UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(node), place - first.as_dvec2())
    }
}

/// Interpolates among four corners in reading order, at fractions of the way across and down.
fn bilinear([a, b, c, d]: [DVec2; 4], fraction: DVec2) -> DVec2 {
    a.lerp(b, fraction.x).lerp(c.lerp(d, fraction.x), fraction.y)
}
