//! `noise`: any of the terrain's generators, drawn as a stamp.

use super::Operation;
use crate::error::Result;
use crate::fields::Grid;
use crate::settings::{Field, Joined, settings};
use crate::stack::placement::{Placement, picture_cells};
use crate::stack::step::Step;
use crate::terrain::GeneratorSettings;

const HEIGHT_PER_RADIUS: f64 = 0.1;

settings! {
    struct NoiseSettings {
        /// The fraction of the radius over which it fades out.
        edge: f64 = 0.4 => range(0.0, 1.0);
    }
}

pub(super) type Noise = Joined<Placement, Joined<NoiseSettings, GeneratorSettings>>;

impl Operation for Noise {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let Joined { first: placement, second: Joined { first: own, second: generator } } = self;
        let half_size = placement.picture_half_size(step, 1.0);
        let size = picture_cells(step, half_size);
        let cell = [0, 1].map(|axis| 2.0 * f64::from(half_size[axis]) / f64::from(size[axis]));
        let grid = placement.needed_part(step, Grid::local(size, cell), half_size);
        let (gpu, key, seed) = (step.gpu(), step.key(), step.seed);
        let mut inputs = step.inputs_for(generator.hurst.as_ref().unwrap_or(&Field::default()))?;
        // A raster of `hurst` is stretched over the noise's own area.
        inputs.georeferenced = false;
        let picture = generator.generate(gpu, &grid, &key, seed, &mut inputs)?;
        let relief = HEIGHT_PER_RADIUS * f64::from(half_size.x);
        placement.draw_picture(step, &picture, &grid, half_size, relief, own.edge)
    }
}
