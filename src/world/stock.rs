//! The water's ledger while the world plays, summed on the GPU so that nothing waits for it.

use super::World;
use crate::error::Result;
use crate::fields::{Account, Ledger};
use crate::gpu::{Commands, Download};

/// As in `shaders/world/stock.wgsl`.
const STRIP: u32 = 32;

pub(crate) struct Stocktaking {
    pub time: f64,
    booked: Download,
    held: (Ledger, Download),
}

impl Stocktaking {
    pub const NAMES: [&str; 6] = ["on the surface", "in the soil", "in snow", "added", "removed", "skipped"];
}

impl World {
    pub(crate) fn take_stock(&self) -> Result<Stocktaking> {
        let (sums, mut commands, [columns, rows]) =
            (Ledger::new(&self.gpu), Commands::new(&self.gpu), self.fields.grid.size);
        commands.run(
            "world/stock",
            [columns, rows.div_ceil(STRIP)],
            &self.fields.bindings().buffer("ledger", &sums.shards),
        );
        commands.submit()?;
        let (booked, held) = (self.fields.ledger.shards.download(&self.gpu), sums.shards.download(&self.gpu));
        Ok(Stocktaking { time: self.time(), booked, held: (sums, held) })
    }

    /// Each of `Stocktaking::NAMES` in millimetres over the map, once they have arrived.
    pub(crate) fn stock(
        &self,
        Stocktaking { booked, held: (sums, held), .. }: &Stocktaking,
    ) -> Option<Result<[f64; 6]>> {
        Some(held.poll(&self.gpu)?.and_then(|held| {
            let (held, booked) = (sums.summed(held), self.fields.ledger.summed(booked.arrived()?));
            let [surface, soil, snow] =
                [Account::WaterAdded, Account::WaterRemoved, Account::GroundAdded].map(|place| held.metres(place));
            let [added, removed, skipped] = [Account::WaterAdded, Account::WaterRemoved, Account::WaterSkipped]
                .map(|account| booked.metres(account));
            Ok([surface, soil, snow, added, removed, skipped]
                .map(|metres| 1e3 * metres / self.fields.grid.cell_count() as f64))
        }))
    }
}
