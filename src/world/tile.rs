//! The world of one tile of a build. It is only to be exported: its ground is the terrain and the stack on a window of
//! the fine grid, and the rest of its state is interpolated from the overview.

use std::sync::Arc;

use glam::UVec2;

use super::World;
use super::build::{carved, use_planet_site};
use super::overview::{FIELD_NAMES, HEIGHTS, TERRAIN, WATER_LEVEL, channel_key, evolved_change, kept_channel};
use crate::error::{Error, Result};
use crate::fields::{
    Assets, CellField, FieldSpec, Grid, Ground, GroundBelow, Inputs, MeanDepth, Overview, SurfaceWater, WALL,
};
use crate::gpu::{Gpu, WaterKernel};
use crate::plants::{EcosystemSettings, Plant, plants_of_window};
use crate::raster::{Raster, cells};
use crate::scene::{Scene, Settings};
use crate::stack::{Bounds, CoarseChange, Land, Stack, StackCache, needed_regions};
use crate::system::{RuleInputs, Setup};
use crate::terrain::{Terrain, TerrainSource};
use crate::water::WaterSettings;

/// The cells around a tile that its surface rules, its colours and its masks read.
const HALO_CELLS: u32 = 32;
/// The memory that a cell of a window takes while its tile is made, on the GPU and the CPU together.
const BYTES_PER_CELL: u64 = 190;

/// Makes the worlds of tiles, and holds what they share.
pub(crate) struct TileMaker<'a> {
    settings: &'a Settings,
    grid: &'a Grid,
    overview: &'a Overview,
    source: TerrainSource<'a>,
    assets: Assets,
    georeferenced: bool,
    evolved: CoarseChange,
    rule_inputs: RuleInputs,
}

impl<'a> TileMaker<'a> {
    /// `grid` is the whole build's, and `overview` is being read.
    pub fn new(gpu: &Gpu, scene: &'a Scene, grid: &'a Grid, overview: &'a Overview) -> Result<Self> {
        let settings = &scene.settings;
        let (mut assets, mut warnings) = (scene.assets.clone(), Vec::new());
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        let mut source = TerrainSource::new(gpu, &settings.terrain, settings.seed, inputs)?;
        use_planet_site(gpu, settings, &mut source, inputs)?;
        source.fill_holes();
        let georeferenced = inputs.georeferenced;
        let coarse: Grid = overview.kept_value("grid")?;
        let [terrain, heights] = [TERRAIN, HEIGHTS].map(|key| overview.kept(key).map(|kept| coarse.linear(kept)));
        let evolved = evolved_change(overview, coarse.size)?;
        let rule_inputs = RuleInputs::for_tiles(gpu, &Terrain::of(coarse, terrain?, georeferenced), &heights?)?;
        Ok(Self { settings, grid, overview, source, assets, georeferenced, evolved, rule_inputs })
    }

    /// The world of `size` cells from `corner` on, with their halo. Cells past the grid's end are left out.
    pub fn world(&mut self, gpu: &Gpu, corner: [u32; 2], size: [u32; 2]) -> Result<World> {
        let whole = UVec2::from(self.grid.size);
        let first = UVec2::from(corner).min(whole).saturating_sub(UVec2::splat(HALO_CELLS));
        let end = (UVec2::from(corner) + UVec2::from(size) + HALO_CELLS).min(whole);
        let window = self.grid.window(first.into(), (end - first).into());
        let Land { heights, footprints, .. } = self.land(gpu, &window)?;

        let nodata = self.overview.kept_value::<Option<String>>("nodata")?.and_then(|marker| marker.parse().ok());
        let mut with_walls = Raster { nodata, ..heights.clone() };
        let walls = with_walls.values.iter_mut().zip(window.linear(self.overview.kept(TERRAIN)?).values);
        walls.filter(|(_, coarse)| coarse.is_nan()).for_each(|(height, _)| *height = f32::NAN);
        let [range, starting_range] = self.overview.kept_value("height_range")?;
        let terrain = Terrain { height_range: range, ..Terrain::of(window.clone(), with_walls, self.georeferenced) };
        let ground = GroundBelow::new(&window, heights.clone(), footprints, &self.settings.footprint_names());
        let ground = GroundBelow { height_range: starting_range, ..ground };

        let scene = Scene { settings: self.look(), assets: self.assets.clone(), ..Scene::default() };
        // No step is taken, so the kernels need not be timed.
        let mut world =
            World::unconfigured(&gpu.with_kernel(WaterKernel::March), scene, terrain, ground, None, Vec::new())?;
        let World { scene, state, scheduler, warnings, .. } = &mut world;
        state.rule_inputs = self.rule_inputs.clone();
        let inputs = state.inputs(&mut scene.assets, warnings);
        scheduler.configure(state, Setup::start(inputs))?;
        // The next tile then reads no file again, and decodes none of the artwork.
        self.assets = scene.assets.clone();
        self.rule_inputs = state.rule_inputs.clone();
        self.fill_fields(&mut world, &heights).map(|()| world)
    }

    /// The plants of a tile's world and of its halo, with their positions on the whole map.
    pub fn plants(&mut self, world: &World, settings: &EcosystemSettings) -> Result<Vec<Plant>> {
        let mut warnings = Vec::new();
        let mut inputs = world.state.inputs(&mut self.assets, &mut warnings);
        inputs.overview = self.overview.clone();
        plants_of_window(&world.state, settings, &mut inputs)
    }

