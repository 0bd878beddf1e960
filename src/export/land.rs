//! Everything that an export reads from a world, on the world's own cells.

use super::water_maps::WaterMaps;
use super::{Engine, Layout, relief_masks};
use crate::error::Result;
use crate::fields::{Grid, Ground, Overview, RIVERS};
use crate::files;
use crate::gpu::Gpu;
use crate::raster::{Raster, cell_count};
use crate::render::Baker;
use crate::surface::{TerrainType, drainage};
use crate::world::{Layer, World};

/// The layers of the geological systems that become masks, with their units.
pub(super) const LANDFORM_MASKS: [(&str, &str); 6] = [
    ("ice", "m"),
    ("sand", "m"),
    ("lava", "m"),
    ("volcanic_rock", "m"),
    ("wave_exposure", "exposure"),
    ("floodplain_age", "years"),
];
/// Drainage is worked out on the CPU, on at most this many cells a side.
const FLOW_CELLS: u32 = 2048;
/// Unreal and Unity take heights as 16-bit integers, called codes. For them, a map whose heights span less than this
/// many metres is given a range of 1 m, so that the step between codes is not 0.
const MIN_RANGE: f32 = 1e-3;
/// A build fixes its range before any tile is made. Finer ground may pass the overview's by this many of the
/// overview's cells, and this fraction of its relief.
const BUILD_MARGIN_CELLS: f32 = 2.0;
const BUILD_MARGIN_RELIEF: f32 = 0.02;

/// The depth in metres that is white in `water.png`, unless no water is as deep. Rivers would be black on a sea's
/// scale.
const WHITE_DEPTH: f32 = 1.0;

pub(super) struct ExportData {
    pub gpu: Gpu,
    pub grid: Grid,
    /// The ground's height, with a smooth surface over its walls, which are the heightmap's unfilled cells.
    pub heights: Raster,
    /// The heights of the lowest and of the highest 16-bit code, in metres.
    pub range: [f64; 2],
    pub baker: Baker,
    /// The terrain types that cover any ground, from the highest priority down.
    pub splat_layers: Vec<SplatLayer>,
    pub masks: Vec<Mask>,
    pub water: Option<WaterMaps>,
    /// The names of the world's output layers.
    pub layer_names: Vec<String>,
    /// Where a build keeps what all its tiles must agree on.
    pub overview: Overview,
}

/// One terrain type's weight over the map.
pub(super) struct SplatLayer {
    pub kind: TerrainType,
    /// The type's position in order of priority.
    pub rank: usize,
    /// The type's name, made safe for a file's name.
    pub stem: String,
    /// The weight at each cell, from 0 to 255.
    pub weights: Vec<u8>,
}

/// A quantity that is exported as a grey image, for an engine's materials.
pub(super) struct Mask {
    pub name: String,
    /// `share` stands for a fraction.
    pub unit: &'static str,
    pub values: Raster,
}

