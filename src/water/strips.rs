//! The strips that the step's threads march along, and which of them sleep. `shaders/water/rest.wgsl` has the rule.

use crate::fields::{Fields, Grid};
use crate::gpu::{Bindings, Gpu, PingPong};

/// The most cells in one. Long strips repeat less work, and short ones give a real GPU enough threads.
const SOFTWARE_STRIP: u32 = 288;
const HARDWARE_STRIP: u32 = 32;
/// Side by side in a workgroup of `shaders/water/step.wgsl`.
const STRIPS_IN_A_GROUP: u32 = 4;
/// The rows of one round of its shuffle. A map with few gains nothing by it.
const SHUFFLED_ROWS: u32 = 64;

pub(super) struct Strips {
    rest: PingPong,
    /// Whether the step shuffles its rows and unrolls its loop, which takes longer to compile.
    suits_cores: bool,
    /// The water's count of turns after the last step, and whether that step carried sediment and brought rain.
    last: Option<(u64, [bool; 2])>,
}

impl Strips {
    pub fn new(gpu: &Gpu, grid: &Grid) -> Self {
        let [columns, rows] = grid.ringed_size();
        let longest = if gpu.is_software() { SOFTWARE_STRIP } else { HARDWARE_STRIP };
        let size = [columns.div_ceil(longest).next_multiple_of(STRIPS_IN_A_GROUP), rows];
        let rest = PingPong::new(gpu, "rest", size, wgpu::TextureFormat::Rgba32Float);
        Self { rest, suits_cores: gpu.is_software() && rows > 4 * SHUFFLED_ROWS, last: None }
    }

    /// Has a tiny map run the same variant of the step as the other.
    pub fn imitate(&mut self, gpu: &Gpu, other: &Self) {
        let size = [other.rest.size()[0], self.rest.size()[1]];
        self.rest = PingPong::new(gpu, "rest", size, wgpu::TextureFormat::Rgba32Float);
        self.suits_cores = other.suits_cores;
    }

    /// Rows, and strips.
    pub fn threads(&self) -> [u32; 2] {
        let [strips, rows] = self.rest.size();
        [if self.suits_cores { rows.next_multiple_of(SHUFFLED_ROWS) } else { rows }, strips]
    }

    /// Has the next step work out every cell.
    pub fn rouse(&mut self) {
        self.last = None;
    }

    /// Notes the step that is about to be recorded, and returns whether it must work out every cell.
    /// The rule does not look across edges that wrap, so such a map never sleeps.
    pub fn begin_step(&mut self, fields: &Fields, manner: [bool; 2]) -> bool {
        let last = self.last.replace((fields.water.turns + 1, manner));
        last != Some((fields.water.turns, manner)) || fields.wraps.contains(&true)
    }

    #[cfg(test)]
    pub fn share_at_rest(&self, gpu: &Gpu) -> f64 {
        let strips = self.rest.read::<[f32; 4]>(gpu).unwrap();
        strips.iter().filter(|[_, _, is_stirred, _]| *is_stirred == 0.0).count() as f64 / strips.len() as f64
    }

    pub fn bind(&mut self, bindings: Bindings) -> Bindings {
        bindings.flag("SUITS_CORES", self.suits_cores).advance("rest", &mut self.rest)
    }
}
