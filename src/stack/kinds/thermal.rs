//! `thermal`: thermal erosion (Musgrave, Kolb and Mace 1989), which conserves the ground.
//!
//! In each pass, pairs of cells exchange part of the height by which their slope exceeds the talus angle. The pairs
//! start `reach` apart and close in to neighbours, in ever new directions, so the work grows only with the logarithm of
//! the reach and the result favours no direction.

use super::Operation;
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::{Field, settings};
use crate::stack::step::Step;

/// The passes for each halving of the distance within a pair.
const PASSES_PER_OCTAVE: f64 = 40.0;
/// The last passes, which pair cells that are up to `NEAREST_CELLS` apart.
const FINAL_PASSES: u32 = 96;
const NEAREST_CELLS: f64 = 2.0;
/// The golden angle in radians, whose multiples spread evenly.
const TURN: f64 = 2.399_963;

shader_struct!("stack/thermal", ThermalParams);

settings! {
    struct Thermal {
        /// Slopes steeper than this give way. 90 keeps them as they are.
        talus_angle: Field = Field::uniform(35.0) => unit("°").limits(1.0, 90.0).slider(10.0, 90.0);
        /// The longest fall of a rock. Slopes that are several times as long relax only in part.
        reach: f64 = 100.0 => unit("m").limits(0.0, 1e6).log_slider(5.0, 2000.0);
    }
}

impl Operation for Thermal {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let angles = step.field_texture::<Self>("talus_angle", &self.talus_angle)?;
        let grid = step.grid();
        let farthest = (self.reach / grid.shorter_side()).min(grid.size[0].max(grid.size[1]).into()).max(NEAREST_CELLS);
        let closing = 2 * (0.5 * PASSES_PER_OCTAVE * (farthest / NEAREST_CELLS).log2()).ceil() as u32;
        let pass = |index: u32| {
            let distance = match index < closing {
                true => farthest * 0.5f64.powf(f64::from(index) / PASSES_PER_OCTAVE),
                false => {
                    if index.is_multiple_of(2) {
                        NEAREST_CELLS
                    } else {
                        1.0
                    }
                }
            };
            let (south, east) = (TURN * f64::from(index)).sin_cos();
            let thermal = ThermalParams { offset: [east, south].map(|part| (distance * part).round() as i32) };
            Bindings::new().constants("thermal", &thermal).texture("talus_angles", &angles)
        };
        step.ping_pong("stack/thermal", 4, &(0..closing + FINAL_PASSES).map(pass).collect::<Vec<_>>())?;
        // Over all the passes a cell depends on ground some 60 reaches away, which is too far for a tile's halo.
        step.keep_change()
    }
}
