//! Bounds the work that a long job has in flight, without ever letting the GPU run dry.

use std::cell::Cell;

use super::Gpu;
use crate::error::Result;

/// The threads of the kernels that are submitted between two waits. At most twice as many are in flight.
const THREADS_PER_WAIT: usize = 1 << 22;

#[derive(Default)]
pub(crate) struct Throttle {
    /// The threads that have been submitted since the last wait.
    threads: Cell<usize>,
    /// The latest submission at the time of the last wait.
    earlier: Cell<Option<wgpu::SubmissionIndex>>,
}

impl Throttle {
    /// Notes a submission of so many threads. Now and then it waits for earlier work, with later work still queued.
    pub fn note(&self, gpu: &Gpu, threads: usize) -> Result<()> {
        self.threads.set(self.threads.get() + threads);
        if self.threads.get() < THREADS_PER_WAIT {
            return Ok(());
        }
        self.threads.set(0);
        self.earlier.replace(Some(gpu.submit(None))).map_or(Ok(()), |earlier| gpu.wait_for(earlier))
    }
}
