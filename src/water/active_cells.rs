//! Divides the water step into blocks of cells, and tracks which of them it must compute, so that dry land and still
//! water cost little. A block is a tile, or a strip of one row. `shaders/water/activity.wgsl` has the rule.

use crate::fields::{Fields, Grid, SurfaceWater};
use crate::gpu::{Bindings, Commands, Gpu, PingPong, WaterKernel};

/// The columns and rows of a tile in `shaders/water/step_tiled.wgsl`.
const TILE: [u32; 2] = [32, 8];
/// The most cells in a strip on a software adapter. Long strips repeat less work at their ends.
const SOFTWARE_STRIP: u32 = 288;
/// The most cells in a strip on a real GPU. Short strips give it enough threads.
const HARDWARE_STRIP: u32 = 32;
/// The strips that lie side by side in a workgroup of `shaders/water/step_march.wgsl`.
const STRIPS_PER_WORKGROUP: u32 = 4;
/// Shuffled strips are permuted in groups of this many rows, to balance the cores' load.
const SHUFFLED_ROWS: u32 = 64;

/// What a water step does beside moving water. Every cell is computed again when this changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StepKind {
    pub carries_sediment: bool,
    pub adds_rain: bool,
    pub keeps_peaks: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Blocks {
    Tiles,
    Strips,
    /// Strips whose rows are permuted and whose loop is unrolled. That is faster on a CPU, but slower to compile.
    ShuffledStrips,
}

pub(super) struct ActiveCells {
    /// One texel for each block, with what the latest steps found there.
    activity: PingPong,
    blocks: Blocks,
    /// The water field's count of buffer swaps after the last step, and that step's kind.
    last_step: Option<(u64, StepKind)>,
}

impl ActiveCells {
    /// Two 16-byte texels for each strip, rounded up to allow for short strips at the map's edge.
    pub const BYTES_PER_CELL: u64 = 2;

    pub fn new(gpu: &Gpu, grid: &Grid, kernel: WaterKernel) -> Self {
        let [columns, rows] = grid.padded_size();
        let longest = if gpu.is_software() { SOFTWARE_STRIP } else { HARDWARE_STRIP };
        let strips = [columns.div_ceil(longest).next_multiple_of(STRIPS_PER_WORKGROUP), rows];
        let (blocks, size) = match kernel {
            WaterKernel::Tiled => (Blocks::Tiles, [columns.div_ceil(TILE[0]), rows.div_ceil(TILE[1])]),
            _ if gpu.is_software() && rows > 4 * SHUFFLED_ROWS => (Blocks::ShuffledStrips, strips),
            _ => (Blocks::Strips, strips),
        };
        Self { activity: activity_texture(gpu, size), blocks, last_step: None }
    }

    /// Makes this use the same variant of the step kernel as `other`, so that stepping a tiny world compiles the
    /// pipeline that the real one needs.
    pub fn match_variant(&mut self, gpu: &Gpu, other: &Self) {
        self.activity = activity_texture(gpu, [other.activity.size()[0], self.activity.size()[1]]);
        self.blocks = other.blocks;
    }

    /// Makes the next step compute every cell.
    pub fn wake_all(&mut self) {
        self.last_step = None;
    }

    /// Notes the step that is about to be recorded, and returns whether it must compute every cell. It must if another
    /// kernel has written the water since the last step, or if the map wraps, as the rule does not look across edges.
    pub fn begin_step(&mut self, fields: &Fields, kind: StepKind) -> bool {
        let swaps = fields.pair::<SurfaceWater>().swaps;
        let last = self.last_step.replace((swaps + 1, kind));
        last != Some((swaps, kind)) || fields.wraps.contains(&true)
    }

    #[cfg(test)]
    pub fn fraction_inactive(&self, gpu: &Gpu) -> f64 {
        let strips = self.activity.read::<[f32; 4]>(gpu).unwrap();
        strips.iter().filter(|[_, _, has_changed, _]| *has_changed == 0.0).count() as f64 / strips.len() as f64
    }

    /// Records the step kernel over every block. `bindings` has all that it needs but the blocks' activity.
    pub fn record_step(&mut self, commands: &mut Commands, kind: StepKind, bindings: Bindings) {
        let [across, down] = self.activity.size();
        // The march has a thread for each row along x, and for each strip along y.
        let threads = match self.blocks {
            Blocks::Tiles => [across * TILE[0], down * TILE[1]],
            Blocks::Strips => [down, across],
            Blocks::ShuffledStrips => [down.next_multiple_of(SHUFFLED_ROWS), across],
        };
        let kernel = match (self.blocks, kind.keeps_peaks) {
            (Blocks::Tiles, false) => "water/step_tiled",
            (Blocks::Tiles, true) => "water/step_tiled_peaks",
            (_, false) => "water/step_march",
            (_, true) => "water/step_march_peaks",
        };
        let bindings = bindings.flag("CPU_VARIANT", self.blocks == Blocks::ShuffledStrips);
        commands.run(kernel, threads, &bindings.advance("activity", &mut self.activity));
    }
}

fn activity_texture(gpu: &Gpu, size: [u32; 2]) -> PingPong {
    PingPong::new(gpu, "activity", size, wgpu::TextureFormat::Rgba32Float)
}
