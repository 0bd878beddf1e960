//! The ground that a world starts from: a heightmap, or a generator.

mod coast;
mod crests;
mod depressions;
mod generate;
mod horizon;
mod import;
mod island;
mod layers;
mod mask;
mod ridges;
mod settings;

use generate::Generation;
pub(crate) use horizon::Horizon;
use settings::Generator;
pub(crate) use settings::{Crop, GeneratorSettings, Nodata, TerrainSettings, Upsampling};

use crate::error::{Error, Result};
use crate::fields::{Grid, Inputs};
use crate::gpu::Gpu;
use crate::raster::Raster;

const DEFAULT_CELLS: [u32; 2] = [512, 512];
const DEFAULT_CELL_METRES: f64 = 10.0;
/// The greatest height in metres. It is far past any planet's relief, so a height beyond it is an undeclared nodata
/// value.
pub(crate) const MAX_HEIGHT: f32 = 1e5;

/// A world's starting ground, on the CPU.
pub(crate) struct Terrain {
    pub grid: Grid,
    /// The heights in metres, with no data at walls. A wall is a heightmap's missing cell that is left unfilled, and it
    /// holds no water.
    pub heights: Raster,
    /// The heights of the lowest and the highest ground.
    pub height_range: [f32; 2],
    pub georeferenced: bool,
    /// The latitude of the map's centre in degrees, if its coordinate system is known.
    pub latitude: Option<f64>,
}

/// The ground that a scene describes, which can be evaluated on its own grid or on a coarser one.
pub(crate) struct TerrainSource<'a> {
    pub grid: Grid,
    settings: &'a TerrainSettings,
    seed: u32,
    /// The heights in metres that replace the generator's: a heightmap's, or those from `set_heights`.
    file: Option<Raster>,
}

impl<'a> TerrainSource<'a> {
    /// Reads the scene's heightmap, if it has one, and works out the grid. It also tells `inputs` whether the terrain
    /// is georeferenced.
    pub fn new(gpu: &Gpu, settings: &'a TerrainSettings, seed: u32, inputs: &mut Inputs) -> Result<Self> {
        settings.height_range.map_or(Ok(()), |range| check_order("terrain", range))?;
        if let Some(file) = &settings.file {
            let imported = import::import(gpu, settings, file, inputs);
            let (grid, heights) = imported.map_err(|cause| Error::at_key("terrain.file", cause))?;
            inputs.georeferenced = heights.place.is_some();
            return Ok(Self { grid, settings, seed, file: Some(heights) });
        }
        let size = settings.cells.unwrap_or(DEFAULT_CELLS);
        let cell = cell_metres(settings, size, [DEFAULT_CELL_METRES; 2]);
        let grid = Grid::local(size, cell);
        grid.check(gpu).map_err(|cause| Error::at_key("terrain.cells", cause))?;
        Ok(Self { grid, settings, seed, file: None })
    }

    /// Uses these heights, which are on its own grid, in place of its file's or its generator's.
    pub fn set_heights(&mut self, heights: Raster) {
        self.file = Some(heights);
    }

    /// Fills the holes of its heightmap once, so that `heights` can give windows of it.
    pub fn fill_holes(&mut self) {
        self.file.iter_mut().for_each(Raster::fill_ground);
    }

    /// Warns of what a heightmap's resampling and its missing cells will do to a flood. `has_rain` says that the map is
    /// one that should drain.
    pub fn warn_of_flood_faults(&self, has_rain: bool, inputs: &mut Inputs) {
        let (Some(file), Some(name)) = (&self.file, &self.settings.file) else { return };
        let crests = (!self.settings.keep_crests).then(|| crests::warning(file, &self.grid)).flatten();
        let mask = has_rain.then(|| mask::warning(file, self.settings.nodata)).flatten();
        crests.into_iter().chain(mask).for_each(|warning| inputs.warn(&name.title(), &warning));
    }

    /// Returns the heights on a grid in metres, with no data where there is a wall.
    pub fn heights(&self, gpu: &Gpu, grid: &Grid, inputs: &mut Inputs) -> Result<Raster> {
        let Self { settings, seed, .. } = *self;
        let mut heights = match &self.file {
            Some(file) if settings.upsampling == Upsampling::Cubic || grid.is_window() => grid.cubic(file),
            Some(file) => file.clone().resampled(grid.size),
            None => {
                let shape = settings.shape();
                let height_range = height_range(settings, &grid.whole());
                Generation { shape, key: "terrain".into(), seed, tiles: settings.tile, height_range }
                    .run(gpu, grid, inputs)?
            }
        };
        if let Some(file) = settings.file.as_ref().filter(|_| *grid == self.grid && heights.statistics().is_none()) {
            return Err(Error::at_key("terrain.file", format!("{}: no cell has data", file.title())));
        }
        if let Some(file) = self.file.as_ref().filter(|_| settings.keep_crests && !grid.is_window()) {
            crests::restore(file, &mut heights);
        }
        if settings.nodata == Nodata::Fill {
            heights.fill_ground();
        }
        layers::apply(gpu, settings, seed, grid, &mut heights, inputs)?;
        let Some(file) = settings.file.as_ref().filter(|_| !grid.is_window()) else { return Ok(heights) };
        if settings.breach_depth > 0.0 {
            depressions::breach(&mut heights, settings.breach_depth as f32);
        }
        if settings.nodata == Nodata::Open && *grid == self.grid {
            depressions::warning(&heights).into_iter().for_each(|warning| inputs.warn(&file.title(), &warning));
        }
        Ok(heights)
    }
}

