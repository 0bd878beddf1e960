//! The wrapper around wgpu: a device, textures, and kernels whose resources are bound by name.

mod adapter;
mod bindings;
mod commands;
mod counters;
mod memory;
mod pending;
mod precompile;
mod program;
mod pyramid;
mod rectangle;
mod render_pass;
mod resources;
mod shader_struct;
mod shaders;
#[cfg(test)]
mod tests;
mod throttle;
mod timing;
mod trace;
mod transfer;
mod water_kernel;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) use bindings::Bindings;
pub(crate) use commands::{Commands, Draw};
#[cfg(test)]
pub(crate) use counters::Counters;
pub(crate) use pending::Pending;
pub(crate) use pyramid::Pyramid;
pub(crate) use rectangle::{MovingRectangle, Rectangle};
pub(crate) use render_pass::{ColorUse, DEPTH_FORMAT, DepthUse, Geometry, MASK_FORMAT, PassKind};
pub(crate) use resources::{Buffer, PingPong, Texture};
pub(crate) use shader_struct::{Layout, ShaderStruct, define_shader_struct, shader_struct};
pub(crate) use throttle::Throttle;
pub(crate) use timing::Profiler;
pub(crate) use transfer::{Download, TextureCopy, TextureDownload};
pub use water_kernel::WaterKernel;

use crate::error::{Error, ErrorKind, Result};
use adapter::{Wanted, choose_adapter, instance};
use counters::count;
use trace::Trace;

/// The samplers that any shader can bind, by their names in `shaders/gpu/samplers.wgsl`.
const SAMPLERS: [&str; 3] = ["linear", "tiling", "shadow_sampler"];

/// A graphics adapter and the shaders compiled for it. Clones share one device.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) adapter: wgpu::Adapter,
    shared: Arc<Shared>,
    progress: Option<Arc<Progress>>,
    /// The variant that its worlds are asked to use.
    pub(crate) water_kernel: WaterKernel,
}

/// Takes a task's name and the fraction of it that is done, and may cancel it.
type Progress = dyn Fn(&str, f32) -> ControlFlow<()> + Send + Sync;

struct Shared {
    programs: program::Programs,
    bindings: Mutex<bindings::Cache>,
    samplers: [wgpu::Sampler; SAMPLERS.len()],
    /// Counts submissions. It is locked for each one, so a thread that holds it has the queue to itself.
    submitting: Mutex<u64>,
    /// The device on which free memory is measured, if that is not the working one.
    prober: OnceLock<Option<wgpu::Device>>,
    /// Only a window's device has one, and only on a backend that offers it.
    pipeline_cache: OnceLock<wgpu::PipelineCache>,
    /// The first error that the driver reported. It stays `None` on a caller's own device.
    fault: Arc<Mutex<Option<Error>>>,
    trace: Option<Arc<Trace>>,
}

/// Which limits and features to request of an adapter.
#[derive(Clone, Copy, PartialEq)]
enum DeviceLimits {
    /// Only what every adapter has, so that tests prove the kernels portable.
    #[cfg(test)]
    Baseline,
    /// The baseline, with the adapter's own largest texture and buffer, its timestamps and its pipeline cache.
    Extended,
}

impl Gpu {
    /// Opens the best adapter, which is the software one if there is no other.
    pub fn new() -> Result<Self> {
        Self::headless(None)
    }

