//! The soil and water that a new world starts with.

use super::erosion::tangent;
use super::{ErosionSettings, WaterSettings};
use crate::error::Result;
use crate::fields::{Fields, Geology, Grid, Inputs, WALL};
use crate::gpu::Gpu;
use crate::raster::{Raster, cell_count, cells};
use crate::settings::Field;

/// Soil starts to thin at this share of the talus slope.
const THINNING_STARTS: f32 = 0.6;

/// `heights` has no data at walls. The ground gets a smooth surface there, for the picture.
/// What carving laid down adds to the soil.
pub(crate) fn lay_ground(
    gpu: &Gpu,
    fields: &Fields,
    heights: &Raster,
    geology: &[Geology],
    settings: &ErosionSettings,
    inputs: &mut Inputs,
) -> Result<()> {
    let grid = &fields.grid;
    let soil = inputs.field::<ErosionSettings>(grid, "erosion.soil", &settings.soil)?;
    let hardness = inputs.field::<ErosionSettings>(grid, "erosion.hardness", &settings.hardness)?;
    let mut base = heights.clone();
    base.fill_ground();

    let talus = tangent(settings.talus_angle).max(1e-6);
    let texel = |(index, cell)| {
        let cover = ((1.0 - slope(grid, &base, cell) / talus) / (1.0 - THINNING_STARTS)).clamp(0.0, 1.0);
        let deposit = geology.get(index).map_or(0.0, |geology: &Geology| geology.deposit);
        [base.values[index], 0.0, (soil.at(index) + deposit) * cover, hardness.at(index)]
    };
    fields.ground.write(gpu, &cells(grid.size).enumerate().map(texel).collect::<Vec<[f32; 4]>>())
}

pub(crate) fn harden(gpu: &Gpu, fields: &Fields, hardness: &Field, inputs: &mut Inputs) -> Result<()> {
    let hardness = inputs.field::<ErosionSettings>(&fields.grid, "erosion.hardness", hardness)?;
    let mut texels = fields.ground.read::<[f32; 4]>(gpu)?;
    texels.iter_mut().enumerate().for_each(|(index, texel)| texel[3] = hardness.at(index));
    fields.ground.write(gpu, &texels)
}

/// The steepest way down to a neighbour, as `shaders/water/slide.wgsl` sees it, so that no soil starts out sliding.
fn slope(grid: &Grid, heights: &Raster, cell: [u32; 2]) -> f32 {
    let fall = |offset: [u32; 2]| {
        let [column, row] = [0, 1].map(|axis| (cell[axis] + offset[axis]).saturating_sub(1).min(grid.size[axis] - 1));
        let [east, south] = [0, 1].map(|axis| (offset[axis] as f32 - 1.0) * grid.cell[axis] as f32);
        (heights.at(cell[0], cell[1]) - heights.at(column, row)) / (east * east + south * south).sqrt()
    };
    cells([3, 3]).filter(|offset| *offset != [1, 1]).map(fall).fold(0.0, f32::max)
}

/// Each cell takes the deepest of what `depth`, `level` and the pools would give it.
pub(crate) fn pour(
    gpu: &Gpu,
    fields: &Fields,
    heights: &Raster,
    settings: &WaterSettings,
    inputs: &mut Inputs,
) -> Result<()> {
    let grid = &fields.grid;
    let given = inputs.field::<WaterSettings>(grid, "water.depth", &settings.depth)?;
    let pools: Vec<_> =
        settings.pools.iter().map(|pool| (grid.to_metres(pool.from), grid.to_metres(pool.to), pool.level)).collect();

    for (index, (from, to, _)) in pools.iter().enumerate() {
        if (0..2).any(|axis| from[axis].max(to[axis]) <= 0.0 || from[axis].min(to[axis]) >= grid.extent()[axis]) {
            inputs.warn(&format!("water.pools.{index}"), "it lies off the map, and fills nothing");
        }
    }

    let mut depths = vec![0f32; grid.cell_count()];
    let mut texels = vec![[WALL, 0.0, 0.0, 0.0]; cell_count(grid.ringed_size())];
    for (index, [column, row]) in cells(grid.size).enumerate().filter(|(index, _)| !heights.values[*index].is_nan()) {
        let centre = grid.centre([column, row]);
        let covering = pools
            .iter()
            .filter(|(from, to, _)| (0..2).all(|axis| (centre[axis] - from[axis]) * (centre[axis] - to[axis]) <= 0.0));
        let level = covering.map(|(.., level)| *level).chain(settings.level).fold(f64::MIN, f64::max);
        let ground = heights.values[index];
        depths[index] = given.at(index).max((level - f64::from(ground)) as f32);
        texels[(row as usize + 1) * grid.ringed_size()[0] as usize + column as usize + 1] =
            [ground, depths[index], 0.0, 0.0];
    }
    fields.water.write(gpu, &texels)?;
    fields.water_max.write(gpu, &depths)?;
    fields.water_mean.write(gpu, &depths)
}
