//! The GPU kit: a device, textures, and kernels whose resources are bound by name.

mod adapter;
mod bindings;
mod commands;
mod embedded;
mod frame;
mod memory;
mod mirror;
mod program;
mod pyramid;
mod resources;
mod shaders;
#[cfg(test)]
mod tests;
mod timing;
mod transfer;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use bindings::Bindings;
pub(crate) use commands::{Commands, Draw, Geometry};
pub(crate) use frame::Frame;
pub(crate) use mirror::{Layout, Mirror, mirror};
pub(crate) use program::{COLOR_FORMAT, DEPTH_FORMAT};
pub(crate) use pyramid::Pyramid;
pub(crate) use resources::{Buffer, PingPong, Texture};
pub(crate) use timing::Profiler;
pub(crate) use transfer::Download;

use crate::error::{Error, Result, bail};
use adapter::{choose_adapter, instance};

/// As `shaders/gpu/samplers.wgsl` names them.
const SAMPLERS: [&str; 3] = ["linear", "tiling", "nearer"];

/// A graphics adapter and the shaders compiled for it. Clones share one device.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) adapter: wgpu::Adapter,
    shared: Arc<Shared>,
}

struct Shared {
    programs: Mutex<program::Programs>,
    bindings: Mutex<bindings::Cache>,
    samplers: [wgpu::Sampler; SAMPLERS.len()],
    /// Counts submissions. It is held to submit, so that a thread can have the queue to itself.
    submitting: Mutex<u64>,
    /// The first thing that the driver complained of.
    fault: Arc<Mutex<Option<String>>>,
}

/// How much of the adapter to ask for.
#[derive(Clone, Copy, PartialEq)]
enum Demands {
    /// What every adapter has, so that tests prove the kernels portable.
    #[cfg(test)]
    Baseline,
    /// The baseline, with the adapter's own largest texture and buffer, and its timestamps.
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

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub(crate) fn headless(name: Option<&str>) -> Result<Self> {
        Self::open(&instance(), name, None, Demands::Extended)
    }

    /// Opens an adapter that can present to `window`.
    pub(crate) fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        name: Option<&str>,
    ) -> Result<(Self, wgpu::Instance, wgpu::Surface<'static>)> {
        let instance = instance();
        choose_adapter(&instance, name, None)?;
        let surface = instance
            .create_surface(window)
            .map_err(|cause| Error::new(format!("cannot draw in the window: {cause}")))?;
        Ok((Self::open(&instance, name, Some(&surface), Demands::Extended)?, instance, surface))
    }

    #[cfg(test)]
    pub(crate) fn for_tests() -> Self {
        static GPU: std::sync::OnceLock<Gpu> = std::sync::OnceLock::new();
        GPU.get_or_init(Self::for_one_test).clone()
    }

    /// A device that no other test uses, to count on or to break.
    #[cfg(test)]
    pub(crate) fn for_one_test() -> Self {
        Self::open(&instance(), None, None, Demands::Baseline).unwrap()
    }

    fn open(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface>,
        demands: Demands,
    ) -> Result<Self> {
        let adapter = choose_adapter(instance, name, surface)?;
        let mut descriptor = wgpu::DeviceDescriptor::default();
        if demands == Demands::Extended {
            let offered = adapter.limits();
            descriptor.required_limits = wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                ..wgpu::Limits::default().using_resolution(offered)
            };
            descriptor.required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        }
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::new(format!("cannot open {}: {cause}", adapter.get_info().name)))?;

        let fault = Arc::new(Mutex::new(None));
        let on_error = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            lock(&on_error).get_or_insert_with(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it is out of memory; try fewer `terrain.cells`".into(),
                other => other.to_string(),
            });
        }));
        let on_loss = Arc::clone(&fault);
        device.set_device_lost_callback(move |_, message| {
            lock(&on_loss).get_or_insert(format!("the device was lost: {message}"));
        });

        let samplers = SAMPLERS.map(|name| {
            let mode = if name == "tiling" { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                compare: (name == "nearer").then_some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            })
        });
        let shared = Shared {
            programs: Mutex::default(),
            bindings: Mutex::default(),
            samplers,
            submitting: Mutex::default(),
            fault,
        };
        Ok(Self { device, queue, adapter, shared: Arc::new(shared) })
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// The largest buffer that a kernel can bind.
    pub(crate) fn max_buffer_bytes(&self) -> usize {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize
    }

    /// Fails once the driver has reported any fault.
    pub(crate) fn check(&self) -> Result<()> {
        match &*lock(&self.shared.fault) {
            Some(fault) => bail!("{} failed: {fault}", self.name()),
            None => Ok(()),
        }
    }

    fn submit(&self, commands: Option<wgpu::CommandEncoder>) {
        self.submit_finished(commands.map(wgpu::CommandEncoder::finish));
    }

    pub(crate) fn submit_finished(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) {
        let mut count = lock(&self.shared.submitting);
        *count += 1;
        self.queue.submit(commands);
    }

    #[cfg(test)]
    pub(crate) fn submissions(&self) -> u64 {
        *lock(&self.shared.submitting)
    }

    /// wgpu fails this if another thread submits meanwhile.
    pub(crate) fn configure(&self, surface: &wgpu::Surface, config: &wgpu::SurfaceConfiguration) {
        let _turn = lock(&self.shared.submitting);
        surface.configure(&self.device, config);
    }

    /// Blocks until all submitted work is done.
    pub(crate) fn wait(&self) -> Result<()> {
        self.poll(wgpu::PollType::wait_indefinitely())
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.guard(|| self.device.poll(how).map(drop).map_err(Error::new))
    }

    /// wgpu and egui panic in places when they find the device lost. This makes that the error that it is.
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
        lock(&self.shared.programs).reload(&self.device, &shaders::source)
    }
}

/// The caches stay consistent through a panic elsewhere, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
