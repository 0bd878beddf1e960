//! Everything that an export reads from a world, on the world's own cells.

use super::water_maps::WaterMaps;
use super::{Engine, Layout, relief_masks};
use crate::error::Result;
use crate::fields::{Grid, Ground, RIVERS};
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
    pub name: &'static str,
    /// `share` stands for a fraction.
    pub unit: &'static str,
    pub values: Raster,
}

impl ExportData {
    /// Reads the heights, the terrain types' weights and the masks back from a world.
    pub fn of(world: &World, layout: &Layout) -> Result<Self> {
        let gpu = world.gpu();
        let grid = world.grid().clone();
        let baker = Baker::new(world)?;
        let heights =
            grid.raster(world.fields().read::<Ground>()?.iter().map(|cell| cell.base + cell.change).collect());
        // A rounded peak may rise between cells, so the range is that of the samples.
        let ranges: Vec<_> = match layout.engine {
            Engine::Gis => Vec::from_iter(world.layer(Layer::Height)?.statistics()),
            _ => {
                let mut ranges = Vec::new();
                for (index, tile) in layout.each_tile().enumerate() {
                    gpu.report("Measuring the heights", index, cell_count(layout.tiles))?;
                    ranges.extend(heights.sampled(&tile.samples).statistics());
                }
                ranges
            }
        };
        let [low, high] =
            ranges.iter().fold([f32::MAX, f32::MIN], |[low, high], tile| [low.min(tile.min), high.max(tile.max)]);
        let has_codes = matches!(layout.engine, Engine::Unreal | Engine::Unity);
        let range = [low, if has_codes && high - low < MIN_RANGE { low + 1.0 } else { high }].map(f64::from);

        let stems = files::safe_names(baker.types.iter().map(|kind| kind.name.as_str()));
        let splat_layers = (baker.types.iter().zip(stems).zip(baker.surface.read_weights(gpu)?).enumerate())
            .map(|(rank, ((kind, stem), weights))| SplatLayer { kind: kind.clone(), rank, stem, weights })
            .filter(|splat| splat.weights.iter().any(|weight| *weight > 0))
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
        let water_maps = WaterMaps::of(world, &heights, &water)?;
        let areas = drainage(&grid, &heights, FLOW_CELLS);
        let sea_level = world.settings().sea_level().map_or(f32::MIN, |level| level as f32);
        let drawn = world.footprints().values(RIVERS, grid.size);
        let rivers = relief_masks::rivers(&grid, &areas, &drawn, |index| heights.values[index] < sea_level);
        let masks = [
            ("flow", "m²", areas),
            ("wear", "m", wear),
            ("deposit", "m", deposit),
            ("snow", "share", snow),
            ("water", "m", shallows),
            ("water_depth", "m", water),
            ("slope", "degrees", relief_masks::slope(&grid, &heights)),
            ("curvature", "change of slope", relief_masks::curvature(&grid, &heights)),
            ("occlusion", "share", relief_masks::occlusion(&grid, &heights)),
            ("rivers", "share", rivers),
        ];
        let has_holes = walls.values.contains(&1.0) || layout.is_padded();
        let masks = masks.into_iter().chain(has_holes.then_some(("holes", "share", walls)));
        let mut masks: Vec<_> = masks.map(|(name, unit, values)| Mask { name, unit, values }).collect();
        // A GIS gets the footprints and the landforms among the layers.
        let unit_of = |name: &str| match LANDFORM_MASKS.iter().find(|(known, _)| *known == name) {
            Some((_, unit)) => Some(*unit),
            None => name.starts_with("mask_").then_some("share"),
        };
        for name in world.output_layers().into_iter().filter(|_| layout.engine != Engine::Gis) {
            let Some(unit) = unit_of(name) else { continue };
            let mut values = world.layer_named(name)?;
            values.map(|value| value.max(0.0));
            masks.push(Mask { name, unit, values });
        }
        Ok(Self { gpu: gpu.clone(), grid, heights, range, baker, splat_layers, masks, water: water_maps })
    }

    pub fn mask(&self, name: &str) -> Option<&Raster> {
        self.masks.iter().find(|mask| mask.name == name).map(|mask| &mask.values)
    }

    /// The metres from one 16-bit code to the next.
    pub fn code_step(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(u16::MAX)
    }
}
