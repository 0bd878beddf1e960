//! `stamp`: a heightmap, measured from its lowest cell.

use super::{Operation, Suggestion};
use crate::error::Result;
use crate::fields::Grid;
use crate::raster::Hints;
use crate::settings::{FileName, Joined, settings};
use crate::stack::placement::{Placement, picture_cells};
use crate::stack::step::Step;

/// The default height of a file that holds no metres, over its radius.
const HEIGHT_PER_RADIUS: f64 = 0.3;

settings! {
    struct StampSettings {
        /// A heightmap in any format. Its own position is ignored, and its missing cells are filled.
        file: Option<FileName> = None;
        /// The fraction of the radius over which it fades out.
        edge: f64 = 0.4 => range(0.0, 1.0);
    }
}

pub(super) type Stamp = Joined<Placement, StampSettings>;

impl Operation for Stamp {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let Joined { first: placement, second: StampSettings { file, edge } } = self;
        let Some(file) = file else {
            step.warn("it has no `file` yet, and changes nothing");
            return Ok(());
        };
        let mut picture = step.inputs.raster(file, Hints::default()).map_err(|cause| step.error("file", cause))?;
        let Some(found) = picture.statistics() else {
            return Err(step.error("file", format!("{}: no cell has data", file.0)));
        };
        let [width, height] = picture.cell_size().unwrap_or([1.0; 2]);
        let half_size = placement
            .picture_half_size(step, (height / width) as f32 * picture.height() as f32 / picture.width() as f32);
        let own = f64::from(found.max - found.min);
        let relief = if picture.full_scale.is_some() { HEIGHT_PER_RADIUS * f64::from(half_size.x) } else { own };
        picture.fill_ground();
        picture.stretch([0.0, 1.0]);
        let cells = picture_cells(step, half_size);
        let size = [0, 1].map(|axis| cells[axis].min(picture.size[axis]));
        let grid = placement.needed_part(step, Grid::local(size, [1.0; 2]), half_size);
        placement.draw_picture(step, &grid.linear(&picture), &grid, half_size, relief, *edge)
    }

    fn suggest(&mut self, new: &Suggestion) {
        self.first.at = Some(new.point([0.0; 2]));
        self.first.radius = Some(new.length(0.2));
    }
}