impl ExportData {
    /// Reads the heights, the terrain types' weights and the masks back from a world.
    pub fn of(world: &World, layout: &Layout, overview: &Overview) -> Result<Self> {
        let gpu = world.gpu();
        let grid = world.grid().clone();
        let baker = Baker::new(world)?;
        let heights =
            grid.raster(world.fields().read::<Ground>()?.iter().map(|cell| cell.base + cell.change).collect());
        let [low, high] = overview.value("export.range", || height_range(world, &heights, layout))?;
        let has_codes = matches!(layout.engine, Engine::Unreal | Engine::Unity);
        let range = [low, if has_codes && high - low < MIN_RANGE { low + 1.0 } else { high }].map(f64::from);

        let stems = files::safe_names(baker.types.iter().map(|kind| kind.name.as_str()));
        let splat_layers = (baker.types.iter().zip(stems).zip(baker.surface.read_weights(gpu)?).enumerate())
            .map(|(rank, ((kind, stem), weights))| SplatLayer { kind: kind.clone(), rank, stem, weights })
            // The overview cannot tell which types will cover some of a build's finer ground.
            .filter(|splat| layout.is_build || splat.weights.iter().any(|weight| *weight > 0))
            .collect();

        let [wear, deposit] = world.wear_and_deposit()?;
        let mut water = world.layer(Layer::Water)?;
        let walls = grid.raster(water.values.iter().map(|depth| f32::from(depth.is_nan())).collect());
        water.map(|depth| depth.max(0.0));
        let mut shallows = water.clone();
        shallows.map(|depth| depth.min(WHITE_DEPTH));
        // The baker evaluates the surface rules with the snow cover as their overlay.
        let snow = grid.raster(baker.surface.overlay.read(gpu)?);
        // Snow follows gullies of one cell, and in an image a diagonal one would be a checkerboard.
        let snow = if layout.engine == Engine::Gis { snow } else { snow.without_checkerboard() };
        let water_maps = WaterMaps::of(world, &heights, &water, overview)?;
        let areas = match overview {
            Overview::Reading(_) => overview.kept_areas("export.flow", &grid)?,
            _ => drainage(&grid, &heights, FLOW_CELLS),
        };
        overview.keep_areas("export.flow", &areas);
        let occlusion = overview.raster("export.occlusion", &grid, || Ok(relief_masks::occlusion(&grid, &heights)))?;
        let sea_level = world.settings().sea_level().map_or(f32::MIN, |level| level as f32);
        let drawn = world.footprints().values(RIVERS, grid.size);
        let rivers = relief_masks::rivers(&grid, &areas, &drawn, |index| heights.values[index] < sea_level);
        let masks = [
            ("flow", "m²", if layout.engine == Engine::Gis { areas } else { areas.resampled(grid.size) }),
            ("wear", "m", wear),
            ("deposit", "m", deposit),
            ("snow", "share", snow),
            ("water", "m", shallows),
            ("water_depth", "m", water),
            ("slope", "degrees", relief_masks::slope(&grid, &heights)),
            ("curvature", "change of slope", relief_masks::curvature(&grid, &heights)),
            ("occlusion", "share", occlusion),
            ("rivers", "share", rivers),
        ];
        let has_holes = overview.value("export.has_walls", || Ok(walls.values.contains(&1.0)))? || layout.is_padded();
        let masks = masks.into_iter().chain(has_holes.then_some(("holes", "share", walls)));
        let masks = masks.map(|(name, unit, values)| Mask { name: name.into(), unit, values }).collect();
        let layer_names = overview.value("export.layers", || {
            let names = world.output_layers().into_iter().filter(|name| *name != Layer::Dla.name());
            Ok(names.map(str::to_owned).collect::<Vec<_>>())
        })?;
        let (gpu, overview) = (gpu.clone(), overview.clone());
        let mut land =
            Self { gpu, grid, heights, range, baker, splat_layers, masks, water: water_maps, layer_names, overview };
        // A GIS gets the footprints and the landforms among the layers.
        let unit_of = |name: &str| match LANDFORM_MASKS.iter().find(|(known, _)| *known == name) {
            Some((_, unit)) => Some(*unit),
            None => name.starts_with("mask_").then_some("share"),
        };
        for name in land.layer_names.clone().into_iter().filter(|_| layout.engine != Engine::Gis) {
            let Some(unit) = unit_of(&name) else { continue };
            let mut values = land.layer(world, &name)?;
            values.map(|value| value.max(0.0));
            land.masks.push(Mask { name, unit, values });
        }
        Ok(land)
    }

    /// One of `layer_names`. A tile of a build has its own ground, water and footprints, and interpolates the others.
    pub fn layer(&self, world: &World, name: &str) -> Result<Raster> {
        if ["height", "water"].contains(&name) || name.starts_with("mask_") {
            return world.layer_named(name);
        }
        let mut layer = self.overview.raster(&format!("layers.{name}"), &self.grid, || world.layer_named(name))?;
        // A lake is deeper over a hollow of the finer ground than it has ever been in the overview.
        if name == Layer::WaterMax.name() && matches!(self.overview, Overview::Reading(_)) {
            let peaks = layer.values.iter_mut().zip(world.layer(Layer::Water)?.values);
            peaks.filter(|(peak, depth)| depth > *peak).for_each(|(peak, depth)| *peak = depth);
        }
        Ok(layer)
    }

    pub fn mask(&self, name: &str) -> Option<&Raster> {
        self.masks.iter().find(|mask| mask.name == name).map(|mask| &mask.values)
    }

    /// The metres from one 16-bit code to the next.
    pub fn code_step(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(u16::MAX)
    }
}

/// The lowest and the highest of the heights that are exported.
fn height_range(world: &World, heights: &Raster, layout: &Layout) -> Result<[f32; 2]> {
    if layout.is_build {
        let [low, high] = heights.range();
        let margin = BUILD_MARGIN_CELLS * world.grid().longer_side() as f32 + BUILD_MARGIN_RELIEF * (high - low);
        return Ok([low - margin, high + margin]);
    }
    if layout.engine == Engine::Gis {
        return Ok(world.layer(Layer::Height)?.range());
    }
    // A rounded peak may rise between cells, so the range is that of the samples.
    let [mut low, mut high] = [f32::MAX, f32::MIN];
    for (index, tile) in layout.each_tile().enumerate() {
        world.gpu().report("Measuring the heights", index, cell_count(layout.tiles))?;
        let [own_low, own_high] = heights.sampled(&tile.samples).range();
        [low, high] = [low.min(own_low), high.max(own_high)];
    }
    Ok([low, high])
}
