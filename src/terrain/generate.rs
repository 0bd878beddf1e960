//! Runs the terrain generators, whose equations are in `shaders/terrain/`. They run on the GPU, in metres on the map.
//! For `island` and `dla` that gives only noise, from which the CPU shapes the heights.

use wgpu::TextureFormat::R32Float;

use super::settings::{Generator, Shape, TerrainSettings};
use super::{island, ridges};
use crate::error::Result;
use crate::fields::{Grid, Inputs};
use crate::gpu::{Bindings, Commands, Gpu, Texture, shader_struct};
use crate::raster::Raster;
use crate::settings::Field;

/// Octaves finer than this are lost to the rounding of f32 positions.
const MAX_OCTAVES: f64 = 16.0;
/// The rows in one submission, so that no driver times it out. It is a multiple of the workgroup's height, since a cell
/// must be generated only once.
const BAND_ROWS: u32 = 128;

shader_struct!("terrain/generator", GeneratorParams);

/// One generator, ready to run on any grid.
pub(super) struct Generation {
    pub shape: Shape,
    /// The key of the generator's table in the scene, for messages.
    pub key: String,
    pub seed: u32,
    /// Whether the noise repeats, so that copies of the map join without a seam.
    pub tiles: bool,
    pub height_range: [f64; 2],
}

impl Generation {
    /// Generates heights in metres that are stretched to span the height range. `flat` lies at the bottom of it.
    pub fn run(&self, gpu: &Gpu, grid: &Grid, inputs: &mut Inputs) -> Result<Raster> {
        let overview = inputs.overview.clone();
        let key = |name: &str| format!("{}.{name}", self.key);
        if let Some(shaped) = overview.find(&key("shaped")) {
            return Ok(grid.cubic(shaped));
        }
        // `kind` selects one of the methods that share a kernel.
        let (kernel, kind) = match self.shape.generator {
            Generator::Flat => return Ok(grid.raster(vec![self.height_range[0] as f32; grid.cell_count()])),
            Generator::Perlin | Generator::Island | Generator::Dla => ("terrain/fractal", 0),
            Generator::Ridged => ("terrain/fractal", 1),
            Generator::Heterogeneous => ("terrain/fractal", 2),
            Generator::Hybrid => ("terrain/fractal", 3),
            Generator::Midpoint => ("terrain/midpoint", 0),
            Generator::Sines => ("terrain/sines", 0),
            Generator::Slope => ("terrain/form", 0),
            Generator::Valley => ("terrain/form", 1),
        };
        let usual_hurst = Field::uniform(if self.shape.generator == Generator::Sines { 0.4 } else { 0.8 });
        let hurst = self.shape.hurst.as_ref().unwrap_or(&usual_hurst);
        let hurst = overview.raster(&key("hurst"), grid, || {
            let values = inputs.field::<TerrainSettings>(grid, &key("hurst"), hurst)?;
            Ok(grid.raster((0..grid.cell_count()).map(|index| values.at(index)).collect()))
        })?;
        let heights = Texture::new(gpu, "heights", grid.size, R32Float);
        // The kernel reads each cell's Hurst exponent from the texture, and overwrites it with the height.
        heights.write(gpu, &hurst.values)?;
        drop(hurst);

        for row in (0..grid.size[1]).step_by(BAND_ROWS as usize) {
            let mut commands = Commands::new(gpu);
            let parameters = GeneratorParams { corner: [0, row], ..self.parameters(grid, kind) };
            let bindings = Bindings::new().constants("generator", &parameters).texture("heights", &heights);
            commands.run(kernel, [grid.size[0], BAND_ROWS], &bindings);
            commands.submit()?;
        }

        let mut raster = grid.raster(heights.read(gpu)?);
        if self.shape.generator == Generator::Dla {
            raster.stretch([0.0, 1.0]);
            ridges::raise(gpu, &mut raster, grid, self.feature_size(grid), self.seed, self.tiles)?;
        }
        if self.shape.generator == Generator::Island {
            raster.stretch([0.0, 1.0]);
            island::raise(&mut raster, grid, &self.shape, self.seed, self.height_range);
        } else {
            raster.rescale(overview.value(&key("range"), || Ok(raster.range()))?, self.height_range);
        }
        // The CPU shapes these over the whole map, so a tile cannot make its own part.
        if matches!(self.shape.generator, Generator::Dla | Generator::Island) {
            overview.keep(&key("shaped"), &raster);
        }
        Ok(raster)
    }

    /// The width of the largest features, in metres.
    fn feature_size(&self, grid: &Grid) -> f64 {
        let default_fraction = if self.shape.generator == Generator::Island { 0.25 } else { 0.5 };
        self.shape.feature_size.unwrap_or(grid.extent()[0] * default_fraction)
    }

    fn parameters(&self, window: &Grid, kind: u32) -> GeneratorParams {
        let grid = &window.whole();
        let shape = &self.shape;
        let feature_size = self.feature_size(grid);
        let (east, north) = shape.heading.to_radians().sin_cos();
        GeneratorParams {
            extent: grid.extent().map(|side| side as f32),
            heading_direction: [east as f32, -north as f32],
            feature_size: feature_size as f32,
            // The last octave's lattice spans two cells.
            octaves: (feature_size / grid.cell[0]).log2().clamp(1.0, MAX_OCTAVES) as f32,
            warp: shape.warp as f32,
            hurst_variation: shape.hurst_variation as f32,
            threshold: shape.threshold as f32,
            seed: self.seed,
            kind,
            tiles: self.tiles.into(),
            corner: [0; 2],
            origin: window.origin(),
            whole_size: grid.size,
        }
    }
}
