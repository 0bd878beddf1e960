//! What falls due at a time and not at a step: the clouds' ticks, ignitions and lightning.

use std::time::Duration;

use super::World;
use crate::error::Result;
use crate::fire::Torch;

impl World {
    /// When the clouds next change or a fire is next lit, if ever.
    pub(super) fn next_appointment(&self) -> Option<Duration> {
        let tick = self.clouds.as_ref().and_then(|clouds| clouds.state.calendar.due(clouds.ticks_an_hour()));
        let times = self.settings().fire().into_iter().flat_map(|fire| &fire.ignitions).map(|ignition| ignition.time);
        let stroke = self.settings().fire().and_then(|_| self.next_stroke(self.almanac.lit?));
        let times = times.filter(|time| Some(*time) > self.almanac.lit).chain(stroke);
        times.filter_map(|time| Duration::try_from_secs_f64(time).ok()).chain(tick).min()
    }

    /// The ticks that the clouds are behind the water, whole and part.
    pub(crate) fn ticks_owed(&self) -> f64 {
        self.clouds.as_ref().map_or(0.0, |clouds| clouds.state.calendar.owed(self.time(), clouds.ticks_an_hour()))
    }

    /// Lights the fires that are due, and has the clouds live up to `most` of their ticks. The rest are written off if it `forgives`.
    pub(super) fn keep_appointments(&mut self, most: u32, forgives: bool) -> Result<()> {
        let (owed, now) = (self.ticks_owed().floor(), self.time());
        if let Some(clouds) = self.clouds.as_mut().filter(|_| owed >= 1.0 && most > 0) {
            let lived = most.min(owed as u32);
            clouds.tick(&self.gpu, &self.fields.bindings(), lived)?;
            clouds.state.calendar.settle(if forgives { owed } else { lived.into() });
            self.revision.clouds += 1;
        }
        let lit = self.almanac.lit.replace(now);
        let ignitions = self.settings().fire().map(|fire| fire.ignitions.clone()).unwrap_or_default();
        for ignition in ignitions.iter().filter(|ignition| Some(ignition.time) > lit && ignition.time <= now) {
            self.ignite(self.fields.grid.to_metres(ignition.at).map(|metres| metres as f32), ignition.radius as f32)?;
        }
        for stroke in self.strokes(lit.unwrap_or(-1.0), now) {
            self.put_torch(Torch { centre: stroke.metres, radius: 0.0, least_cover: stroke.least_cover })?;
        }
        Ok(())
    }
}
