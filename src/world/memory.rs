//! The memory budget of a world, which is checked before anything is allocated.

use super::World;
use crate::error::{Error, ErrorKind, Result};
use crate::fields::{CellField, Geology, Grid};
use crate::gpu::Gpu;
use crate::scene::{Scene, Settings, registered_systems};
use crate::system::Scheduler;

/// The CPU memory that building and saving take for each cell. A software adapter shares that memory.
const CPU_BYTES_PER_CELL: u64 = 48;

/// The GPU memory for each cell while the finest level is carved. It is freed before the systems start.
const CARVING_BYTES_PER_CELL: u64 = 150;

/// The GPU memory that must be left beside a running world's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Headroom {
    pub bytes_per_cell: u64,
    /// What does not grow with the grid.
    pub bytes: u64,
}

impl World {
    /// Refuses a scene whose carving, or whose systems with some `headroom`, would not fit on the adapter.
    pub(crate) fn check_memory(gpu: &Gpu, scene: &Scene, grid: &Grid, headroom: Headroom) -> Result<()> {
        let is_carved = scene.saved.is_none() && scene.settings.carve().is_some();
        let running = bytes_per_cell(&scene.settings) + headroom.bytes_per_cell;
        let peak = running.max(if is_carved { CARVING_BYTES_PER_CELL } else { 0 });
        let shared = if gpu.is_software() { CPU_BYTES_PER_CELL } else { 0 };
        let fits = check_buffers(gpu, grid, &scene.settings)
            .and_then(|()| grid.check_memory(gpu, peak + shared, headroom.bytes));
        fits.map_err(|cause| match scene.saved {
            Some(_) => Error::in_file(&scene.name, cause),
            None => scene.origins.locate(Error::at_key("terrain.cells", cause)),
        })
    }
}

/// The GPU memory that each cell takes before it is drawn, from the systems' declarations.
pub(super) fn bytes_per_cell(settings: &Settings) -> u64 {
    let geology = if settings.carve().is_some() || settings.evolution().is_some() || settings.has_stack() {
        Geology::SPEC.bytes_per_cell()
    } else {
        0
    };
    geology + Scheduler::new(registered_systems()).bytes_per_cell(&settings.config_without_terrain())
}

/// Refuses a grid whose systems would not fit in the adapter's largest buffer.
fn check_buffers(gpu: &Gpu, grid: &Grid, settings: &Settings) -> Result<()> {
    let config = settings.config_without_terrain();
    let largest = registered_systems().iter().map(|system| system.declare(&config).buffer_bytes_per_cell).max();
    let max_cells = gpu.max_buffer_bytes().checked_div(largest.unwrap_or(0) as usize).unwrap_or(usize::MAX);
    if grid.cell_count() > max_cells {
        let fitting = grid.shrunk_to(max_cells as f64);
        let name = gpu.name();
        return Err(Error::of_kind(
            ErrorKind::OutOfMemory,
            format!(
                "this scene's systems fit at most {max_cells} cells on {name}; `terrain.cells = {fitting:?}` would fit"
            ),
        ));
    }
    Ok(())
}
