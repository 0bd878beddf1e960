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
}

/// For each account, a thickness over one cell in units of 2⁻³² m.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Totals([u128; 4]);

impl Totals {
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
        Self { shards: Buffer::zeroed(gpu, "ledger", SHARDS * size_of::<[u64; 4]>()), carried: Totals::default() }
    }

    pub fn totals(&self, gpu: &Gpu) -> Result<Totals> {
        let mut totals = self.carried;
        for shard in self.shards.read::<[u64; 4]>(gpu)? {
            for (total, units) in totals.0.iter_mut().zip(shard) {
                *total = total.saturating_add(units.into());
            }
        }
        Ok(totals)
    }
}
