//! Copies on the CPU of every field that a brush can change, for undo.

use std::sync::Arc;

use glam::Vec2;

use crate::error::Result;
use crate::fields::{CellField, FieldSpec, Grid, Ground, Persistence};
use crate::gpu::{Commands, Texture};
use crate::world::World;

/// The texels in a chunk, which is the unit that snapshots share.
const CHUNK: usize = 1024;

/// The bits of one channel of a field. A chunk is shared with the last snapshot if it has not changed, or else with the
/// chunk before it if they are equal.
type Channel = Vec<Arc<[u32]>>;

pub(crate) struct Snapshot {
    /// Each field's name and channels.
    fields: Vec<(&'static str, Vec<Channel>)>,
}

impl Snapshot {
    /// Its CPU memory in bytes. A shared chunk is divided among the snapshots that hold it.
    pub fn bytes(&self) -> usize {
        let chunks = self.fields.iter().flat_map(|(_, channels)| channels).flatten();
        chunks.map(|chunk| size_of_val(chunk) + size_of_val(&**chunk) / Arc::strong_count(chunk)).sum()
    }

    /// The ground's height in the cell that is `metres` east and south of the north-west corner.
    pub fn height_at(&self, grid: &Grid, metres: Vec2) -> f32 {
        let [column, row] =
            [0, 1].map(|axis| ((f64::from(metres[axis]) / grid.cell[axis]) as usize).min(grid.size[axis] as usize - 1));
        let index = row * grid.size[0] as usize + column;
        let base_and_change = self.channels(&Ground::SPEC).iter().take(2);
        base_and_change.map(|channel| f32::from_bits(channel[index / CHUNK][index % CHUNK])).sum()
    }

    /// The channels of a field; none if it was not allocated.
    fn channels(&self, spec: &FieldSpec) -> &[Channel] {
        self.fields.iter().find(|(name, _)| *name == spec.name).map_or(&[], |(_, channels)| channels)
    }
}

impl World {
    /// Reads back the fields that undo restores. Chunks that equal those of `previous` are shared with it.
    pub(crate) fn snapshot(&self, previous: Option<&Snapshot>) -> Result<Snapshot> {
        let mut fields = Vec::new();
        for (spec, texture) in self.undoable_fields() {
            let texels = texture.read::<u32>(self.gpu())?;
            let channel = |number: usize| {
                let old = previous.and_then(|previous| previous.channels(spec).get(number));
                let mut channel = Channel::new();
                for (index, chunk) in texels.chunks(CHUNK * spec.channels).enumerate() {
                    let chunk: Arc<[u32]> = chunk.iter().skip(number).step_by(spec.channels).copied().collect();
                    let mut candidates = old.and_then(|old| old.get(index)).into_iter().chain(channel.last());
                    let equal = candidates.find(|known| **known == chunk).cloned();
                    channel.push(equal.unwrap_or(chunk));
                }
                channel
            };
            fields.push((spec.name, (0..spec.channels).map(channel).collect()));
        }
        Ok(Snapshot { fields })
    }

    /// Puts a snapshot's fields back. The clock runs on, and the mass balance counts the difference.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.finish_steps()?;
        let storage_before = self.state.storage_totals()?;
        for (spec, texture) in self.undoable_fields() {
            let mut texels = vec![0; crate::raster::cell_count(texture.size()) * spec.channels];
            for (number, channel) in snapshot.channels(spec).iter().enumerate() {
                let places = texels.iter_mut().skip(number).step_by(spec.channels);
                places.zip(channel.iter().flat_map(|chunk| chunk.iter())).for_each(|(place, bits)| *place = *bits);
            }
            texture.write(self.gpu(), &texels)?;
        }
        self.state.record_storage_change(storage_before)?;
        self.state.revision.sculpted += 1;
        let commands = Commands::new(self.gpu());
        self.scheduler.submit_edit(&mut self.state, commands)?;
        let present_step = self.steps();
        self.scheduler.request_readbacks(&mut self.state, present_step);
        self.finish_steps()
    }

    fn undoable_fields(&self) -> impl Iterator<Item = (&FieldSpec, &Texture)> {
        self.fields().allocated().filter(|(spec, _)| spec.persistence == Persistence::SavedAndUndone)
    }
}
