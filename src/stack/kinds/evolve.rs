//! `evolve`: the systems of the geological clock, for a span of years.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::evolution::EvolutionSettings;
use crate::settings::{Field, Joined, settings};
use crate::stack::erosion::{WorkingGround, blame_entry};
use crate::stack::step::Step;
use crate::stack::{EvolutionJob, Land, LandformTables};

settings! {
    struct EvolutionSpan {
        /// How long the land evolves.
        years: f64 = 1e5 => limits(0.0, 1e9).log_slider(10.0, 1e7);
        /// The most cells along a side that it runs on. A finer map takes its result by interpolation.
        resolution: u32 = 512 => limits(16.0, 8192.0).log_slider(64.0, 2048.0);
        /// Off leaves out uplift, rivers and hillslopes, so that only the tables below act.
        rivers: bool = true;
    }
}

pub(super) type Evolve = Joined<Joined<EvolutionSpan, LandformTables>, EvolutionSettings>;

impl Operation for Evolve {
    fn apply(&self, step: &mut Step) -> Result<()> {
        if step.entry().common.strength == 0.0 {
            return Ok(());
        }
        let Joined { first: span, second: mut landforms } = self.first.clone();
        let mut ground = WorkingGround::new(step, span.resolution)?;
        let sea_level = self.second.sea_level.or(step.stack.sea_level);
        let mut rivers = span.rivers.then(|| EvolutionSettings { sea_level, ..self.second.clone() });
        rivers.iter_mut().try_for_each(|table| ground.bake_fields(step, "", table))?;
        let LandformTables { volcanism, glaciers, meanders, coast, dunes } = &mut landforms;
        volcanism.iter_mut().try_for_each(|table| ground.bake_fields(step, "volcanism.", table))?;
        glaciers.iter_mut().try_for_each(|table| ground.bake_fields(step, "glaciers.", table))?;
        meanders.iter_mut().try_for_each(|table| ground.bake_fields(step, "meanders.", table))?;
        coast.iter_mut().try_for_each(|table| ground.bake_fields(step, "coast.", table))?;
        dunes.iter_mut().try_for_each(|table| ground.bake_fields(step, "dunes.", table))?;
        let job = EvolutionJob {
            rivers,
            landforms,
            sea_level,
            years: span.years,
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

    fn leaves_sand(&self) -> bool {
        let LandformTables { meanders, coast, dunes, .. } = &self.first.second;
        meanders.is_some() || coast.is_some() || dunes.is_some()
    }

    fn suggest(&mut self, _: &Suggestion) {
        self.first.first.years = 3e4;
        self.second.uplift = Field::uniform(0.0);
    }
}
