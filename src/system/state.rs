//! The state of a world that all of its systems share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::precipitation::Precipitation;
use super::rule_inputs::RuleInputs;
use super::{Buildings, Clock, ClockState, Config, GeologicalClock};
use crate::error::Result;
use crate::fields::{Assets, Fields, Footprints, Grid, GroundBelow, Inputs, Quantity, Storage};
use crate::gpu::{Bindings, Gpu, Texture, WaterKernel, lock};
use crate::raster::cell_count;
use crate::settings::{Field, Table};
use crate::terrain::{Horizon, Terrain};

#[derive(Clone)]
pub(crate) struct State {
    pub gpu: Gpu,
    /// The variant of the water step that runs. It is never `Auto`.
    pub water_kernel: WaterKernel,
    pub config: Config,
    /// The ground at time 0, or as it last evolved. Its cells with no data are walls, which hold no water.
    pub terrain: Arc<Terrain>,
    /// The ground at time 0, with the footprints of the terrain stack. It does not evolve.
    pub starting_ground: Arc<GroundBelow>,
    pub fields: Fields,
    /// Only the scheduler can advance it.
    pub clock: Clock,
    pub geological_clock: GeologicalClock,
    pub precipitation: Precipitation,
    pub buildings: Arc<Buildings>,
    pub rule_inputs: RuleInputs,
    /// The land around `terrain` once it has been needed.
    horizon: Arc<Mutex<Option<CachedHorizon>>>,
    pub revision: Revision,
}

struct CachedHorizon {
    sea_level: Option<f64>,
    land: Arc<Horizon>,
}

/// Counters of changes, which tell a renderer which of its caches are stale.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Revision {
    /// Differs between any two worlds.
    pub world: u64,
    /// Counts changes to any field.
    pub fields: u64,
    /// Counts each application of a brush that may move the ground, and each undo or redo.
    pub sculpted: u64,
    /// Counts the times that evolved land has replaced the terrain.
    pub terrain: u64,
    /// Counts changes to the plants.
    pub plants: u64,
    /// Counts changes to the clouds.
    pub clouds: u64,
}

impl State {
    pub fn new(
        gpu: &Gpu,
        water_kernel: WaterKernel,
        config: Config,
        terrain: Terrain,
        starting_ground: Arc<GroundBelow>,
        fields: Fields,
        clock: ClockState,
    ) -> Result<Self> {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Ok(Self {
            gpu: gpu.clone(),
            water_kernel,
            config,
            terrain: Arc::new(terrain),
            starting_ground,
            fields,
            clock: Clock::new(gpu, clock),
            geological_clock: GeologicalClock::default(),
            precipitation: Precipitation::new(gpu)?,
            buildings: Arc::default(),
            rule_inputs: RuleInputs::new(gpu),
            horizon: Arc::default(),
            revision: Revision { world: WORLDS.fetch_add(1, Ordering::Relaxed), ..Revision::default() },
        })
    }

    /// Takes evolved land as the terrain, and forgets what was derived from the old.
    pub fn replace_terrain(&mut self, terrain: Terrain) {
        self.terrain = Arc::new(terrain);
        self.rule_inputs.forget_analysis();
        self.horizon = Arc::default();
        self.revision.terrain += 1;
        self.revision.fields += 1;
    }

    /// The land that is drawn around the terrain, if the picture has a horizon.
    pub fn horizon(&self) -> Arc<Horizon> {
        let sea_level = self.config.environment.sea_level;
        let mut cached = lock(&self.horizon);
        cached.take_if(|cached| cached.sea_level != sea_level);
        let quilt = || Horizon::new(&self.terrain, sea_level, self.config.environment.site.seed).into();
        Arc::clone(&cached.get_or_insert_with(|| CachedHorizon { sea_level, land: quilt() }).land)
    }