impl TerrainSettings {
    /// Keeps the map that is now on `grid`, and gives it this many cells along its longer side.
    pub fn set_resolution(&mut self, grid: &Grid, side: u32) {
        let longest = grid.size[0].max(grid.size[1]);
        self.cells =
            Some(grid.size.map(|own| (f64::from(own) * f64::from(side) / f64::from(longest)).round().max(2.0) as u32));
        if self.cell_size.take().is_some() || self.file.is_none() {
            self.width = Some(grid.extent()[0]);
        }
        if self.file.is_some() {
            self.upsampling = Upsampling::Cubic;
        }
    }
}

impl GeneratorSettings {
    /// Generates heights from 0 to 1 on a grid. The sea floor of `island` is below 0.
    pub fn generate(&self, gpu: &Gpu, grid: &Grid, key: &str, seed: u32, inputs: &mut Inputs) -> Result<Raster> {
        let height_range = [if self.generator == Some(Generator::Island) { -0.2 } else { 0.0 }, 1.0];
        // `flat` lies at the bottom of its range, where it would add nothing.
        let height_range = if self.generator == Some(Generator::Flat) { [1.0; 2] } else { height_range };
        Generation { shape: self.shape(), key: key.into(), seed, tiles: false, height_range }.run(gpu, grid, inputs)
    }
}

impl Terrain {
    pub fn of(grid: Grid, heights: Raster, georeferenced: bool) -> Self {
        let whole = grid.whole();
        let latitude = georeferenced.then(|| whole.place.latitude(whole.size)).flatten();
        Self { height_range: heights.range(), grid, heights, georeferenced, latitude }
    }

    /// Returns the whole map's longer side, in metres.
    pub fn width(&self) -> f32 {
        let [across, down] = [0, 1].map(|axis| self.grid.cell[axis] * f64::from(self.grid.part().whole[axis]));
        across.max(down) as f32
    }

    /// Returns the ground's height nearest to a point, in metres east and south of the north-west corner. It
    /// interpolates as `shaders/render/heightfield.wgsl` does. A wall counts as the lowest ground.
    pub fn height_near(&self, east: f32, south: f32) -> f32 {
        let last = self.grid.size.map(|side| (side - 1) as f32);
        let [column, row] = [(0, east), (1, south)]
            .map(|(axis, metres)| (metres / self.grid.cell[axis] as f32 - 0.5).clamp(0.0, last[axis]));
        let at = |column: f32, row: f32| {
            self.heights.at(column.min(last[0]) as u32, row.min(last[1]) as u32).max(self.height_range[0])
        };
        clamped_cubic(row, |row| clamped_cubic(column, |column| at(column, row)))
    }
}

/// Interpolates the heights at integer positions by a Catmull-Rom spline, clamped between the two nearest.
fn clamped_cubic(position: f32, height: impl Fn(f32) -> f32) -> f32 {
    let [a, b, c, d] = [-1.0, 0.0, 1.0, 2.0].map(|offset| height(position.floor() + offset));
    let t = position.fract();
    let rise = 0.5 * t * (c - a + t * (2.0 * (a - b) + 4.0 * (c - b) - (d - b) + t * (3.0 * (b - c) + d - a)));
    (b + rise).clamp(b.min(c), b.max(c))
}

/// Returns the cell size in metres. `natural` is the size when the scene gives none, and a given width keeps its
/// proportions.
fn cell_metres(settings: &TerrainSettings, size: [u32; 2], natural: [f64; 2]) -> [f64; 2] {
    match (settings.cell_size, settings.width) {
        (Some(side), _) => [side; 2],
        (_, Some(width)) => natural.map(|side| width / f64::from(size[0]) * (side / natural[0])),
        _ => natural,
    }
}

/// Returns the scene's height range, or else a default in proportion to the map's width, up to a width of 60 km.
fn height_range(settings: &TerrainSettings, grid: &Grid) -> [f64; 2] {
    let fractions = if settings.generator == Some(Generator::Island) { [-0.02, 0.1] } else { [0.0, 0.15] };
    settings.height_range.unwrap_or(fractions.map(|fraction| fraction * grid.extent()[0].min(60_000.0)))
}

fn check_order(table: &str, [low, high]: [f64; 2]) -> Result<()> {
    if low > high {
        return Err(Error::at_key(format!("{table}.height_range"), "the lower height comes first"));
    }
    Ok(())
}
