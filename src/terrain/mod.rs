//! The ground that a world starts from: a heightmap, or a generator.

mod generate;
mod settings;

pub(crate) use settings::TerrainSettings;
use settings::{Generator, Nodata};

use crate::error::{Error, Result, bail};
use crate::fields::{Grid, Inputs};
use crate::gpu::Gpu;
use crate::raster::{Place, Raster};
use crate::settings::FileName;

const DEFAULT_CELLS: [u32; 2] = [512, 512];
const DEFAULT_CELL_METRES: f64 = 10.0;
const DEFAULT_RELIEF_SHARE: f64 = 0.15;
/// Far past any planet's relief, so a height beyond it is an undeclared marker for no data.
const MAX_HEIGHT: f32 = 1e5;

pub(crate) struct Terrain {
    pub grid: Grid,
    /// In metres, with no data where there is a wall.
    pub heights: Raster,
    /// The lowest and highest ground.
    pub height_range: [f32; 2],
    pub georeferenced: bool,
}

impl Terrain {
    pub fn new(gpu: &Gpu, settings: &TerrainSettings, seed: u32, inputs: &mut Inputs) -> Result<Self> {
        if settings.height_range.is_some_and(|[low, high]| low > high) {
            return Err(Error::at_key("terrain.height_range", "the lower height comes first"));
        }
        if let Some(file) = &settings.file {
            return import(gpu, settings, file, inputs).map_err(|cause| Error::at_key("terrain.file", cause));
        }
        let size = settings.cells.unwrap_or(DEFAULT_CELLS);
        let cell = cell_metres(settings, size, [DEFAULT_CELL_METRES; 2]);
        let grid = Grid { size, cell, place: Place::local(size, cell) };
        grid.check(gpu).map_err(|cause| Error::at_key("terrain.cells", cause))?;

        let [low, high] = height_range(settings, &grid);
        let heights = match settings.generator.unwrap_or_default() {
            Generator::Flat => grid.raster(vec![low as f32; grid.cell_count()]),
            Generator::Perlin | Generator::Ridged => generate::noise(gpu, settings, seed, &grid, [low, high], inputs)?,
        };
        Ok(Self::of(grid, heights, false))
    }

    pub fn of(grid: Grid, heights: Raster, georeferenced: bool) -> Self {
        let height_range = heights.statistics().map_or([0.0; 2], |statistics| [statistics.min, statistics.max]);
        Self { grid, heights, height_range, georeferenced }
    }

    /// The ground nearest to a point in metres east and south of the north-west corner. A wall counts as the lowest.
    pub fn height_near(&self, east: f32, south: f32) -> f32 {
        let [column, row] = [(0, east), (1, south)].map(|(axis, metres)| {
            (metres / self.grid.cell[axis] as f32 - 0.5).clamp(0.0, (self.grid.size[axis] - 1) as f32)
        });
        let at = |column: f32, row: f32| self.heights.at(column as u32, row as u32).max(self.height_range[0]);
        let along = |row: f32| at(column, row) + column.fract() * (at(column.ceil(), row) - at(column, row));
        along(row) + row.fract() * (along(row.ceil()) - along(row))
    }
}

fn import(gpu: &Gpu, settings: &TerrainSettings, file: &FileName, inputs: &mut Inputs) -> Result<Terrain> {
    let mut heights = inputs.raster(file)?;
    let mut warn = |warning: &str| inputs.warn(&file.0, warning);
    let size = settings.cells.unwrap_or(heights.size);
    if heights.place.is_none() && settings.cell_size.or(settings.width).is_none() {
        warn(&format!(
            "it has no cell size, so {DEFAULT_CELL_METRES} m is used; set `terrain.cell_size` or `terrain.width`"
        ));
    }
    let own_cell = heights.cell_size().unwrap_or([DEFAULT_CELL_METRES; 2]);
    let cell = cell_metres(
        settings,
        size,
        [0, 1].map(|axis| own_cell[axis] * (f64::from(heights.size[axis]) / f64::from(size[axis]))),
    );
    let place =
        heights.place.as_ref().map_or_else(|| Place::local(size, cell), |place| place.regridded(heights.size, size));
    let placed_cell = place.cell_metres(size);
    if (0..2).any(|axis| (placed_cell[axis] / cell[axis] - 1.0).abs() > 0.01) {
        warn(&format!(
            "its cells are simulated as {cell:.2?} m, but points and outputs keep its own of {placed_cell:.2?} m"
        ));
    }
    let grid = Grid { size, cell, place };
    grid.check(gpu).map_err(|cause| Error::in_file(&file.0, cause))?;

    if let Some(full_scale) = heights.full_scale {
        let [low, high] = height_range(settings, &grid);
        if settings.height_range.is_none() {
            warn(&format!(
                "it holds no metres, so black to white is taken as {low} to {high:.0} m; set `terrain.height_range`"
            ));
        }
        if full_scale < 256.0 {
            warn("it has only 8 bits, so slopes will show terraces; a 16-bit PNG avoids them");
        }
        heights.map(|code| (low + (high - low) * f64::from(code) / f64::from(full_scale)) as f32);
    } else {
        if settings.height_range.is_some() {
            warn("it holds metres, so `terrain.height_range` is ignored; `terrain.height_scale` stretches it");
        }
        heights.map(|height| (f64::from(height) * settings.height_scale) as f32);
    }
    match heights.statistics() {
        Some(statistics) if statistics.min.abs().max(statistics.max.abs()) > MAX_HEIGHT => bail!(
            "{}: its heights run from {} to {} m, past the limit of ±{MAX_HEIGHT}; is one a nodata value that the file does not declare?",
            file.0,
            statistics.min,
            statistics.max
        ),
        Some(statistics) if [-9999.0, -32767.0, -32768.0].contains(&statistics.min) => {
            warn(&format!(
                "its lowest height is {} m, which looks like a nodata value that the file does not declare",
                statistics.min
            ));
        }
        Some(statistics) if f64::from(statistics.max - statistics.min) > 100.0 * grid.extent()[0] => {
            warn("it is over 100 times as high as it is wide; if its cell size is in degrees, set `terrain.cell_size`");
        }
        _ => {}
    }

    let mut heights = heights.resampled(size);
    if heights.statistics().is_none() {
        bail!("{}: no cell has data", file.0);
    }
    if settings.nodata == Nodata::Fill {
        heights.fill_ground();
    }
    let georeferenced = heights.place.is_some();
    Ok(Terrain::of(grid, heights, georeferenced))
}

/// `natural` is the cell's size when the scene gives none. A width keeps its proportions.
fn cell_metres(settings: &TerrainSettings, size: [u32; 2], natural: [f64; 2]) -> [f64; 2] {
    match (settings.cell_size, settings.width) {
        (Some(side), _) => [side; 2],
        (_, Some(width)) => natural.map(|side| width / f64::from(size[0]) * (side / natural[0])),
        _ => natural,
    }
}

fn height_range(settings: &TerrainSettings, grid: &Grid) -> [f64; 2] {
    settings.height_range.unwrap_or([0.0, (DEFAULT_RELIEF_SHARE * grid.extent()[0]).min(9000.0)])
}
