//! A timeline of the process's work: the GPU time of every kernel and draw, and the compiles and waits of each thread.
//!
//! `LANDFORM_TRACE` names its file, which is in the Trace Event Format that Perfetto and `chrome://tracing` open. That
//! format needs no closing bracket, so each event is appended as it is known, and a crash loses none.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::{Gpu, lock};
use crate::error::{Error, Result};

/// What a device needs to time the work inside a pass. Without it, a trace has only the threads' events.
pub(super) const FEATURES: wgpu::Features =
    wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES);
/// The timestamps in one query set.
const SET_SIZE: u32 = 256;
/// The trace shows the GPU as a thread with this number.
const GPU_TRACK: u32 = 0;

pub(super) struct Trace {
    file: Mutex<File>,
    began: Instant,
    /// The microseconds that turn a time on the GPU's clock into one since `began`. The clocks are matched by taking
    /// the first work to start as it is submitted.
    gpu_offset: OnceLock<f64>,
}

impl Trace {
    /// The process's trace, if `LANDFORM_TRACE` asks for one. It fails if that file exists.
    pub fn of_process() -> Result<Option<Arc<Self>>> {
        static TRACE: Mutex<Option<Arc<Trace>>> = Mutex::new(None);
        let mut trace = lock(&TRACE);
        if let Some(path) = std::env::var_os("LANDFORM_TRACE").filter(|path| !path.is_empty() && trace.is_none()) {
            *trace = Some(Arc::new(Self::create(path.as_ref())?));
        }
        Ok(trace.clone())
    }

    fn create(path: &Path) -> Result<Self> {
        let name = format!(r#"{{"name":"thread_name","ph":"M","pid":0,"tid":{GPU_TRACK},"args":{{"name":"GPU"}}}}"#);
        let file = File::create_new(path).and_then(|mut file| writeln!(file, "[\n{name},").map(|()| file));
        let file = file.map_err(|cause| Error::new(format!("LANDFORM_TRACE: {}: {cause}", path.display())))?;
        Ok(Self { file: Mutex::new(file), began: Instant::now(), gpu_offset: OnceLock::new() })
    }

    fn microseconds(&self) -> f64 {
        1e6 * self.began.elapsed().as_secs_f64()
    }

    /// A full disk ends the trace, and not the work that it is of.
    fn append(&self, events: &str) {
        lock(&self.file).write_all(events.as_bytes()).ok();
    }
}

/// One line of a trace. Times are in microseconds.
fn event(track: u32, category: &str, name: &str, start: f64, end: f64) -> String {
    let times = format!(r#""ts":{start:.1},"dur":{:.2}"#, end - start);
    format!("{{\"cat\":\"{category}\",\"name\":\"{name}\",\"ph\":\"X\",\"pid\":0,\"tid\":{track},{times}}},\n")
}

impl Gpu {
    /// Runs `work`, and enters its wall time in the trace, if there is one.
    pub(crate) fn traced<T>(&self, category: &str, name: &str, work: impl FnOnce() -> T) -> T {
        static THREADS: AtomicU32 = AtomicU32::new(GPU_TRACK + 1);
        thread_local!(static TRACK: u32 = THREADS.fetch_add(1, Ordering::Relaxed));
        let Some(trace) = &self.shared.trace else { return work() };
        let start = trace.microseconds();
        let result = work();
        trace.append(&event(TRACK.with(|track| *track), category, name, start, trace.microseconds()));
        result
    }
}

/// The timestamps of one submission. Each kernel or draw is given the time since the timestamp before it, which
/// includes any barrier between the two.
pub(super) struct Timestamps<'a> {
    gpu: &'a Gpu,
    trace: Option<Arc<Trace>>,
    sets: Vec<wgpu::QuerySet>,
    /// The category and the name of the work that ends at each timestamp, or `None` at the start of a pass.
    work: Vec<Option<[&'static str; 2]>>,
}

impl<'a> Timestamps<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        let trace = gpu.shared.trace.clone().filter(|_| gpu.device.features().contains(FEATURES));
        Self { gpu, trace, sets: Vec::new(), work: Vec::new() }
    }

    /// Has `write` record the timestamp at the end of `work`. It does nothing if there is no trace.
    pub fn mark(&mut self, work: Option<[&'static str; 2]>, write: impl FnOnce(&wgpu::QuerySet, u32)) {
        if self.trace.is_none() {
            return;
        }
        let index = self.work.len() as u32 % SET_SIZE;
        if index == 0 {
            let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: SET_SIZE };
            self.sets.push(self.gpu.device.create_query_set(&descriptor));
        }
        write(&self.sets[self.sets.len() - 1], index);
        self.work.push(work);
    }

    /// Ends the submission with a download of the timestamps, which enter the trace when they arrive.
    pub fn resolve(self, encoder: &mut wgpu::CommandEncoder) {
        use wgpu::BufferUsages as Usages;
        let Self { gpu, trace, sets, work } = self;
        let Some(trace) = trace.filter(|_| !work.is_empty()) else { return };
        let size = u64::from(wgpu::QUERY_SIZE) * work.len() as u64;
        let [resolved, staging] =
            [Usages::QUERY_RESOLVE | Usages::COPY_SRC, Usages::MAP_READ | Usages::COPY_DST].map(|usage| {
                gpu.device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            });
        for (set, first) in sets.iter().zip((0..).step_by(SET_SIZE as usize)) {
            let count = SET_SIZE.min(work.len() as u32 - first);
            encoder.resolve_query_set(set, 0..count, &resolved, u64::from(wgpu::QUERY_SIZE * first));
        }
        encoder.copy_buffer_to_buffer(&resolved, 0, &staging, 0, None);

        let tick = 1e-3 * f64::from(gpu.queue.get_timestamp_period());
        let submitted = trace.microseconds();
        encoder.map_buffer_on_submit(&staging.clone(), wgpu::MapMode::Read, .., move |_| {
            let Ok(bytes) = staging.get_mapped_range(..) else { return };
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&bytes);
            let offset = *trace.gpu_offset.get_or_init(|| submitted - ticks[0] as f64 * tick);
            let time = |index: usize| ticks[index] as f64 * tick + offset;
            let line = |index: usize| {
                work[index].map(|[category, name]| event(GPU_TRACK, category, name, time(index - 1), time(index)))
            };
            trace.append(&(1..work.len()).filter_map(line).collect::<String>());
        });
    }
}
