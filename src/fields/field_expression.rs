//! Fields that are expressions over the ground below them and the footprints of the terrain stack.

use glam::{DVec2, FloatExt, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Footprints, Grid, Overview};
use crate::error::{Error, Result};
use crate::expr::Expression;
use crate::raster::{Raster, cells};
use crate::settings::Diagnostic;

/// What a field's expression reads beside footprints. All but `x` and `y` mean what they do in a surface rule.
pub(crate) const FIELD_INPUTS: [&str; 6] = ["altitude", "height", "slope", "curvature", "x", "y"];

pub(crate) fn check_field_expression(text: &str, footprints: &[&str]) -> Result<(), Diagnostic> {
    Expression::parse(text, &[&FIELD_INPUTS, footprints].concat()).map(drop)
}

/// The source of a river, in map coordinates, metres and m³/s.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Spring {
    pub at: [f64; 2],
    pub radius: f64,
    pub flow: f64,
}

/// The ground that a field's expression reads.
pub(crate) struct GroundBelow {
    pub grid: Grid,
    /// They have data in every cell.
    pub heights: Raster,
    /// The lowest and the highest ground of the whole map.
    pub height_range: [f32; 2],
    /// Whether each cell is one for which the terrain has no data. It is empty if none is.
    pub is_nodata: Vec<bool>,
    pub footprints: Footprints,
    /// The sources of the stack's rivers. They belong to this ground, whatever the stack has become since.
    pub springs: Vec<Spring>,
    /// The footprints that an expression may name, including those that cover nothing.
    pub names: Vec<String>,
}

impl GroundBelow {
    pub fn new(grid: &Grid, mut heights: Raster, footprints: Footprints, names: &[&str]) -> Self {
        let cells = if heights.nodata_cells() > 0 { &heights.values[..] } else { &[] };
        let is_nodata = cells.iter().map(|height| height.is_nan()).collect();
        heights.fill_ground();
        Self {
            is_nodata,
            height_range: heights.range(),
            grid: grid.clone(),
            heights,
            footprints,
            springs: Vec::new(),
            names: names.iter().map(|name| (*name).to_owned()).collect(),
        }
    }

    /// Records its range of heights under `key`, or takes that of the whole map from there.
    pub fn within(self, overview: &Overview, key: &str) -> Result<Self> {
        let height_range = overview.value(&format!("{key}.ground_range"), || Ok(self.height_range))?;
        Ok(Self { height_range, ..self })
    }

    /// The height at metres east and south of the north-west corner, by bilinear interpolation. The border repeats.
    pub fn height_near(&self, place: Vec2) -> f32 {
        let last = UVec2::from(self.grid.size) - 1;
        let cells = (place / DVec2::from(self.grid.cell).as_vec2() - 0.5).clamp(Vec2::ZERO, last.as_vec2());
        let (low, within) = (cells.as_uvec2(), cells.fract());
        let high = (low + 1).min(last);
        let [north, south] =
            [low.y, high.y].map(|row| self.heights.at(low.x, row).lerp(self.heights.at(high.x, row), within.x));
        north.lerp(south, within.y)
    }

    /// Evaluates an expression at each of its own cells.
    pub(super) fn evaluate(&self, text: &str) -> Result<Raster> {
        let names: Vec<_> = FIELD_INPUTS.into_iter().chain(self.names.iter().map(String::as_str)).collect();
        let expression =
            Expression::parse(text, &names).map_err(|mistake| Error::new(format!("it {}", mistake.problem)))?;
        let footprints: Vec<_> = names.iter().map(|name| self.footprints.get(name)).collect();
        let [low, high] = self.height_range;
        let input = |index: usize, cell: [u32; 2]| match names[index] {
            "altitude" => self.heights.at(cell[0], cell[1]),
            "height" => (self.heights.at(cell[0], cell[1]) - low) / (high - low).max(1e-3),
            "slope" => self.heights.slope_degrees(cell, self.grid.cell),
            "curvature" => self.heights.curvature(cell, self.grid.cell),
            "x" => self.grid.to_map(self.grid.centre(cell))[0] as f32,
            "y" => self.grid.to_map(self.grid.centre(cell))[1] as f32,
            _ => footprints[index].map_or(0.0, |footprint| footprint.at(cell)),
        };
        let mut stack = Vec::new();
        let values = cells(self.grid.size).map(|cell| expression.evaluate_on(&mut stack, |index| input(index, cell)));
        Ok(Raster::new(self.grid.size, values.collect()))
    }
}
