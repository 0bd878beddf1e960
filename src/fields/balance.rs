//! The counters of the mass balance: what has entered and left the map.
//! They are integers, so that no small amount rounds away and the order of threads does not matter.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Pending};

/// The copies of the counters that threads spread over, as in `shaders/fields/mass_balance.wgsl`.
const SHARDS: usize = 256;
const UNITS_PER_METRE: f64 = (1u64 << 32) as f64;

/// What the mass balance conserves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    /// Surface water, soil water and snow.
    Water,
    /// The ground above height 0, and suspended sediment.
    Ground,
}

/// A term of the mass balance. The order is that of the constants in `shaders/fields/mass_balance.wgsl`.
#[derive(Clone, Copy)]
pub(crate) enum Flux {
    WaterAdded,
    WaterRemoved,
    GroundAdded,
    GroundRemoved,
    /// The part of `WaterRemoved` that is runoff from the time that the weather's time-lapse skipped.
    WaterSkipped,
}

impl Quantity {
    pub const ALL: [Self; 2] = [Self::Water, Self::Ground];

    pub fn added(self) -> Flux {
        if self == Self::Water { Flux::WaterAdded } else { Flux::GroundAdded }
    }

    pub fn removed(self) -> Flux {
        if self == Self::Water { Flux::WaterRemoved } else { Flux::GroundRemoved }
    }
}

/// The total of each `Flux`, as a thickness over one cell in units of 2⁻³² m.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct FluxTotals([u128; 5]);

impl FluxTotals {
    /// These totals and those in a readback of the GPU's counters.
    fn plus(mut self, shards: Vec<[u64; 5]>) -> Self {
        for shard in shards {
            for (total, units) in self.0.iter_mut().zip(shard) {
                *total = total.saturating_add(units.into());
            }
        }
        self
    }

    /// Counts a gain of `metres` over one cell as added, or a loss as removed.
    pub fn record_change(&mut self, quantity: Quantity, metres: f64) {
        let flux = if metres > 0.0 { quantity.added() } else { quantity.removed() };
        self.0[flux as usize] += (metres.abs() * UNITS_PER_METRE) as u128;
    }

    /// One total, as a thickness over one cell.
    pub fn metres(&self, flux: Flux) -> f64 {
        self.0[flux as usize] as f64 / UNITS_PER_METRE
    }
}

/// The totals since time 0, part on the GPU and part on the CPU.
#[derive(Clone)]
pub(crate) struct BalanceCounters {
    /// What kernels have counted.
    pub shards: Buffer,
    /// What the CPU has counted, with the totals of the saved world that this one continues.
    pub on_cpu: FluxTotals,
}

impl BalanceCounters {
    pub fn new(gpu: &Gpu) -> Self {
        let shards = Buffer::zeroed(gpu, "mass_balance", SHARDS * size_of::<[u64; 5]>());
        Self { shards, on_cpu: FluxTotals::default() }
    }

    /// Waits for the GPU's counters, and returns the totals.
    pub fn totals(&self, gpu: &Gpu) -> Result<FluxTotals> {
        self.download_totals(gpu).wait(gpu)
    }

    /// Starts to read the totals back.
    pub fn download_totals(&self, gpu: &Gpu) -> Pending<FluxTotals> {
        let (shards, on_cpu) = (self.shards.download(gpu), self.on_cpu);
        Pending::new(move |gpu| Ok(on_cpu.plus(shards.wait(gpu)?)))
    }

    /// The totals, given a readback of `shards`.
    pub fn totals_from(&self, shards: Vec<[u64; 5]>) -> FluxTotals {
        self.on_cpu.plus(shards)
    }
}
