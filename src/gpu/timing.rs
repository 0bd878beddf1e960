//! The time that each kernel takes.

use std::collections::BTreeMap;
use std::time::Instant;

use super::commands::Dispatch;
use super::{Bindings, Commands, Download, Gpu, PingPong};
use crate::error::Result;

#[derive(Clone, Copy, Default)]
pub(crate) struct KernelTime {
    pub calls: u64,
    pub total_ms: f64,
}

#[derive(Default)]
pub(crate) struct Profiler {
    pub kernels: BTreeMap<&'static str, KernelTime>,
}

/// The yardstick for kernels: the median milliseconds of one pass that reads and writes an
/// rgba32float texture of this size.
pub(crate) fn time_copy(gpu: &Gpu, size: [u32; 2]) -> Result<f64> {
    const ROUNDS: usize = 9;
    const COPIES: u32 = 8;
    let mut texels = PingPong::new(gpu, "copy", size, wgpu::TextureFormat::Rgba32Float);
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let mut commands = Commands::new(gpu);
        for _ in 0..COPIES {
            commands.run("gpu/copy", size, &Bindings::new().advance("texels", &mut texels));
        }
        let mut profiler = Profiler::default();
        profiler.submit(commands)?;
        times.push(profiler.kernels["gpu/copy"].total_ms / f64::from(COPIES));
    }
    times.sort_by(f64::total_cmp);
    Ok(times[ROUNDS / 2])
}

impl Profiler {
    /// Runs the commands with each kernel in a pass of its own, and waits for their times.
    pub fn submit(&mut self, commands: Commands) -> Result<()> {
        let (gpu, dispatches) = commands.finish()?;
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        // Well under both the size of a query set and Metal's passes in an encoder.
        for dispatches in dispatches.chunks(512) {
            let times = if has_timestamps { by_timestamps(&gpu, dispatches)? } else { by_waiting(&gpu, dispatches)? };
            for (dispatch, milliseconds) in dispatches.iter().zip(times) {
                let time = self.kernels.entry(dispatch.program.name).or_default();
                time.calls += 1;
                time.total_ms += milliseconds;
            }
        }
        Ok(())
    }
}

fn by_timestamps(gpu: &Gpu, dispatches: &[Dispatch]) -> Result<Vec<f64>> {
    let count = 2 * dispatches.len() as u32;
    let size = u64::from(count) * 8;
    let query_set = &gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count });
    let resolved = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("timestamps"),
        size,
        usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    let download = Download::start(gpu, size, |encoder, staging| {
        for (dispatch, index) in dispatches.iter().zip(0..) {
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            });
            dispatch.encode(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(dispatch.program.name), timestamp_writes }));
        }
        encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, None);
    });
    let tick_ms = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
    Ok(download.wait::<[u64; 2]>(gpu)?.iter().map(|[begin, end]| end.saturating_sub(*begin) as f64 * tick_ms).collect())
}

fn by_waiting(gpu: &Gpu, dispatches: &[Dispatch]) -> Result<Vec<f64>> {
    gpu.wait()?;
    let time = |dispatch: &Dispatch| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        dispatch.encode(&mut encoder.begin_compute_pass(&Default::default()));
        let start = Instant::now();
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    dispatches.iter().map(time).collect()
}
