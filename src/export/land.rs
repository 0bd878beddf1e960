//! All that an export reads of a world, on the world's own cells.

use super::{Engine, Layout};
use crate::error::Result;
use crate::fields::Grid;
use crate::files;
use crate::raster::Raster;
use crate::render::Baker;
use crate::surface::{TerrainType, drainage};
use crate::world::{Layer, World};

/// Drainage is worked out on the CPU, on at most this many cells a side.
const FLOW_CELLS: u32 = 2048;
/// A level map still needs a range to scale by, in metres.
const LEAST_RANGE: f32 = 1e-3;

pub(super) struct Land {
    pub grid: Grid,
    /// With a smooth surface over its walls.
    pub heights: Raster,
    /// The metres of the lowest and the highest code.
    pub range: [f64; 2],
    pub baker: Baker,
    /// The terrain types that cover any ground, from the highest priority down.
    pub covers: Vec<Cover>,
    pub masks: Vec<Mask>,
}

pub(super) struct Cover {
    pub kind: TerrainType,
    pub rank: usize,
    /// Its part of a file's name.
    pub stem: String,
    /// In 255ths.
    pub weights: Vec<u8>,
}

pub(super) struct Mask {
    pub name: &'static str,
    pub unit: &'static str,
    pub values: Raster,
}

impl Land {
    pub fn of(world: &World, layout: &Layout) -> Result<Self> {
        let (gpu, grid, baker) = (&world.gpu, world.fields.grid.clone(), Baker::new(world)?);
        let heights =
            grid.raster(world.fields.ground.read::<[f32; 4]>(gpu)?.iter().map(|texel| texel[0] + texel[1]).collect());
        // A rounded peak may rise between cells, so the range is that of the samples.
        let ranges: Vec<_> = match layout.engine {
            Engine::Gis => Vec::from_iter(world.layer(Layer::Height)?.statistics()),
            _ => layout.each_tile().filter_map(|tile| heights.sampled(&tile.samples).statistics()).collect(),
        };
        let [low, high] =
            ranges.iter().fold([f32::MAX, f32::MIN], |[low, high], tile| [low.min(tile.min), high.max(tile.max)]);
        let has_codes = matches!(layout.engine, Engine::Unreal | Engine::Unity);
        let range = [low, if has_codes && high - low < LEAST_RANGE { low + 1.0 } else { high }].map(f64::from);

        let stems = files::safe_names(baker.types.iter().map(|kind| kind.name.as_str()));
        let covers = (baker.types.iter().zip(stems).zip(baker.surface.read_weights(gpu)?).enumerate())
            .map(|(rank, ((kind, stem), weights))| Cover { kind: kind.clone(), rank, stem, weights })
            .filter(|cover| cover.weights.iter().any(|weight| *weight > 0))
            .collect();

        let ([wear, deposit], mut water) = (world.wear_and_deposit()?, world.layer(Layer::Water)?);
        let walls = grid.raster(water.values.iter().map(|depth| f32::from(depth.is_nan())).collect());
        water.map(|depth| depth.max(0.0));
        let masks = [
            ("flow", "m²", drainage(&grid, &heights, FLOW_CELLS)),
            ("wear", "m", wear),
            ("deposit", "m", deposit),
            ("snow", "share", grid.raster(baker.surface.overlay.read(gpu)?)),
            ("water", "m", water),
        ];
        let masks = masks.into_iter().chain(walls.values.contains(&1.0).then_some(("holes", "share", walls)));
        let masks = masks.map(|(name, unit, values)| Mask { name, unit, values }).collect();
        Ok(Self { grid, heights, range, baker, covers, masks })
    }

    /// The metres from one 16-bit code to the next.
    pub fn code_step(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(u16::MAX)
    }
}
