//! The samples and the tiles that an engine gets.

use super::{Engine, Export};
use crate::error::{Result, bail};
use crate::fields::Grid;
use crate::raster::{Samples, cells};

/// The landscape sizes that Unreal recommends. The two smallest are used only when asked for.
const UNREAL_SIZES: [u32; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
const UNITY_SIZES: [u32; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
/// The quads along a side of an Unreal component, for the sizes above. Both sides of a landscape share one.
const UNREAL_COMPONENTS: [u32; 3] = [63, 126, 254];
/// The most components along a side of an Unreal landscape.
const MAX_COMPONENTS: u32 = 32;
/// The samples along a side of Terrain3D's default region.
const REGION: u32 = 256;
/// The regions that Terrain3D has on each side of its origin.
const REGIONS_EACH_WAY: u32 = 16;
/// The least and the greatest vertex spacing of Terrain3D, in metres.
const GODOT_SPACINGS: [f64; 2] = [0.25, 100.0];
/// To keep within that spacing, a Terrain3D export gets more samples by default, up to this many along a side.
const GODOT_MAX_REFINED_SIDE: u32 = 4096;
const MAX_SIZE: u32 = 16_384;
/// By default a Blender export has at most this many samples along a side, as more are too heavy to open.
const BLENDER_DEFAULT_SIDE: u32 = 2049;
/// A Blender export has at most the square of this many samples, which is near the 4 GiB limit of a `.glb`.
const BLENDER_MAX_SIDE: u32 = 8000;
const MAX_TILES: u32 = 64;
/// An engine's size is chosen if it keeps at least this fraction of the cells, so that 1024 get Unreal's 1009.
const MIN_SIZE_FRACTION: f64 = 0.9;

/// How a world is resampled and cut into tiles for one export.
#[derive(Clone)]
pub(crate) struct Layout {
    pub engine: Engine,
    /// The value of `Export::size` that gives this layout.
    pub side: u32,
    /// The columns and rows of samples in one tile.
    pub size: [u32; 2],
    /// The columns and rows of tiles.
    pub tiles: [u32; 2],
    /// Metres between samples.
    pub spacing: [f64; 2],
    /// The metres from the centre of the first cell to that of the last. An engine's sizes may reach further to the
    /// east or the south, and the samples there are padding.
    pub land_metres: [f64; 2],
    /// A cell's width and height in metres.
    cell: [f64; 2],
    /// The one tile to write, if not all are.
    only: Option<[u32; 2]>,
    /// The build's cell at the corner of the window that the tile is sampled from.
    origin: [u32; 2],
    pub is_build: bool,
}

pub(super) struct Tile {
    /// Its column and row, from the north-west.
    pub place: [u32; 2],
    pub samples: Samples,
    /// What its files' names end with, such as `_x1_y0`; empty if there is only one tile.
    pub suffix: String,
}

impl Engine {
    /// The samples along a side that the engine accepts; empty if it takes any number.
    pub(crate) fn sizes(self) -> &'static [u32] {
        match self {
            Self::Unreal => &UNREAL_SIZES,
            Self::Unity => &UNITY_SIZES,
            _ => &[],
        }
    }
}

impl Export {
    /// Refuses a size or a number of tiles that no world could be exported with. It needs no world, so it is quick.
    pub fn check(&self) -> Result<()> {
        let sizes = self.engine.sizes();
        let title = self.engine.title();
        match self.size {
            Some(size) if !sizes.is_empty() && !sizes.contains(&size) => {
                let sizes: Vec<_> = sizes.iter().map(u32::to_string).collect();
                bail!("{title} has no size of {size}; its sizes are {}", sizes.join(", "))
            }
            Some(size) if !(2..=MAX_SIZE).contains(&size) => bail!("a size is from 2 to {MAX_SIZE}, not {size}"),
            _ if !self.tiles.iter().all(|count| (1..=MAX_TILES).contains(count)) => {
                bail!("there are 1 to {MAX_TILES} tiles each way, not {} × {}", self.tiles[0], self.tiles[1])
            }
            _ => match self.tile {
                Some([x, y]) if x >= self.tiles[0] || y >= self.tiles[1] => {
                    let [columns, rows] = self.tiles;
                    bail!("there is no tile {x},{y} among {columns} × {rows}; they count from 0,0 in the north-west")
                }
                _ => Ok(()),
            },
        }
    }
}

impl Layout {
    /// Chooses the samples of each tile: the export's own size, or else the smallest of the engine's that keeps nearly
    /// every cell.
    pub fn new(export: &Export, grid: &Grid) -> Result<Self> {
        let layout = Self::plan(export, grid, between_centres(grid))?;
        let [columns, rows] = layout.whole();
        if layout.engine == Engine::Blender && u64::from(columns) * u64::from(rows) > u64::from(BLENDER_MAX_SIDE).pow(2)
        {
            bail!("{columns} × {rows} samples do not fit in a .glb; the limit is {}² in all", BLENDER_MAX_SIDE);
        }
        if layout.engine == Engine::Gis && columns.max(rows) > MAX_SIZE {
            bail!("{columns} × {rows} samples is over the limit of {MAX_SIZE} a side, unless they are built");
        }
        Ok(layout)
    }

    /// The layout of a build, and its grid, which covers the `scene`'s with one cell for each sample of the land.
    pub fn for_build(export: &Export, scene: &Grid) -> Result<(Self, Grid)> {
        let mut planned = Self::plan(export, scene, between_centres(scene))?;
        let mut grid = scene.regridded(planned.whole());
        let mut spacing = grid.cell;
        // These have one spacing, so the land takes the nearest number of square cells, and the rest is padding.
        if matches!(export.engine, Engine::Unreal | Engine::Godot) {
            planned = Self::plan(&export.clone().size(planned.side), scene, scene.extent())?;
            let [across, down] = scene.regridded(planned.land_samples()).cell;
            spacing = [across.max(down); 2];
            grid = scene.regridded(scene.extent().map(|metres| ((metres / spacing[0]).round() as u32).max(2)));
        }
        let land_metres = [0, 1].map(|axis| f64::from(grid.size[axis] - 1) * spacing[axis]);
        Ok((Self { spacing, cell: spacing, land_metres, is_build: true, ..planned }, grid))
    }

    /// The layout that writes one tile of a build, from a `window` of its grid.
    pub(super) fn for_tile(&self, place: [u32; 2], window: &Grid) -> Self {
        Self { only: Some(place), origin: window.origin(), ..*self }
    }

    fn plan(export: &Export, grid: &Grid, land_metres: [f64; 2]) -> Result<Self> {
        export.check()?;
        let Export { engine, tiles, tile: only, .. } = *export;
        let (size, spacing, origin) = Default::default();
        let unplanned =
            Self { engine, side: 0, size, tiles, spacing, land_metres, cell: grid.cell, only, origin, is_build: false };
        let layout = match engine {
            Engine::Unreal => unplanned.in_components(export.size),
            Engine::Godot => unplanned.in_regions(export.size),
            Engine::Unity | Engine::Blender | Engine::Gis => unplanned.fitted(export.size),
        };
        let [columns, rows] = layout.whole();
        if engine == Engine::Godot && columns.max(rows) > MAX_SIZE {
            bail!("{columns} × {rows} samples is over the limit of {MAX_SIZE} a side");
        }
        Ok(layout)
    }

    /// The quads that a tile needs along each axis to keep every cell. Game engines need them to be square.
    fn wanted_quads(&self) -> [f64; 2] {
        let is_square = !matches!(self.engine, Engine::Blender | Engine::Gis);
        let quad = if is_square { [self.cell[0].min(self.cell[1]); 2] } else { self.cell };
        [0, 1].map(|axis| self.land_metres[axis] / quad[axis] / f64::from(self.tiles[axis]))
    }

    /// The smallest of the engine's sizes, from `least` up, that keeps nearly every cell.
    fn listed_side(&self, least: u32) -> Option<u32> {
        let [across, down] = self.wanted_quads();
        let sizes = self.engine.sizes().iter().copied();
        sizes
            .clone()
            .find(|size| *size >= least && f64::from(size - 1) >= MIN_SIZE_FRACTION * across.max(down))
            .or(sizes.max())
    }

    /// A layout whose outer samples lie on the outer cells, with a spacing of its own along each axis.
    fn fitted(self, side: Option<u32>) -> Self {
        let quads = self.wanted_quads();
        let longer = quads[0].max(quads[1]);
        let most = if self.engine == Engine::Blender {
            BLENDER_DEFAULT_SIDE / self.tiles[0].max(self.tiles[1])
        } else {
            MAX_SIZE
        };
        let side = side.or(self.listed_side(0)).unwrap_or((whole_number_over(longer) + 1).min(most));
        let size = quads.map(|quads| match self.engine {
            Engine::Unity => side,
            _ => (f64::from(side - 1) * quads / longer).round().max(1.0) as u32 + 1,
        });
        let spacing = [0, 1].map(|axis| self.land_metres[axis] / f64::from(self.tiles[axis] * (size[axis] - 1)));
        Self { side, size, spacing, ..self }
    }

    /// Unreal's layout: one spacing, and whole components of one size. The shorter side is padded.
    fn in_components(self, side: Option<u32>) -> Self {
        let side = side.or(self.listed_side(UNREAL_SIZES[2])).unwrap_or(UNREAL_SIZES[2]);
        let component =
            UNREAL_COMPONENTS.into_iter().find(|quads| side - 1 <= MAX_COMPONENTS * quads).unwrap_or(side - 1);
        let metres = [0, 1].map(|axis| self.land_metres[axis] / f64::from(self.tiles[axis]));
        let spacing = metres[0].max(metres[1]) / f64::from(side - 1);
        let size = metres.map(|metres| whole_number_over(metres / spacing).next_multiple_of(component) + 1);
        Self { side, size, spacing: [spacing; 2], ..self }
    }

    /// Terrain3D's layout: one spacing, and whole regions that share no border. Both sides may be padded.
    fn in_regions(self, given_side: Option<u32>) -> Self {
        let side = match given_side {
            // Padding inside each of several tiles would break up the land, so their side is rounded up instead.
            Some(side) if self.tiles != [1; 2] => side.next_multiple_of(REGION),
            Some(side) => side,
            None => self.default_side_in_regions(),
        };
        let spacing_along =
            |axis: usize| self.land_metres[axis] / (f64::from(self.tiles[axis]) * f64::from(side) - 1.0);
        let mut spacing = spacing_along(0).max(spacing_along(1));
        // Only cells that are finer than Terrain3D's least spacing are a reason to scale the land.
        if given_side.is_none() && self.cell[0].min(self.cell[1]) >= GODOT_SPACINGS[0] {
            spacing = spacing.max(GODOT_SPACINGS[0]);
        }
        let size = self.samples_in_tile(spacing).map(whole_regions);
        let layout = Self { side, size, spacing: [spacing; 2], ..self };
        Self { size: size.map(|side| side.next_multiple_of(layout.region())), ..layout }
    }

    /// The side in whole regions that is nearest to one sample for each cell. Cells that are wider than Terrain3D's
    /// greatest spacing get more samples, unless that makes too many.
    fn default_side_in_regions(&self) -> u32 {
        let side_for = |spacing: f64| self.samples_in_tile(spacing).into_iter().fold(0.0, f64::max);
        let every_cell = side_for(self.cell[0].min(self.cell[1]));
        let nearest = (every_cell / f64::from(REGION)).round() as u32 * REGION;
        let mut side = nearest.max(whole_regions(MIN_SIZE_FRACTION * every_cell));
        let refined = whole_regions(side_for(GODOT_SPACINGS[1]));
        if refined.saturating_mul(self.tiles[0].max(self.tiles[1])) <= GODOT_MAX_REFINED_SIDE {
            side = side.max(refined);
        }
        side.min(MAX_SIZE)
    }

    /// The samples that the land takes in each tile at this spacing, if tiles share no border.
    fn samples_in_tile(&self, spacing: f64) -> [f64; 2] {
        [0, 1].map(|axis| (self.land_metres[axis] / spacing + 1.0) / f64::from(self.tiles[axis]))
    }

    /// The samples from the start of one tile to that of the next. Tiles share their borders, except in Terrain3D.
    pub(super) fn tile_step(&self) -> [u32; 2] {
        self.size.map(|side| if self.engine == Engine::Godot { side } else { side - 1 })
    }

    /// The columns and rows of samples in all the tiles together.
    pub fn whole(&self) -> [u32; 2] {
        [0, 1].map(|axis| (self.tiles[axis] - 1) * self.tile_step()[axis] + self.size[axis])
    }

    /// The columns and rows of the samples that reach over the land. Any others are padding.
    pub(super) fn land_samples(&self) -> [u32; 2] {
        [0, 1].map(|axis| (whole_number_over(self.land_metres[axis] / self.spacing[axis]) + 1).min(self.whole()[axis]))
    }

    pub(super) fn is_padded(&self) -> bool {
        self.land_samples() != self.whole()
    }

    /// From a tile's first sample to its last, in metres.
    pub fn tile_metres(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.spacing[axis] * f64::from(self.size[axis] - 1))
    }

    /// Every tile, row by row from the north-west.
    pub(super) fn each_tile(&self) -> impl Iterator<Item = Tile> {
        cells(self.tiles).map(|place| self.tile(place))
    }

    /// The tiles whose files are to be written.
    pub(super) fn written_tiles(&self) -> Vec<Tile> {
        self.only.map_or_else(|| self.each_tile().collect(), |place| vec![self.tile(place)])
    }

    pub(super) fn tile(&self, place @ [x, y]: [u32; 2]) -> Tile {
        Tile {
            place,
            samples: Samples {
                stride: [0, 1].map(|axis| self.spacing[axis] / self.cell[axis]),
                corner: [0, 1].map(|axis| place[axis] * self.tile_step()[axis]),
                size: self.size,
                origin: self.origin,
            },
            suffix: if self.tiles == [1; 2] { String::new() } else { format!("_x{x}_y{y}") },
        }
    }

    /// The tile that a place belongs to, given in metres east and south of the first sample.
    pub(super) fn tile_at(&self, place: [f64; 2]) -> [u32; 2] {
        [0, 1]
            .map(|axis| ((place[axis] / self.spacing[axis]) as u32 / self.tile_step()[axis]).min(self.tiles[axis] - 1))
    }

    /// Converts metres from the corner of a whole `grid` to metres from the first sample.
    pub(super) fn past_first_sample(&self, grid: &Grid, place: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (f64::from(place[axis]) - grid.centre([0, 0])[axis]) * (self.cell[axis] / grid.cell[axis]))
    }

    /// The samples along a side of a Terrain3D region. A very large map needs larger ones than the default.
    pub(super) fn region(&self) -> u32 {
        let [columns, rows] = self.whole();
        if columns.max(rows) > 2 * REGIONS_EACH_WAY * REGION { 2 * REGION } else { REGION }
    }

    /// Where the first sample lies in Terrain3D, in samples. A map that would not fit on one side of the origin is
    /// centred.
    pub(super) fn first_in_regions(&self) -> [i32; 2] {
        let region = self.region();
        self.whole().map(|side| {
            if side > REGIONS_EACH_WAY * region { -((side / 2).next_multiple_of(region) as i32) } else { 0 }
        })
    }

    /// The nearest spacing to the samples' own that Terrain3D accepts, in metres.
    pub(super) fn vertex_spacing(&self) -> f64 {
        self.spacing[0].clamp(GODOT_SPACINGS[0], GODOT_SPACINGS[1])
    }

    /// The engine's metres in one real metre. It is 1, unless Terrain3D cannot take the samples' spacing.
    pub(super) fn world_scale(&self) -> f64 {
        if self.engine == Engine::Godot { self.vertex_spacing() / self.spacing[0] } else { 1.0 }
    }

    /// Converts metres east and south of the first sample, and up, to the engine's own axes and unit. Unreal counts in
    /// centimetres, and Unity counts north from the map's south edge.
    pub(super) fn in_engine(&self, [east, south, up]: [f64; 3]) -> [f64; 3] {
        match self.engine {
            Engine::Unreal => [east, south, up].map(|metres| 100.0 * metres),
            Engine::Unity => [east, up, self.tile_metres()[1] * f64::from(self.tiles[1]) - south],
            Engine::Godot => {
                let [west, north] = self.first_in_regions().map(|samples| f64::from(samples) * self.spacing[0]);
                [west + east, up, north + south].map(|metres| self.world_scale() * metres)
            }
            Engine::Blender | Engine::Gis => [east, 0.0 - south, up],
        }
    }
}

/// The metres from the centre of a grid's first cell to that of its last.
fn between_centres(grid: &Grid) -> [f64; 2] {
    [0, 1].map(|axis| f64::from(grid.size[axis] - 1) * grid.cell[axis])
}

/// Rounds a number of samples up to whole Terrain3D regions.
fn whole_regions(samples: f64) -> u32 {
    whole_number_over(samples).next_multiple_of(REGION)
}

/// Rounds up to a whole number of at least 1, but not from a mere rounding error above one.
fn whole_number_over(number: f64) -> u32 {
    ((number - 1e-6).ceil() as u32).max(1)
}
