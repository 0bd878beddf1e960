//! Georeferencing: where a raster lies in map coordinates, and how large its cells are on the ground.

use serde::{Deserialize, Serialize};

use super::crs::{CoordinateSystem, Ellipsoid, Projection, Transformer};
use crate::error::{Error, Result};

/// Converts a point to map coordinates, if it has any there.
type Projector = Box<dyn Fn([f64; 2]) -> Option<[f64; 2]>>;

/// A projection's metres count as metres on the ground while its scale is this near to 1. National grids stay within
/// it, and so keep their round cell sizes.
const NEGLIGIBLE_DISTORTION: f64 = 0.02;

/// The geotransform and coordinate system of a north-up grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Georeference {
    /// The outer corner of the north-west cell, in map coordinates.
    pub corner: [f64; 2],
    /// A cell's width and height in map units, both positive.
    pub step: [f64; 2],
    pub system: CoordinateSystem,
}

impl Georeference {
    /// Returns a local grid in metres, with its south-west corner at (0, 0).
    pub fn local(size: [u32; 2], cell: [f64; 2]) -> Self {
        Self { corner: [0.0, f64::from(size[1]) * cell[1]], step: cell, system: CoordinateSystem::default() }
    }

    /// Returns a grid over the whole globe, in degrees of WGS 84.
    pub fn global([columns, rows]: [u32; 2]) -> Self {
        let step = [360.0 / f64::from(columns), 180.0 / f64::from(rows)];
        Self { corner: [-180.0, 90.0], step, system: CoordinateSystem::degrees() }
    }

    /// Returns the grid of a web map's tile of `side` cells. Tiles count from the north-west.
    pub(super) fn web_tile(zoom: u32, [x, y]: [u32; 2], side: u32) -> Self {
        let half_world = std::f64::consts::PI * Ellipsoid::WGS84.radius;
        let tile = 2.0 * half_world / f64::from(1u32 << zoom);
        Self {
            corner: [f64::from(x) * tile - half_world, half_world - f64::from(y) * tile],
            step: [tile / f64::from(side); 2],
            system: CoordinateSystem::web_mercator(),
        }
    }

    /// Returns the georeference of the same area, divided into `to` cells instead of `from`.
    pub fn regridded(&self, from: [u32; 2], to: [u32; 2]) -> Self {
        Self {
            step: [0, 1].map(|axis| self.step[axis] * (f64::from(from[axis]) / f64::from(to[axis]))),
            ..self.clone()
        }
    }

    /// Converts a map point to columns and rows from the corner, so that a cell's centre ends in .5.
    pub fn to_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.corner[0]) / self.step[0], (self.corner[1] - y) / self.step[1]]
    }

    pub fn to_map(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [self.corner[0] + column * self.step[0], self.corner[1] - row * self.step[1]]
    }

    /// The conversion of points from the system with this EPSG code to map coordinates, or `None` if they need none.
    pub fn projector_from(&self, code: u16) -> Result<Option<Projector>> {
        let transformer = Transformer::between(&CoordinateSystem::with_code(code), &self.system).map_err(|cause| {
            let own = self.system.name();
            Error::new(format!(
                "it is in EPSG:{code} and the terrain is in {own}, and {cause}; reproject it with ogr2ogr"
            ))
        })?;
        Ok(transformer.map(|transformer| Box::new(move |point| transformer.apply(point)) as Projector))
    }

    /// Returns the latitude of the centre of a grid of this size, in degrees, if its coordinate system is known.
    pub fn latitude(&self, size: [u32; 2]) -> Option<f64> {
        let centre @ [_, y] = self.centre(size);
        if self.system.in_degrees() {
            Some(y)
        } else if self.system.is_web_mercator() {
            Some((y / Ellipsoid::WGS84.radius).sinh().atan().to_degrees())
        } else {
            Some(Projection::of(&self.system)?.to_degrees(centre)?[1])
        }
    }

    /// Returns a cell's width and height in metres, at the centre of a grid of this size.
    pub fn cell_metres(&self, size: [u32; 2]) -> [f64; 2] {
        self.converted_cell(size).unwrap_or(self.nominal_cell())
    }

    /// Returns a cell's sides on the ground in metres, if the map is in degrees or in a projection that distorts them.
    pub(super) fn converted_cell(&self, size: [u32; 2]) -> Option<[f64; 2]> {
        if self.system.in_degrees() {
            let radii = self.system.ellipsoid().radii_at(self.latitude(size)?);
            return Some([0, 1].map(|axis| self.step[axis].to_radians() * radii[axis]));
        }
        if self.system.is_web_mercator() {
            let cosine = self.latitude(size)?.to_radians().cos();
            return Some(self.step.map(|step| step * cosine));
        }
        let projection = Projection::of(&self.system)?;
        let ground = projection.ground_metres(self.centre(size))?;
        let nominal = self.nominal_cell();
        let is_distorted = ground.iter().any(|metres| (metres - 1.0).abs() > NEGLIGIBLE_DISTORTION);
        (is_distorted || projection.is_cylindrical()).then(|| [0, 1].map(|axis| nominal[axis] * ground[axis]))
    }

    /// A cell's sides in the projection's own metres.
    fn nominal_cell(&self) -> [f64; 2] {
        self.step.map(|step| step * self.system.linear_unit().unwrap_or(1.0))
    }

    fn centre(&self, size: [u32; 2]) -> [f64; 2] {
        self.to_map(size.map(|side| f64::from(side) / 2.0))
    }
}
