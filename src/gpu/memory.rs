//! How much memory the device holds, and how much more it would give.

use super::Gpu;
use super::adapter::instance_with;

/// The size of each trial allocation. Every adapter allows a buffer this large.
const PROBE_BYTES: u64 = 64 << 20;
/// The share of the driver's budget past which a trial allocation is refused, rather than paged out.
const MAX_MEMORY_PERCENT: u8 = 98;

impl Gpu {
    /// The bytes in all of the device's textures and buffers, by the allocator's count, after waiting for its work. It
    /// is `None` on Metal, which keeps no count.
    pub fn bytes_in_use(&self) -> Option<u64> {
        // What was dropped is freed once the work that used it is known to be done.
        self.submit(None);
        self.wait().ok()?;
        self.device.generate_allocator_report().map(|report| report.total_allocated_bytes)
    }

    /// How many of `wanted` bytes the driver would allocate. No API reports that, so this allocates them, touches none,
    /// and frees them.
    pub(crate) fn available_memory(&self, wanted: u64) -> u64 {
        if wanted < PROBE_BYTES {
            return wanted;
        }
        let blocks = wanted / PROBE_BYTES;
        let probe = || if self.is_software() { probe_process(blocks) } else { self.probe_device(blocks) };
        let granted = self.traced("memory", "probe", probe);
        if granted == blocks { wanted } else { granted * PROBE_BYTES }
    }

    /// How many of these blocks the driver grants.
    pub(super) fn probe_device(&self, blocks: u64) -> u64 {
        let device = self.shared.prober.get_or_init(|| self.open_prober()).as_ref().unwrap_or(&self.device);
        let descriptor = wgpu::BufferDescriptor {
            label: Some("probe"),
            size: PROBE_BYTES,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        };
        let reserve = |_| {
            let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
            let buffer = device.create_buffer(&descriptor);
            pollster::block_on(scope.pop()).is_none().then_some(buffer)
        };
        let reserved: Vec<_> = (0..blocks).map_while(reserve).collect();
        reserved.len() as u64
    }

    /// A second device on the same adapter, which refuses allocations past the driver's budget for this process. The
    /// working device must not: wgpu would hold the 256 MB heap of a card's host-visible memory to the same share, and
    /// lose the device when an upload did not fit there.
    fn open_prober(&self) -> Option<wgpu::Device> {
        let thresholds =
            wgpu::MemoryBudgetThresholds { for_resource_creation: Some(MAX_MEMORY_PERCENT), for_device_loss: None };
        let adapters = pollster::block_on(instance_with(thresholds).enumerate_adapters(wgpu::Backends::all()));
        let adapter = adapters.into_iter().find(|adapter| adapter.get_info() == self.adapter.get_info())?;
        let descriptor = wgpu::DeviceDescriptor { memory_hints: wgpu::MemoryHints::MemoryUsage, ..Default::default() };
        pollster::block_on(adapter.request_device(&descriptor)).ok().map(|(device, _)| device)
    }
}

/// How many of these blocks the process can allocate, which is what limits a software adapter. Its driver is not asked,
/// because Mesa 26 grants memory that it cannot map, and crashes later.
fn probe_process(blocks: u64) -> u64 {
    let reserve = |_| {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(PROBE_BYTES as usize).ok().map(|()| block)
    };
    let reserved: Vec<_> = (0..blocks).map_while(reserve).collect();
    // This keeps the compiler from removing allocations that are never used.
    std::hint::black_box(reserved).len() as u64
}
