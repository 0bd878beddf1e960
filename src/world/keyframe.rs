//! Copies of evolving land in the CPU's memory, which a timeline can go back to.

use super::World;
use crate::error::Result;
use crate::evolution::{Evolution, EvolutionSettings};
use crate::fields::{CellField, Ground, Persistence};
use crate::system::GeologicalClock;

/// The fields that the geological steps depend on. The water and the plants follow from them.
pub(crate) struct Keyframe {
    clock: GeologicalClock,
    /// The values of each field, by its name.
    fields: Vec<(&'static str, Vec<f32>)>,
    /// The settings whose outlets the receivers lead to.
    evolution: Option<EvolutionSettings>,
}

impl Keyframe {
    pub fn years(&self) -> f64 {
        self.clock.years()
    }

    pub fn bytes(&self) -> usize {
        self.fields.iter().map(|(_, values)| size_of_val(&values[..])).sum()
    }
}

impl World {
    /// Reads the land back. There is none unless a table runs on the geological clock.
    pub(crate) fn keyframe(&self) -> Result<Option<Keyframe>> {
        if !self.settings().has_geology() {
            return Ok(None);
        }
        let specs = self.scheduler.geological_fields(&self.state.config);
        let fields = specs.iter().map(|spec| Ok((spec.name, self.fields().texture_of(spec).read(self.gpu())?)));
        let evolution = self.settings().evolution().cloned();
        Ok(Some(Keyframe { clock: self.state.geological_clock, fields: fields.collect::<Result<_>>()?, evolution }))
    }

    /// Goes back or forward to a keyframe's land and year, and keeps the present settings. The mass balance counts the
    /// difference.
    pub(crate) fn restore_keyframe(&mut self, keyframe: &Keyframe) -> Result<()> {
        if !self.settings().has_geology() {
            return Ok(());
        }
        let before = self.state.storage_totals()?;
        let present = self.fields().read::<Ground>()?;
        for spec in self.scheduler.geological_fields(&self.state.config) {
            let texture = self.fields().texture_of(&spec);
            match keyframe.fields.iter().find(|(name, _)| *name == spec.name) {
                Some((_, values)) if spec.name == Ground::SPEC.name => {
                    // The hardness is a setting's, and so stays.
                    let then = Ground::cells(self.grid(), values).zip(&present);
                    let ground: Vec<_> = then.map(|(then, now)| Ground { hardness: now.hardness, ..*then }).collect();
                    texture.write(self.gpu(), &ground)?;
                }
                Some((_, values)) => texture.write(self.gpu(), values)?,
                // Its system was off in that year.
                None if spec.persistence == Persistence::SavedAndUndone => {
                    texture.write(self.gpu(), &vec![0f32; spec.shape(self.grid()).iter().product()])?;
                }
                None => {}
            }
        }
        self.state.record_storage_change(before)?;
        let evolutions = self.settings().evolution().zip(keyframe.evolution.as_ref());
        if !evolutions.is_some_and(|(now, then)| now.has_outlets_of(then)) {
            Evolution::find_rivers(&self.state)?;
        }
        self.state.geological_clock = keyframe.clock;
        self.state.geological_clock.is_terrain_stale = true;
        self.scheduler.after_rewind(&mut self.state)?;
        self.adopt_evolved_land()
    }
}
