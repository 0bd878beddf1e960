//! The masks that follow from the heights and the drainage alone: slope, curvature, ambient occlusion and rivers.

use glam::Vec2;

use crate::fields::{Footprints, Grid, GroundBelow};
use crate::raster::{Raster, cells};

/// Ambient occlusion is worked out on at most this many cells a side.
const OCCLUSION_CELLS: u32 = 1024;
const HORIZON_DIRECTIONS: u32 = 8;
/// The samples along each direction, whose distances grow in equal ratios to a tenth of the map.
const HORIZON_SAMPLES: u32 = 8;
/// A stream fades in between these fractions of the map's area.
const STREAM_AREAS: [f32; 2] = [0.002, 0.02];
/// This fraction of the cells has a curvature beyond the ends of its scale.
const CLIPPED_CURVATURE: f32 = 0.01;

/// In degrees.
pub(super) fn slope(grid: &Grid, heights: &Raster) -> Raster {
    grid.raster(cells(grid.size).map(|cell| heights.slope_degrees(cell, grid.cell)).collect())
}

/// The change of slope across a cell, positive on ridges.
pub(super) fn curvature(grid: &Grid, heights: &Raster) -> Raster {
    grid.raster(cells(grid.size).map(|cell| heights.curvature(cell, grid.cell)).collect())
}

/// The magnitude that all but the sharpest creases stay within.
pub(super) fn usual_curvature(curvatures: &Raster) -> f32 {
    let mut magnitudes: Vec<_> = curvatures.values.iter().map(|value| value.abs()).collect();
    let rank = ((1.0 - CLIPPED_CURVATURE) * (magnitudes.len() - 1) as f32) as usize;
    magnitudes.select_nth_unstable_by(rank, f32::total_cmp).1.max(1e-6)
}

/// The fraction of the sky that each cell sees, from the elevation of its horizon.
pub(super) fn occlusion(grid: &Grid, heights: &Raster) -> Raster {
    let longest = grid.size[0].max(grid.size[1]);
    let coarse = if longest > OCCLUSION_CELLS { grid.spanned_by(OCCLUSION_CELLS) } else { grid.clone() };
    let ground = GroundBelow::new(&coarse, heights.clone().resampled(coarse.size), Footprints::default(), &[]);
    let nearest = coarse.cell[0].max(coarse.cell[1]) as f32;
    let ratio = (0.1 * longest.min(OCCLUSION_CELLS) as f32).max(1.0).powf(1.0 / (HORIZON_SAMPLES - 1) as f32);
    let offsets = |direction: u32| {
        let toward = Vec2::from_angle(std::f32::consts::TAU * (direction as f32 + 0.5) / HORIZON_DIRECTIONS as f32);
        (0..HORIZON_SAMPLES).map(|sample| nearest * ratio.powi(sample as i32)).map(|run| (run * toward, run)).collect()
    };
    let directions: Vec<Vec<(Vec2, f32)>> = (0..HORIZON_DIRECTIONS).map(offsets).collect();
    let openness = |cell: [u32; 2]| {
        let (place, here) = (glam::DVec2::from(coarse.centre(cell)).as_vec2(), ground.heights.at(cell[0], cell[1]));
        let open = |samples: &Vec<(Vec2, f32)>| {
            let rises = samples.iter().map(|(offset, run)| (ground.height_near(place + *offset) - here) / run);
            let tangent = rises.fold(0.0, f32::max);
            1.0 - tangent / tangent.hypot(1.0)
        };
        directions.iter().map(open).sum::<f32>() / HORIZON_DIRECTIONS as f32
    };
    coarse.raster(cells(coarse.size).map(openness).collect()).resampled(grid.size)
}

/// From 0 to 1: the `drawn` rivers, and the streams that the drainage areas in m² imply on dry land.
pub(super) fn rivers(grid: &Grid, areas: &Raster, drawn: &[f32], is_sea: impl Fn(usize) -> bool) -> Raster {
    let [across, down] = grid.whole().extent();
    let [least, most] = STREAM_AREAS.map(|fraction| fraction * (across * down) as f32);
    let streams =
        areas.clone().resampled(grid.size).values.into_iter().map(|area| (area / least).ln() / (most / least).ln());
    let river =
        |(index, stream): (usize, f32)| if is_sea(index) { 0.0 } else { stream.clamp(0.0, 1.0).max(drawn[index]) };
    grid.raster(streams.enumerate().map(river).collect())
}