    /// Opens the best adapter whose name contains `name`, in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        Self::headless(Some(name))
    }

    /// Opens an adapter for one of several processes on a machine. Workers 0, 1 and so on take turns among the best
    /// adapters, or among the best whose names contain `name`.
    pub fn for_worker(worker: usize, name: Option<&str>) -> Result<Self> {
        Self::open(&instance(), Wanted { name, turn: worker }, None, DeviceLimits::Extended)
    }

    /// Runs on a device of your own, so that your passes can bind [`LiveTextures`](crate::LiveTextures).
    ///
    /// The device needs no optional feature, and at least `wgpu::Limits::default()`. Its error handlers stay yours, so
    /// a fault in Landform's work goes to them. Worlds can be drawn only by a renderer of this `Gpu` or a clone of it.
    pub fn from_device(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let mut lacking = Vec::new();
        wgpu::Limits::default().check_limits_with_fail_fn(&device.limits(), false, |name, needed, offered| {
            lacking.push(format!("`{name}` is {offered} and must be {needed}"));
        });
        if !lacking.is_empty() {
            return Err(Error::gpu(format!("the device needs wgpu's default limits: {}", lacking.join(", "))));
        }
        Ok(Self::wrap(adapter.clone(), device.clone(), queue.clone(), Trace::of_process()?))
    }

    /// A handle on the same device that reports the long tasks of its worlds: sampling a planet, the years of
    /// `ecosystem.years`, and an export. `progress` gets a few words for the task and the fraction of it that is done.
    /// If it breaks, the task fails with [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn with_progress(&self, progress: impl Fn(&str, f32) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self.clone() }
    }

    /// A handle on the same device whose worlds step their water with this variant of the kernel.
    #[must_use]
    pub fn with_kernel(&self, water_kernel: WaterKernel) -> Self {
        Self { water_kernel, ..self.clone() }
    }

    /// Reports that `done` of a long task's `total` parts are done, and fails if the caller has cancelled it.
    pub(crate) fn report(&self, task: &str, done: usize, total: usize) -> Result<()> {
        match self.progress.as_ref().map(|progress| progress(task, done as f32 / total.max(1) as f32)) {
            Some(ControlFlow::Break(())) => Err(Error::of_kind(ErrorKind::Cancelled, format!("{task} was cancelled"))),
            _ => Ok(()),
        }
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub(crate) fn headless(name: Option<&str>) -> Result<Self> {
        Self::open(&instance(), Wanted::named(name), None, DeviceLimits::Extended)
    }

    /// Opens an adapter that can present to `window`.
    pub(crate) fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        name: Option<&str>,
    ) -> Result<(Self, wgpu::Instance, wgpu::Surface<'static>)> {
        let instance = instance();
        // This reports a missing driver or an unknown name first, as failing to make the surface would hide either.
        choose_adapter(&instance, Wanted::named(name), None)?;
        let surface = instance
            .create_surface(window)
            .map_err(|cause| Error::gpu(format!("cannot draw in the window: {cause}")))?;
        let gpu = Self::open(&instance, Wanted::named(name), Some(&surface), DeviceLimits::Extended)?;
        gpu.load_pipeline_cache();
        Ok((gpu, instance, surface))
    }

    /// The device that tests share, with wgpu's default limits.
    #[cfg(test)]
    pub(crate) fn for_tests() -> Self {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        GPU.get_or_init(Self::for_one_test).clone()
    }

    /// A device that no other test uses, for a test that counts its submissions or memory, or loses it.
    #[cfg(test)]
    pub(crate) fn for_one_test() -> Self {
        Self::open(&instance(), Wanted::default(), None, DeviceLimits::Baseline).unwrap()
    }

    /// Opens the best adapter that is wanted and can present to `surface`, and records its errors in `fault`.
    fn open(
        instance: &wgpu::Instance,
        wanted: Wanted,
        surface: Option<&wgpu::Surface>,
        limits: DeviceLimits,
    ) -> Result<Self> {
        let adapter = choose_adapter(instance, wanted, surface)?;
        let trace = Trace::of_process()?;
        let mut descriptor = wgpu::DeviceDescriptor::default();
        if limits == DeviceLimits::Extended {
            let offered = adapter.limits();
            descriptor.required_limits = wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                ..wgpu::Limits::default().using_resolution(offered)
            };
            descriptor.required_features =
                adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::PIPELINE_CACHE);
        }
        if trace.is_some() {
            descriptor.required_features |= adapter.features() & trace::FEATURES;
        }
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::gpu(format!("cannot open {}: {cause}", adapter.get_info().name)))?;

        let mut gpu = Self::wrap(adapter, device, queue, trace);
        if let Some(name) = std::env::var("LANDFORM_KERNEL").ok().filter(|name| !name.is_empty()) {
            gpu.water_kernel = name.parse().map_err(|cause| Error::new(format!("LANDFORM_KERNEL: {cause}")))?;
        }
        let on_error = Arc::clone(&gpu.shared.fault);
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            lock(&on_error).get_or_insert_with(|| match error {
                wgpu::Error::OutOfMemory { .. } => {
                    Error::of_kind(ErrorKind::OutOfMemory, "it is out of memory; try fewer `terrain.cells`")
                }
                other => Error::gpu(other),
            });
        }));
        let on_loss = Arc::clone(&gpu.shared.fault);
        gpu.device.set_device_lost_callback(move |_, message| {
            lock(&on_loss).get_or_insert(Error::gpu(format!("the device was lost: {message}")));
        });
        Ok(gpu)
    }

    /// Makes the samplers and the empty caches for an open device.
    fn wrap(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue, trace: Option<Arc<Trace>>) -> Self {
        let samplers = SAMPLERS.map(|name| {
            let mode = if name == "tiling" { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                compare: (name == "shadow_sampler").then_some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            })
        });
        let shared = Shared {
            programs: Default::default(),
            bindings: Mutex::default(),
            samplers,
            submitting: Mutex::default(),
            prober: OnceLock::new(),
            pipeline_cache: OnceLock::new(),
            fault: Arc::default(),
            trace,
        };
        Self { device, queue, adapter, shared: Arc::new(shared), progress: None, water_kernel: WaterKernel::Auto }
    }

    /// Whether `other` is this `Gpu` or a clone of it.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// The number of handles on this device.
    #[cfg(test)]
    pub(crate) fn handles(&self) -> usize {
        Arc::strong_count(&self.shared)
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn is_discrete(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }

    /// The adapter's name, backend and driver version, which together decide how fast a kernel runs.
    pub(crate) fn identity(&self) -> String {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{name}, {backend}, {driver} {driver_info}")
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// The size of the largest buffer that a kernel can bind.
    pub(crate) fn max_buffer_bytes(&self) -> usize {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize
    }

    /// Fails once the driver has reported any fault.
    pub(crate) fn check(&self) -> Result<()> {
        match &*lock(&self.shared.fault) {
            Some(fault) => Err(Error::of_kind(fault.kind(), format!("{} failed: {fault}", self.name()))),
            None => Ok(()),
        }
    }

    fn submit(&self, commands: Option<wgpu::CommandEncoder>) -> wgpu::SubmissionIndex {
        self.submit_finished(commands.map(|commands| self.traced("queue", "encode", || commands.finish())))
    }

    pub(crate) fn submit_finished(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> wgpu::SubmissionIndex {
        let mut count = lock(&self.shared.submitting);
        *count += 1;
        self.traced("queue", "submit", || self.queue.submit(commands))
    }

    #[cfg(test)]
    pub(crate) fn submissions(&self) -> u64 {
        *lock(&self.shared.submitting)
    }

    /// Configures a surface while no other thread can submit, because wgpu fails if one does.
    pub(crate) fn configure(&self, surface: &wgpu::Surface, config: &wgpu::SurfaceConfiguration) {
        let _turn = lock(&self.shared.submitting);
        surface.configure(&self.device, config);
    }

    /// Blocks until all submitted work is done.
    pub(crate) fn wait(&self) -> Result<()> {
        count(|counters| counters.waits += 1);
        count(|counters| counters.round_trips += 1);
        self.traced("wait", "until idle", || self.poll(wgpu::PollType::wait_indefinitely()))
    }

    /// Blocks until a submission is done. The caller has submitted more since, so that the GPU stays busy.
    fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        count(|counters| counters.waits += 1);
        let until_done = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.traced("wait", "with more queued", || self.poll(until_done))
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.guard(|| self.device.poll(how).map(drop).map_err(Error::gpu))
    }

    /// Runs `work`, and returns any fault of the device as an error, even if `work` panicked. wgpu and egui panic in
    /// some places when they find the device lost.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        self.check()?;
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Loses the device as a driver's reset would.
    #[cfg(any(test, debug_assertions))]
    pub(crate) fn lose(&self) {
        self.device.destroy();
        drop(self.wait());
    }

    /// Recompiles shaders edited on disk, in a development build. `None` when nothing changed.
    /// A shader that no longer compiles keeps its last good version.
    pub(crate) fn reload_shaders(&self) -> Option<Result<()>> {
        self.shared.programs.reload(self, &shaders::source)
    }
}

/// Locks a mutex and ignores poisoning, since the caches stay consistent through a panic elsewhere.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
