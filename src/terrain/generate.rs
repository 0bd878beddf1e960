//! Fractal noise, evaluated on the GPU in world metres.

use wgpu::TextureFormat::R32Float;

use super::{Generator, TerrainSettings};
use crate::error::Result;
use crate::fields::{Grid, Inputs};
use crate::gpu::{Bindings, Commands, Gpu, Texture, mirror};
use crate::raster::Raster;

/// Finer octaves than this are lost to f32 positions.
const MAX_OCTAVES: f64 = 16.0;

mirror! {
    struct Recipe {
        extent: [f32; 2],
        tilt: [f32; 2],
        feature_size: f32,
        octaves: f32,
        warp: f32,
        valley: f32,
        seed: u32,
        ridged: u32,
    }
}

/// Ground that runs exactly from `low` to `high`.
pub(super) fn noise(
    gpu: &Gpu,
    settings: &TerrainSettings,
    seed: u32,
    grid: &Grid,
    [low, high]: [f64; 2],
    inputs: &mut Inputs,
) -> Result<Raster> {
    let hurst = inputs.field::<TerrainSettings>(grid, "terrain.hurst", &settings.hurst)?;
    let heights = Texture::new(gpu, "heights", grid.size, R32Float);
    heights.write(gpu, &(0..grid.cell_count()).map(|index| hurst.at(index)).collect::<Vec<_>>())?;

    let feature_size = settings.feature_size.unwrap_or(grid.extent()[0] / 2.0);
    let recipe = Recipe {
        extent: grid.extent().map(|side| side as f32),
        tilt: settings.tilt.map(|rise| rise as f32),
        feature_size: feature_size as f32,
        // The last octave's lattice spans two cells.
        octaves: (feature_size / grid.cell[0]).log2().clamp(1.0, MAX_OCTAVES) as f32,
        warp: settings.warp as f32,
        valley: settings.valley as f32,
        seed,
        ridged: (settings.generator == Some(Generator::Ridged)).into(),
    };
    let mut commands = Commands::new(gpu);
    commands.run(
        "terrain/generate",
        grid.size,
        &Bindings::new().constants("recipe", &recipe).texture("heights", &heights),
    );
    commands.submit()?;

    let mut raster = grid.raster(heights.read(gpu)?);
    let (min, max) =
        raster.statistics().map_or((0.0, 0.0), |statistics| (f64::from(statistics.min), f64::from(statistics.max)));
    let stretch = if max > min { (high - low) / (max - min) } else { 0.0 };
    raster.map(|value| (low + (f64::from(value) - min) * stretch) as f32);
    Ok(raster)
}
