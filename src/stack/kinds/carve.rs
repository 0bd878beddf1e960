//! `carve`: the carving of `[carve]`, on the ground so far.

use super::{Operation, Suggestion};
use crate::carve::{CarveSettings, Carving};
use crate::error::Result;
use crate::fields::{Grid, Inputs};
use crate::settings::{Joined, settings};
use crate::stack::Land;
use crate::stack::erosion::{WorkingGround, blame_entry};
use crate::stack::step::Step;

settings! {
    struct CarveGrid {
        /// The most cells along a side that it runs on. A finer map takes its result by interpolation.
        resolution: u32 = 512 => limits(16.0, 8192.0).log_slider(64.0, 2048.0);
    }
}

pub(super) type Carve = Joined<CarveGrid, CarveSettings>;

impl Operation for Carve {
    fn apply(&self, step: &mut Step) -> Result<()> {
        if step.entry().common.strength == 0.0 {
            return Ok(());
        }
        let mut ground = WorkingGround::new(step, self.first.resolution)?;
        let mut settings = self.second.clone();
        ground.bake_fields(step, "", &mut settings)?;
        let (mut assets, mut warnings) = (ground.assets.clone(), Vec::new());
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        let uncarved = &mut |grid: &Grid, _: &mut Inputs| Ok(ground.with_outlets(grid));
        let carving =
            Carving::new(step.gpu(), &settings, step.seed, step.stack.sea_level, &ground.grid, uncarved, inputs);
        let mut carving = carving.map_err(|error| blame_entry(step, error))?;
        while carving.advance()? {
            (step.report)(carving.progress())?;
        }
        let (heights, geology) = carving.finish()?;
        warnings.iter().for_each(|warning| step.warn(&warning.replace("carve.", "")));
        ground.apply_change(step, &Land { geology, ..Land::bare(ground.grid.clone(), heights) })
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn suggest(&mut self, _: &Suggestion) {
        self.second = CarveSettings::weathering();
    }
}