    /// The heights and the footprints of a window. They are worked out on a wider one, with the halo that they need.
    fn land(&mut self, gpu: &Gpu, window: &Grid) -> Result<Land> {
        let Self { settings, grid, overview, .. } = *self;
        let cell = grid.longer_side() as f32;
        let regions = needed_regions(&settings.stack, grid, overview, Bounds::of(window).grown(cell));
        // The mask of each of the terrain's layers may read its neighbours.
        let [first, end] = regions[0].grown((2 * settings.terrain.layers.len() + 1) as f32 * cell).cells(grid);
        let wider = grid.window(first.into(), (end - first).into());
        wider.check(gpu).and_then(|()| wider.check_memory(gpu, BYTES_PER_CELL, 0)).map_err(|cause| {
            let [columns, rows] = wider.size;
            let remedy = "use more tiles of a smaller size, or a shorter reach for `warp`, `smooth` and `detail`";
            Error::of_kind(
                cause.kind(),
                format!("a tile and its halo of {columns} × {rows} cells do not fit; {remedy}"),
            )
        })?;

        // The overview has given the warnings.
        let mut warnings = Vec::new();
        let inputs = &mut Inputs::new(&mut self.assets, &mut warnings, self.georeferenced);
        inputs.overview = overview.clone();
        let base = |inputs: &mut Inputs| carved(gpu, settings, &self.source, &wider, inputs, &|_| Ok(()));
        let land = if settings.has_stack() {
            let stack = Stack {
                gpu,
                grid: &wider,
                regions: &regions,
                entries: &settings.stack,
                seed: settings.seed,
                sea_level: settings.sea_level(),
                cache: &StackCache::none(),
                evolve: World::evolved,
                report: &|_| gpu.report("Shaping the land", 0, 1),
            };
            stack.build(0, &base, inputs)?
        } else {
            base(inputs)?
        };
        let corner = (UVec2::from(window.origin()) - first).into();
        let heights = window.raster(self.evolved.over(window, &land.heights.cropped(corner, window.size)));
        Ok(Land { footprints: land.footprints.cropped(corner, window.size), ..Land::bare(window.clone(), heights) })
    }

    /// The settings that say how the land looks, with no system that runs.
    fn look(&self) -> Settings {
        let Settings { seed, stack, surface, sky, picture, weather, .. } = self.settings.clone();
        let level = self.settings.sea_level();
        let has_water = self.settings.water().is_some() || level.is_some();
        let water = has_water.then(|| WaterSettings { level, ..Default::default() });
        let mut look = Settings { seed, stack, surface, sky, picture, weather, water, ..Default::default() };
        look.weather.strikes.clear();
        look
    }

    /// Gives a tile's fields the overview's values, over its own `heights`.
    fn fill_fields(&self, world: &mut World, heights: &Raster) -> Result<()> {
        let window = world.grid().clone();
        let names: Vec<String> = self.overview.kept_value(FIELD_NAMES)?;
        let rises = window.cubic(self.overview.kept(&channel_key(&Ground::SPEC, 1))?).values;
        let beds: Vec<_> = heights.values.iter().zip(&rises).map(|(base, rise)| base + rise).collect();
        let levels = window.linear(self.overview.kept(WATER_LEVEL)?).values;
        let sea_level = self.settings.sea_level().map_or(f32::MIN, |level| level as f32);
        // Standing water keeps its level over the finer ground, and a film its depth.
        let depth = |index: usize, coarse: f32| match levels[index] {
            level if level.is_nan() => coarse.max(sea_level - beds[index]),
            level => (level - beds[index]).max(0.0),
        };
        let terrain = Arc::clone(&world.state.terrain);
        let value = |field: &FieldSpec, channel: usize, index: usize, coarse: f32| match (field.name, channel) {
            (name, 0) if name == Ground::SPEC.name => heights.values[index],
            (name, 1) if name == Ground::SPEC.name => rises[index],
            (name, 0) if name == SurfaceWater::SPEC.name => {
                if terrain.heights.values[index].is_nan() {
                    WALL
                } else {
                    beds[index]
                }
            }
            (name, 1) if name == SurfaceWater::SPEC.name => depth(index, coarse),
            (name, 0) if name == MeanDepth::SPEC.name => depth(index, coarse),
            _ => coarse,
        };
        let fields = world.scheduler.all_fields(&world.state.config);
        for field in fields.iter().filter(|field| names.iter().any(|name| name == field.name)) {
            let border = usize::from(field.ghost_cells);
            let row_length = window.size[0] as usize + 2 * border;
            let mut texels = vec![0.0; field.shape(&window).iter().product()];
            for channel in 0..field.channels {
                let coarse = kept_channel(self.overview, field, channel, &window)?;
                for (index, [column, row]) in cells(window.size).enumerate() {
                    let texel = (row as usize + border) * row_length + column as usize + border;
                    texels[texel * field.channels + channel] = value(field, channel, index, coarse[index]);
                }
            }
            world.state.fields.set_allocated(field, true);
            world.fields().texture_of(field).write(world.gpu(), &texels)?;
        }
        Ok(())
    }
}
