//! `evolve`: the landscape evolution of `[evolution]`, for a span of years.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::evolution::EvolutionSettings;
use crate::settings::{Field, Joined, settings};
use crate::stack::erosion::{WorkingGround, blame_entry};
use crate::stack::step::Step;
use crate::stack::{EvolutionJob, Land};

settings! {
    struct EvolutionSpan {
        /// How long the land evolves.
        years: f64 = 1e5 => limits(0.0, 1e9).log_slider(1e3, 1e7);
        /// The most cells along a side that it runs on. A finer map takes its result by interpolation.
        resolution: u32 = 512 => limits(16.0, 8192.0).log_slider(64.0, 2048.0);
    }
}

pub(super) type Evolve = Joined<EvolutionSpan, EvolutionSettings>;

impl Operation for Evolve {
    fn apply(&self, step: &mut Step) -> Result<()> {
        if step.entry().common.strength == 0.0 {
            return Ok(());
        }
        let mut ground = WorkingGround::new(step, self.first.resolution)?;
        let mut settings = self.second.clone();
        settings.sea_level = settings.sea_level.or(step.stack.sea_level);
        ground.bake_fields(step, &mut settings)?;
        let job = EvolutionJob {
            settings,
            years: self.first.years,
            seed: step.seed,
            assets: ground.assets.clone(),
            report: step.report,
        };
        let start = Land::bare(ground.grid.clone(), ground.with_outlets(&ground.grid));
        let evolved = (step.stack.evolve)(step.gpu(), start, job).map_err(|error| blame_entry(step, error))?;
        ground.apply_change(step, &evolved)
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn suggest(&mut self, _: &Suggestion) {
        self.first.years = 3e4;
        self.second.uplift = Field::uniform(0.0);
    }
}
