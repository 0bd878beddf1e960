//! Sorts the rivers' reaches into tiles of the map, so that a cell tests only those near it.

use glam::{DVec2, Vec3Swizzles};

use super::centreline::Centreline;
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::raster::cell_count;

shader_struct!("meanders/stamp", Reach);

/// As in `shaders/meanders/stamp.wgsl`: the cells along a tile's side, and the widths within which a river acts.
const TILE_CELLS: u32 = 16;
const INFLUENCE: f64 = 2.5;

/// Binds `reaches`, and `tile_starts`, which gives each tile's range of them.
pub(super) fn bind_reaches(gpu: &Gpu, grid: &Grid, lines: &[Centreline], width: f64) -> Bindings {
    let tiles = grid.size.map(|side| side.div_ceil(TILE_CELLS));
    let tile_size = DVec2::from(grid.cell) * f64::from(TILE_CELLS);
    let last_tile = DVec2::from(tiles.map(f64::from)) - 1.0;
    let tile_of = |point: DVec2| (point / tile_size).clamp(DVec2::ZERO, last_tile).as_uvec2();
    let mut listed = Vec::new();
    for pair in lines.iter().flat_map(|line| line.0.windows(2)) {
        let [from, to] = [pair[0], pair[1]].map(|point| point.xy());
        let [low, high] = [from.min(to) - INFLUENCE * width, from.max(to) + INFLUENCE * width].map(tile_of);
        let reach = Reach {
            start: from.as_vec2().into(),
            end: to.as_vec2().into(),
            levels: [pair[0].z as f32, pair[1].z as f32],
        };
        listed.extend(
            (low.y..=high.y).flat_map(|row| (low.x..=high.x).map(move |column| (row * tiles[0] + column, reach))),
        );
    }
    listed.sort_by_key(|(tile, _)| *tile);
    let start = |tile: usize| listed.partition_point(|(own, _)| (*own as usize) < tile) as u32;
    let starts: Vec<_> = (0..=cell_count(tiles)).map(start).collect();
    let reaches: Vec<_> = listed.into_iter().map(|(_, reach)| reach).collect();
    Bindings::new()
        .buffer("reaches", &Buffer::structs(gpu, "reaches", &reaches))
        .buffer("tile_starts", &Buffer::array(gpu, "tile_starts", &starts))
}