    /// A reader of the scene's files and of its fields' expressions, for this world.
    pub fn inputs<'a>(&self, assets: &'a mut Assets, warnings: &'a mut Vec<String>) -> Inputs<'a> {
        Inputs::new(assets, warnings, self.terrain.georeferenced).over(&self.starting_ground)
    }

    /// Uploads the field setting `key` of the table `T`, as `Values::upload` does.
    pub fn upload_field<T: Table + Default>(&self, inputs: &mut Inputs, key: &str, field: &Field) -> Result<Texture> {
        inputs.field::<T>(self.grid(), key, field)?.upload(&self.gpu, self.grid())
    }

    pub fn grid(&self) -> &Grid {
        &self.fields.grid
    }

    /// Binds what any system's kernel may read: the grid, the fields, the mass balance, the clock and the rain.
    pub fn bindings(&self) -> Bindings {
        self.precipitation.bind(self.clock.bind(self.fields.bindings()))
    }

    /// The volume of a quantity in all the fields that store it, in m³. It waits for a readback of each.
    pub fn storage_total(&self, quantity: Quantity) -> Result<f64> {
        // The fields of a planet in orbit are only a placeholder.
        if !self.config.environment.is_on_land {
            return Ok(0.0);
        }
        let mut volumes = Vec::new();
        for (spec, texture) in self.fields.allocated() {
            let Some(Storage { channels, .. }) = spec.storage.filter(|storage| storage.quantity == quantity) else {
                continue;
            };
            let values = texture.read::<f32>(&self.gpu)?;
            let cells = spec.cells(self.grid(), &values).zip(&self.terrain.heights.values);
            let inside_walls = cells.filter(|(_, height)| !height.is_nan()).map(|(cell, _)| cell);
            let thickness = |cell: &[f32]| channels.iter().map(|channel| f64::from(cell[*channel])).sum::<f64>();
            volumes.push(inside_walls.map(thickness).sum::<f64>() * self.grid().cell_area());
        }
        // The order of this sum sets the last bits of the totals in `report.json`.
        Ok(volumes.into_iter().rev().sum())
    }

    /// The storage total of each of `Quantity::ALL`, in m³.
    pub fn storage_totals(&self) -> Result<[f64; 2]> {
        Ok([self.storage_total(Quantity::Water)?, self.storage_total(Quantity::Ground)?])
    }

    /// Counts in the mass balance whatever the fields have gained or lost since they held the totals `before`.
    /// It is for changes that no kernel counts, such as an undo.
    pub fn record_storage_change(&mut self, before: [f64; 2]) -> Result<()> {
        for ((quantity, before), after) in Quantity::ALL.into_iter().zip(before).zip(self.storage_totals()?) {
            let metres = (after - before) / self.grid().cell_area();
            self.fields.balance.on_cpu.record_change(quantity, metres);
        }
        Ok(())
    }

    /// A flat, empty world of a few cells, for which a driver compiles the same kernel variants as for this one.
    pub(super) fn miniature(&self) -> Result<Self> {
        let size = self.grid().size.map(tiny_side_like);
        let grid = Grid::local(size, [1.0; 2]);
        let terrain = Terrain::of(grid.clone(), grid.raster(vec![0.0; cell_count(size)]), false);
        let ground = GroundBelow::new(&grid, terrain.heights.clone(), Footprints::default(), &[]).into();
        let fields = self.fields.zeroed_on(grid);
        let tiny = Self::new(
            &self.gpu,
            self.water_kernel,
            self.config.clone(),
            terrain,
            ground,
            fields,
            ClockState::default(),
        )?;
        Ok(Self { precipitation: self.precipitation.clone(), ..tiny })
    }
}

/// A side of a few cells that is a power of two just when `side` is, both with ghost cells and without.
/// Mesa compiles a kernel again for textures that differ in that.
fn tiny_side_like(side: u32) -> u32 {
    match (side.is_power_of_two(), (side + 2).is_power_of_two()) {
        (true, true) => 2,
        (false, false) => 3,
        (true, false) => 4,
        (false, true) => 6,
    }
}
