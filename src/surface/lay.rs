//! The lay of the land at the start: where its water would gather, and how high its valley floors are.
//! Both are broad, so they are worked out once, on a small grid.

use half::f16;

use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::{Gpu, Texture};
use crate::raster::{Lattice, Raster, cells};

const MOST_CELLS: u32 = 384;
/// Valley floors are the lowest ground in each of this many districts across the map.
const DISTRICTS: u32 = 10;
/// A gentler slope holds water no longer.
const LEAST_SLOPE: f32 = 0.01;

/// `shaders/surface/lay.wgsl` gives its channels.
pub(crate) fn lay_of_land(gpu: &Gpu, grid: &Grid, heights: &Raster, [low, high]: [f32; 2]) -> Result<Texture> {
    let grid = grid.spanned_by(MOST_CELLS.min(grid.size[0].max(grid.size[1])));
    let mut ground = Raster::new(grid.size, heights.window(grid.size, [0.0; 2], heights.size.map(f64::from)));
    ground.map(|height| height.max(low));
    let floors = valley_floors(&ground, grid.spanned_by(DISTRICTS).size);
    let texel = |((area, slope), floor): ((f32, f32), f32)| {
        let wetness = (area / grid.cell[0] as f32 / slope.max(LEAST_SLOPE)).ln();
        [area.ln(), wetness, (floor - low) / (high - low).max(1e-6), 0.0].map(|value| f16::from_f32(value).to_bits())
    };
    let texture = Texture::new(gpu, "lay", grid.size, wgpu::TextureFormat::Rgba16Float);
    texture.write(gpu, &drain(&grid, &ground.values).into_iter().zip(floors).map(texel).collect::<Vec<_>>())?;
    Ok(texture)
}

/// The area that drains through each cell in m², on a grid of at most `most_cells` a side. No cell may be missing.
pub(crate) fn drainage(grid: &Grid, heights: &Raster, most_cells: u32) -> Raster {
    let grid = grid.spanned_by(most_cells.min(grid.size[0].max(grid.size[1])));
    grid.raster(drain(&grid, &heights.clone().resampled(grid.size).values).into_iter().map(|(area, _)| area).collect())
}

/// Each cell's drainage area and steepest slope. A cell shares its water among all lower neighbours (Quinn 1991).
fn drain(grid: &Grid, ground: &[f32]) -> Vec<(f32, f32)> {
    let lattice = Lattice { size: grid.size, wraps: [false; 2], joins_corners: true };
    let border = (0..ground.len()).filter(|index| lattice.around(*index).count() < 8);
    let mut found = vec![(grid.cell_area() as f32, 0.0); ground.len()];
    let mut is_drained = vec![false; ground.len()];
    for [cell, way_out] in lattice.flood(ground, border).into_iter().rev().map(|link| link.map(|index| index as usize))
    {
        is_drained[cell] = true;
        let run = |side: usize| grid.cell[0] as f32 * if side < 4 { 1.0 } else { std::f32::consts::SQRT_2 };
        let lower = lattice.around(cell).filter(|(other, _)| !is_drained[*other] && ground[*other] < ground[cell]);
        let slopes: Vec<_> = lower.map(|(other, side)| (other, (ground[cell] - ground[other]) / run(side))).collect();
        let (area, total) = (found[cell].0, slopes.iter().map(|(_, slope)| slope * slope).sum::<f32>());
        found[cell].1 = slopes.iter().map(|(_, slope)| *slope).fold(0.0, f32::max);
        if total > 0.0 {
            slopes.into_iter().for_each(|(other, slope)| found[other].0 += area * (slope * slope / total));
        } else if way_out != cell {
            found[way_out].0 += area;
        }
    }
    found
}

fn valley_floors(ground: &Raster, districts: [u32; 2]) -> Vec<f32> {
    let mut floors = Raster::new(districts, vec![f32::MAX; crate::raster::cell_count(districts)]);
    for (cell, height) in cells(ground.size).zip(&ground.values) {
        let [column, row] = [0, 1].map(|axis| cell[axis] * districts[axis] / ground.size[axis]);
        let floor = &mut floors.values[(row * districts[0] + column) as usize];
        *floor = floor.min(*height);
    }
    // Going by way of other grids rounds off the districts' corners.
    floors
        .resampled(districts.map(|side| side + 1))
        .resampled(districts.map(|side| 3 * side))
        .resampled(ground.size)
        .values
}
