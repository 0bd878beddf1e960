//! Copies of evolving land in the CPU's memory, which a timeline can go back to.

use super::World;
use crate::error::Result;
use crate::evolution::{Evolution, EvolutionSettings};
use crate::fields::{Ground, Receiver, RockColumn};
use crate::system::GeologicalClock;

/// All that the geological steps depend on, apart from the settings. The water and the plants follow from it.
pub(crate) struct Keyframe {
    clock: GeologicalClock,
    ground: Vec<Ground>,
    rock: Vec<RockColumn>,
    receivers: Vec<Receiver>,
    /// The settings whose outlets `receivers` lead to.
    settings: EvolutionSettings,
}

impl Keyframe {
    pub fn years(&self) -> f64 {
        self.clock.years()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ground[..]) + size_of_val(&self.rock[..]) + size_of_val(&self.receivers[..])
    }
}

impl World {
    /// Reads the land back. There is none without `[evolution]`.
    pub(crate) fn keyframe(&self) -> Result<Option<Keyframe>> {
        let Some(settings) = self.settings().evolution().cloned() else { return Ok(None) };
        let fields = self.fields();
        let clock = self.state.geological_clock;
        Ok(Some(Keyframe { clock, ground: fields.read()?, rock: fields.read()?, receivers: fields.read()?, settings }))
    }

    /// Goes back or forward to a keyframe's land and year, and keeps the present settings. The mass balance counts the
    /// difference.
    pub(crate) fn restore_keyframe(&mut self, keyframe: &Keyframe) -> Result<()> {
        let Some(settings) = self.settings().evolution() else { return Ok(()) };
        let has_same_outlets = settings.has_outlets_of(&keyframe.settings);
        let before = self.state.storage_totals()?;
        // The hardness is a setting's, and so stays.
        let present = self.fields().read::<Ground>()?;
        let ground = keyframe.ground.iter().zip(present).map(|(old, now)| Ground { hardness: now.hardness, ..*old });
        self.fields().write(&ground.collect::<Vec<_>>())?;
        self.fields().write(&keyframe.rock)?;
        self.fields().write(&keyframe.receivers)?;
        self.state.record_storage_change(before)?;
        if !has_same_outlets {
            Evolution::find_rivers(&self.state)?;
        }
        self.state.geological_clock = keyframe.clock;
        self.state.geological_clock.is_terrain_stale = true;
        self.adopt_evolved_land()
    }
}
