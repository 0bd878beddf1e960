//! The soil and water that a new world starts with.

use super::erosion::tangent;
use super::{ErosionSettings, WaterSettings};
use crate::error::Result;
use crate::fields::{Fields, Grid, Inputs, WALL};
use crate::gpu::Gpu;
use crate::raster::{Raster, cell_count, cells};

/// Soil starts to thin at this share of the talus slope.
const THINNING_STARTS: f32 = 0.6;

/// `heights` has no data at walls. The ground gets a smooth surface there, for the picture.
pub(crate) fn lay_ground(gpu: &Gpu, fields: &Fields, heights: &Raster, settings: &ErosionSettings, inputs: &mut Inputs) -> Result<()> {
    let grid = &fields.grid;
    let soil = inputs.field::<ErosionSettings>(grid, "erosion.soil", &settings.soil)?;
    let hardness = inputs.field::<ErosionSettings>(grid, "erosion.hardness", &settings.hardness)?;
    let mut base = heights.clone();
    base.fill_ground();

    let talus = tangent(settings.talus_angle).max(1e-6);
    let texel = |(index, cell)| {
        let cover = ((1.0 - slope(grid, &base, cell) / talus) / (1.0 - THINNING_STARTS)).clamp(0.0, 1.0);
        [base.values[index], 0.0, soil.at(index) * cover, hardness.at(index)]
    };
    fields.ground.write(gpu, &cells(grid.size).enumerate().map(texel).collect::<Vec<[f32; 4]>>())
}

fn slope(grid: &Grid, heights: &Raster, [column, row]: [u32; 2]) -> f32 {
    let (west, east) = (column.saturating_sub(1), (column + 1).min(grid.size[0] - 1));
    let (north, south) = (row.saturating_sub(1), (row + 1).min(grid.size[1] - 1));
    let across = (heights.at(east, row) - heights.at(west, row)) / ((east - west) as f32 * grid.cell[0] as f32);
    let along = (heights.at(column, south) - heights.at(column, north)) / ((south - north) as f32 * grid.cell[1] as f32);
    across.hypot(along)
}

/// Each cell takes the deepest of what `depth`, `level` and the pools would give it.
pub(crate) fn pour(gpu: &Gpu, fields: &Fields, heights: &Raster, settings: &WaterSettings, inputs: &mut Inputs) -> Result<()> {
    let grid = &fields.grid;
    let given = inputs.field::<WaterSettings>(grid, "water.depth", &settings.depth)?;
    let pools: Vec<_> = settings.pools.iter().map(|pool| (grid.to_metres(pool.from), grid.to_metres(pool.to), pool.level)).collect();

    let mut depths = vec![0f32; grid.cell_count()];
    let mut texels = vec![[WALL, 0.0, 0.0, 0.0]; cell_count(grid.ringed_size())];
    for (index, [column, row]) in cells(grid.size).enumerate().filter(|(index, _)| !heights.values[*index].is_nan()) {
        let centre = grid.centre([column, row]);
        let covering = pools.iter().filter(|(from, to, _)| (0..2).all(|axis| (centre[axis] - from[axis]) * (centre[axis] - to[axis]) <= 0.0));
        let level = covering.map(|(.., level)| *level).chain(settings.level).fold(f64::MIN, f64::max);
        let ground = heights.values[index];
        depths[index] = given.at(index).max((level - f64::from(ground)) as f32);
        texels[(row as usize + 1) * grid.ringed_size()[0] as usize + column as usize + 1] = [ground, depths[index], 0.0, 0.0];
    }
    fields.water.write(gpu, &texels)?;
    fields.water_max.write(gpu, &depths)?;
    fields.water_mean.write(gpu, &depths)
}
