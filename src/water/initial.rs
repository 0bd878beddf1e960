//! The ground, soil and water that a new world starts with.

use super::erosion::tangent;
use super::flow::MaxDepth;
use super::{ErosionSettings, WaterSettings};
use crate::error::Result;
use crate::fields::{BUILDING, Geology, Grid, Ground, Inputs, MeanDepth, PROTECTED, SurfaceWater, WALL};
use crate::raster::{Raster, cell_count, cells};
use crate::system::State;

/// Soil starts to thin at this fraction of the talus slope.
const THINNING_STARTS: f32 = 0.6;

/// Writes the terrain's heights into the ground field, with the scene's soil and hardness. Sediment that the terrain's
/// carving stage laid down adds to the soil, which thins to nothing at the talus slope. Walls, which are cells with no
/// data, get a smooth surface, so that they can be drawn.
pub(super) fn fill_ground(state: &State, settings: &ErosionSettings, inputs: &mut Inputs) -> Result<()> {
    let grid = state.grid();
    let geology = if state.fields.has::<Geology>() { state.fields.read::<Geology>()? } else { Vec::new() };
    let soil = inputs.field::<ErosionSettings>(grid, "erosion.soil", &settings.soil)?;
    let hardness = hardness(state, settings, inputs)?;
    let mut base = state.terrain.heights.clone();
    base.fill_ground();

    let talus = tangent(settings.talus_angle).max(1e-6);
    let texel = |(index, cell)| {
        let cover = ((1.0 - slope(grid, &base, cell) / talus) / (1.0 - THINNING_STARTS)).clamp(0.0, 1.0);
        let deposit = geology.get(index).map_or(0.0, |geology: &Geology| geology.deposit);
        let soil = (soil.at(index) + deposit) * cover;
        Ground { base: base.values[index], change: 0.0, soil, hardness: hardness[index] }
    };
    state.fields.write(&cells(grid.size).enumerate().map(texel).collect::<Vec<_>>())
}

/// The hardness of each cell: the scene's, or 1 where the terrain stack protects the ground.
pub(super) fn hardness(state: &State, settings: &ErosionSettings, inputs: &mut Inputs) -> Result<Vec<f32>> {
    let given = inputs.field::<ErosionSettings>(state.grid(), "erosion.hardness", &settings.hardness)?;
    let protected = state.starting_ground.footprints.values(PROTECTED, state.grid().size);
    Ok(protected.into_iter().enumerate().map(|(index, protected)| given.at(index).max(protected)).collect())
}

/// A cell's steepest downhill gradient to any of its eight neighbours. `shaders/water/mass_wasting.wgsl` measures
/// slopes the same way, so no soil starts out sliding.
fn slope(grid: &Grid, heights: &Raster, cell: [u32; 2]) -> f32 {
    let fall = |offset: [u32; 2]| {
        let [column, row] = [0, 1].map(|axis| (cell[axis] + offset[axis]).saturating_sub(1).min(grid.size[axis] - 1));
        let [east, south] = [0, 1].map(|axis| (offset[axis] as f32 - 1.0) * grid.cell[axis] as f32);
        (heights.at(cell[0], cell[1]) - heights.at(column, row)) / (east * east + south * south).sqrt()
    };
    cells([3, 3]).filter(|offset| *offset != [1, 1]).map(fall).fold(0.0, f32::max)
}

/// Writes the starting water, at rest. Each cell takes the deepest of what `depth`, `level` and the pools would give
/// it.
pub(super) fn fill_water(state: &State, settings: &WaterSettings, inputs: &mut Inputs) -> Result<()> {
    let grid = state.grid();
    let heights = state.bed();
    let given = inputs.field::<WaterSettings>(grid, "water.depth", &settings.depth)?;
    let pools: Vec<_> =
        settings.pools.iter().map(|pool| (grid.to_metres(pool.from), grid.to_metres(pool.to), pool.level)).collect();

    for (index, (from, to, _)) in pools.iter().enumerate() {
        if (0..2).any(|axis| from[axis].max(to[axis]) <= 0.0 || from[axis].min(to[axis]) >= grid.extent()[axis]) {
            inputs.warn(&format!("water.pools.{index}"), "it lies off the map, and fills nothing");
        }
    }

    let mut depths = vec![0f32; grid.cell_count()];
    let mut texels = vec![SurfaceWater { ground: WALL, ..Default::default() }; cell_count(grid.padded_size())];
    for (index, [column, row]) in cells(grid.size).enumerate().filter(|(index, _)| !heights.values[*index].is_nan()) {
        let centre = grid.centre([column, row]);
        let covering = pools
            .iter()
            .filter(|(from, to, _)| (0..2).all(|axis| (centre[axis] - from[axis]) * (centre[axis] - to[axis]) <= 0.0));
        let level = covering.map(|(.., level)| *level).chain(settings.level).fold(f64::MIN, f64::max);
        let ground = heights.values[index];
        depths[index] = given.at(index).max((level - f64::from(ground)) as f32);
        texels[(row as usize + 1) * grid.padded_size()[0] as usize + column as usize + 1] =
            SurfaceWater { ground, depth: depths[index], ..Default::default() };
    }
    for (_, [column, row]) in cells(grid.size).enumerate().filter(|(index, _)| state.buildings.covers(*index)) {
        texels[(row as usize + 1) * grid.padded_size()[0] as usize + column as usize + 1].ground = BUILDING;
    }
    state.fields.write(&texels)?;
    state.fields.write::<MaxDepth>(bytemuck::cast_slice(&depths))?;
    state.fields.write::<MeanDepth>(bytemuck::cast_slice(&depths))
}

/// Gives each face the mean of `water.velocity` in its two cells. A step of zero length then stills those that are dry.
pub(super) fn set_velocity(state: &State, settings: &WaterSettings, inputs: &mut Inputs) -> Result<()> {
    let grid = state.grid();
    let east = inputs.field::<WaterSettings>(grid, "water.velocity", &settings.velocity[0])?;
    let north = inputs.field::<WaterSettings>(grid, "water.velocity", &settings.velocity[1])?;
    let nearest = |texel: [u32; 2]| grid.index([0, 1].map(|axis| texel[axis].clamp(1, grid.size[axis]) - 1));
    let mut texels = state.fields.read::<SurfaceWater>()?;
    for (texel, [x, y]) in texels.iter_mut().zip(cells(grid.padded_size())) {
        let east = texel.east_velocity + 0.5 * (east.at(nearest([x, y])) + east.at(nearest([x + 1, y])));
        let south = texel.south_velocity - 0.5 * (north.at(nearest([x, y])) + north.at(nearest([x, y + 1])));
        // A velocity's lowest bit would mark its face as imposed.
        [texel.east_velocity, texel.south_velocity] = [east, south].map(|speed| f32::from_bits(speed.to_bits() & !1));
    }
    state.fields.write(&texels)
}
