//! The memory that a world needs, worked out before any is taken.

use crate::error::{Result, bail};
use crate::fields::Grid;
use crate::gpu::Gpu;
use crate::scene::Settings;

/// A software adapter shares the CPU's memory, of which building and saving take this much for each cell.
const CPU_BYTES: u64 = 48;

/// On the GPU, before it is drawn. A test holds this to the allocator's count.
pub(super) fn bytes_a_cell(settings: &Settings) -> u64 {
    let [erosion, soil, fire] =
        [settings.erosion().is_some(), settings.moisture().is_some(), settings.fire().is_some()];
    let has_patterns = settings.water().is_some_and(|water| water.rain.file.is_some() || water.manning.file.is_some());
    let parts = [
        (true, 70),
        (has_patterns, 16),
        (erosion || soil || fire, 8),
        (settings.carve().is_some(), 16),
        (settings.snow().is_some(), 8),
        (soil, 8),
        (fire, 8),
        (fire || (erosion && settings.ecosystem().is_some()), 16),
    ];
    parts.iter().filter(|(is_there, _)| *is_there).map(|(_, bytes)| bytes).sum()
}

pub(super) fn check(gpu: &Gpu, grid: &Grid, settings: &Settings) -> Result<()> {
    // Their roots are counted in one buffer.
    let most = gpu.max_buffer_bytes() / size_of::<u32>();
    if settings.ecosystem().is_some() && grid.cell_count() > most {
        bail!(
            "an ecosystem on {} has at most {most} cells; `terrain.cells = {:?}` would fit",
            gpu.name(),
            grid.shrunk_to(most as f64)
        );
    }
    grid.check_room(gpu, bytes_a_cell(settings) + CPU_BYTES * u64::from(gpu.is_software()))
}
