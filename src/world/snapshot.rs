//! Copies of all that a brush can change, to go back to.

use std::sync::Arc;

use glam::Vec2;

use super::World;
use crate::error::Result;
use crate::fields::{Account, Grid};

/// No brush reaches these, so they live on through an undo.
const LEFT_ALONE: [&str; 3] = ["snowpack", "soil_water", "plant_cover"];
/// The texels in a run.
const RUN: usize = 1024;

/// One channel of a field. A run that has not changed since the last snapshot is shared with it.
type Plane = Vec<Arc<[u32]>>;

pub(crate) struct Snapshot {
    fields: Vec<(&'static str, Vec<Plane>)>,
}

impl Snapshot {
    /// Its share of the memory.
    pub fn bytes(&self) -> usize {
        let runs = self.fields.iter().flat_map(|(_, planes)| planes).flatten();
        runs.map(|run| size_of_val(run) + size_of_val(&**run) / Arc::strong_count(run)).sum()
    }

    /// The ground's height at metres east and south of the north-west corner.
    pub fn height_at(&self, grid: &Grid, metres: Vec2) -> f32 {
        let [column, row] =
            [0, 1].map(|axis| ((f64::from(metres[axis]) / grid.cell[axis]) as usize).min(grid.size[axis] as usize - 1));
        let index = row * grid.size[0] as usize + column;
        self.planes("ground").iter().take(2).map(|plane| f32::from_bits(plane[index / RUN][index % RUN])).sum()
    }

    fn planes(&self, name: &str) -> &[Plane] {
        self.fields.iter().find(|(held, _)| *held == name).map_or(&[], |(_, planes)| planes)
    }
}

impl World {
    pub(crate) fn snapshot(&self, last: Option<&Snapshot>) -> Result<Snapshot> {
        let mut fields = Vec::new();
        for (name, texture) in self.fields.state().filter(|(name, _)| !LEFT_ALONE.contains(name)) {
            let (texels, channels) = (texture.read::<u32>(&self.gpu)?, texture.channels());
            let plane = |channel: usize| {
                let (old, mut plane) = (last.and_then(|last| last.planes(name).get(channel)), Plane::new());
                for (index, run) in texels.chunks(RUN * channels).enumerate() {
                    let run: Arc<[u32]> = run.iter().skip(channel).step_by(channels).copied().collect();
                    let same =
                        old.and_then(|old| old.get(index)).into_iter().chain(plane.last()).find(|known| **known == run);
                    plane.push(same.cloned().unwrap_or(run));
                }
                plane
            };
            fields.push((name, (0..channels).map(plane).collect()));
        }
        Ok(Snapshot { fields })
    }

    /// The clock runs on, and the ledgers book the difference.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.collect(true)?;
        let before = self.volumes()?;
        for (name, texture) in self.fields.state().filter(|(name, _)| !LEFT_ALONE.contains(name)) {
            let mut texels = vec![0; crate::raster::cell_count(texture.size()) * texture.channels()];
            for (channel, plane) in snapshot.planes(name).iter().enumerate() {
                let places = texels.iter_mut().skip(channel).step_by(texture.channels());
                places.zip(plane.iter().flat_map(|run| run.iter())).for_each(|(place, bits)| *place = *bits);
            }
            texture.write(&self.gpu, &texels)?;
        }
        let accounts = [[Account::WaterAdded, Account::WaterRemoved], [Account::GroundAdded, Account::GroundRemoved]];
        for ((before, after), [added, removed]) in before.into_iter().zip(self.volumes()?).zip(accounts) {
            let metres = (after - before) / self.fields.grid.cell_area();
            self.fields.ledger.carried.add(if metres > 0.0 { added } else { removed }, metres.abs());
        }
        self.revision.sculpted += 1;
        self.prepare(true)
    }
}
