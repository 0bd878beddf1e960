//! What has entered and left the map, counted in integers so that no small amount rounds away.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::gpu::{Buffer, Gpu};

/// As in `shaders/fields/ledger.wgsl`.
const SHARDS: usize = 256;
const UNITS_PER_METRE: f64 = (1u64 << 32) as f64;

#[derive(Clone, Copy)]
pub(crate) enum Account {
    WaterAdded,
    WaterRemoved,
    GroundAdded,
    GroundRemoved,
    /// The part of the water removed that is runoff from the time that the weather skipped.
    WaterSkipped,
}

/// For each account, a thickness over one cell in units of 2⁻³² m.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Totals([u128; 5]);

impl Totals {
    pub fn add(&mut self, account: Account, metres: f64) {
        self.0[account as usize] += (metres * UNITS_PER_METRE) as u128;
    }

    pub fn metres(&self, account: Account) -> f64 {
        self.0[account as usize] as f64 / UNITS_PER_METRE
    }
}

pub(crate) struct Ledger {
    pub shards: Buffer,
    /// The totals of the saved world that this one continues.
    pub carried: Totals,
}

impl Ledger {
    pub fn new(gpu: &Gpu) -> Self {
        Self { shards: Buffer::zeroed(gpu, "ledger", SHARDS * size_of::<[u64; 5]>()), carried: Totals::default() }
    }

    pub fn totals(&self, gpu: &Gpu) -> Result<Totals> {
        Ok(self.summed(self.shards.read(gpu)?))
    }

    pub fn summed(&self, shards: Vec<[u64; 5]>) -> Totals {
        let mut totals = self.carried;
        for shard in shards {
            for (total, units) in totals.0.iter_mut().zip(shard) {
                *total = total.saturating_add(units.into());
            }
        }
        totals
    }
}
