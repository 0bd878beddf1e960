//! The state of the stack after one entry.

use std::sync::Arc;

use wgpu::TextureFormat::{R32Float, Rg32Float};

use super::Land;
use super::cache::Thumbnail;
use crate::error::{Error, Result};
use crate::fields::{Footprints, Geology, Grid};
use crate::gpu::{Gpu, Texture};
use crate::raster::Raster;
use crate::surface::drainage;
use crate::terrain::MAX_HEIGHT;

/// The clearance of a cell that has nothing to keep clear of, in metres. `shaders/stack/entry.wgsl` has the same.
pub(super) const FAR: f32 = 1e7;
/// The finished land's drainage is worked out on at most this many cells a side.
const DRAINAGE_CELLS: u32 = 1024;

#[derive(Clone)]
pub(super) struct Stage {
    pub heights: Texture,
    /// The distance to protected ground (x) and to a river's channel (y). It is one texel until there is either.
    pub clearances: Texture,
    pub footprints: Footprints,
    /// What each erosion so far wore away and laid down.
    pub erosions: Vec<Arc<Erosion>>,
    /// One for each enabled entry so far, if the stack is cached.
    pub thumbnails: Vec<Thumbnail>,
    /// Whether each cell is a wall. It is empty if none is.
    walls: Arc<[bool]>,
    /// The terrain file's marker for no data.
    nodata: Option<f64>,
    /// All the warnings up to here.
    pub warnings: Vec<String>,
    /// The memory that it shares with no earlier stage.
    pub bytes: u64,
}

/// Depths in metres, on the grid that the erosion ran on.
pub(super) struct Erosion {
    wear: Raster,
    deposit: Raster,
    sand: Option<Raster>,
}

impl Erosion {
    /// Takes the land's geology, times a weight for each of its cells. There is none if the land was not eroded.
    pub fn of(land: &Land, weight: impl Fn(usize) -> f32) -> Option<Arc<Self>> {
        let depths = |depth: fn(&Geology) -> f32| {
            let weighted = land.geology.iter().enumerate().map(|(index, cell)| weight(index) * depth(cell));
            Raster::new(land.grid.size, weighted.collect())
        };
        let sand = land.sand.iter().enumerate().map(|(index, sand)| weight(index) * sand);
        let sand = (!land.sand.is_empty()).then(|| Raster::new(land.grid.size, sand.collect()));
        (!land.geology.is_empty())
            .then(|| Self { wear: depths(|cell| cell.wear), deposit: depths(|cell| cell.deposit), sand }.into())
    }

    pub fn bytes(&self) -> u64 {
        (2 + u64::from(self.sand.is_some())) * size_of_val(&self.wear.values[..]) as u64
    }
}

impl Stage {
    /// The stage before the first entry.
    pub fn of(gpu: &Gpu, land: Land, warnings: &[String]) -> Result<Self> {
        let erosion = Erosion::of(&land, |_| 1.0);
        let mut ground = land.heights;
        let walls = ground.values.iter().map(|height| height.is_nan());
        let walls = if ground.nodata_cells() > 0 { walls.collect() } else { Arc::default() };
        ground.fill_ground();
        let heights = Texture::new(gpu, "heights", ground.size, R32Float);
        heights.write(gpu, &ground.values)?;
        let clearances = Texture::new(gpu, "clearances", [1; 2], Rg32Float);
        clearances.write(gpu, &[[FAR; 2]])?;
        Ok(Self {
            heights,
            clearances,
            footprints: Footprints::default(),
            bytes: size_of_val(&ground.values[..]) as u64 + erosion.as_ref().map_or(0, |erosion| erosion.bytes()),
            erosions: Vec::from_iter(erosion),
            thumbnails: Vec::new(),
            walls,
            nodata: ground.nodata,
            warnings: warnings.to_vec(),
        })
    }

    /// Reads the land back.
    pub fn finish(&self, gpu: &Gpu, grid: &Grid) -> Result<Land> {
        let mut heights = Raster { nodata: self.nodata, ..grid.raster(self.heights.read(gpu)?) };
        if !heights.values.iter().all(|height| height.abs() <= MAX_HEIGHT) {
            return Err(Error::at_key("stack", format!("it takes the ground past the limit of ±{MAX_HEIGHT} m")));
        }
        let geology = if self.erosions.is_empty() { Vec::new() } else { self.geology(grid, &heights) };
        let walls = heights.values.iter_mut().zip(self.walls.iter()).filter(|(_, is_wall)| **is_wall);
        walls.for_each(|(height, _)| *height = f32::NAN);
        Ok(Land { grid: grid.clone(), heights, geology, sand: self.sand(grid), footprints: self.footprints.clone() })
    }

    /// The sand that all the erosions left, which is empty if none left any.
    fn sand(&self, grid: &Grid) -> Vec<f32> {
        let layers = self.erosions.iter().filter_map(|erosion| Some(erosion.sand.clone()?.resampled(grid.size).values));
        layers.reduce(|sum, layer| sum.iter().zip(layer).map(|(sum, sand)| sum + sand).collect()).unwrap_or_default()
    }

    /// The sums of all the erosions, with the drainage of the finished ground.
    fn geology(&self, grid: &Grid, heights: &Raster) -> Vec<Geology> {
        let areas = drainage(grid, heights, DRAINAGE_CELLS).resampled(grid.size).values;
        let mut cells: Vec<_> = areas.into_iter().map(|drainage| Geology { drainage, ..Default::default() }).collect();
        for erosion in &self.erosions {
            let [wear, deposit] =
                [&erosion.wear, &erosion.deposit].map(|depths| depths.clone().resampled_cubic(grid.size));
            for ((cell, wear), deposit) in cells.iter_mut().zip(wear.values).zip(deposit.values) {
                cell.wear += wear.max(0.0);
                cell.deposit += deposit.max(0.0);
            }
        }
        let [least, most] =
            cells.iter().fold([f32::MAX, 0.0], |[least, most], cell| [cell.wear.min(least), cell.wear.max(most)]);
        cells.iter_mut().for_each(|cell| cell.relative_wear = (cell.wear - least) / (most - least).max(1e-6));
        cells
    }
}
