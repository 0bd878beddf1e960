//! The slopes beside protected ground, which would otherwise stand on a wall or lie in a trench.

use super::level::Level;
use super::rock::Given;

impl Level {
    pub fn has_embankments(&self) -> bool {
        self.law.has_talus() && self.rock.cells.iter().any(Given::is_protected)
    }

    /// Raises `ground` to the talus slope under each protected cell, but never above where it started.
    pub fn shore_up(&self, ground: &mut [f32]) {
        let banks = self.cones(ground, 1.0);
        for ((height, bank), given) in ground.iter_mut().zip(banks).zip(&self.rock.cells) {
            *height = height.max(bank.min(given.start));
        }
    }

    /// Clears sediment from above the talus slope over each protected cell.
    pub fn cut_back(&self, ground: &mut [f32], bedrock: &[f32]) {
        let cuttings = self.cones(ground, -1.0);
        for ((height, cutting), bedrock) in ground.iter_mut().zip(cuttings).zip(bedrock) {
            *height = height.min(cutting.max(*bedrock));
        }
    }

    /// The surface that falls from all protected cells at the talus slope or, with a `sign` of −1, rises.
    fn cones(&self, ground: &[f32], sign: f32) -> Vec<f32> {
        let tip = |(given, height): (&Given, &f32)| if given.is_protected() { sign * height } else { f32::MIN };
        let mut cones: Vec<f32> = self.rock.cells.iter().zip(ground).map(tip).collect();
        let ([across, down], lattice) = (self.rock.cell.map(|side| self.law.talus * side as f32), self.lattice());
        let fall = |side: usize| if side < 4 { [across, down][side % 2] } else { across.hypot(down) };
        // One sweep down the map and one back carry a slope in every direction.
        for index in (0..ground.len()).chain((0..ground.len()).rev()) {
            cones[index] =
                lattice.around(index).map(|(other, side)| cones[other] - fall(side)).fold(cones[index], f32::max);
        }
        cones.into_iter().map(|height| sign * height).collect()
    }
}
