//! Finding and choosing an adapter.

use crate::error::{Error, Result};

const NO_ADAPTER: &str = "no graphics adapter was found. Landform needs Vulkan, Metal or Direct3D 12.\n\
    Install your graphics card's driver, or the software one:\n  \
    Debian, Ubuntu:  sudo apt-get install libvulkan1 mesa-vulkan-drivers\n  \
    Fedora:          sudo dnf install vulkan-loader mesa-vulkan-drivers\n  \
    Arch:            sudo pacman -S vulkan-icd-loader vulkan-swrast";

pub(super) fn instance() -> wgpu::Instance {
    instance_with(wgpu::MemoryBudgetThresholds::default())
}

pub(super) fn instance_with(memory_budget_thresholds: wgpu::MemoryBudgetThresholds) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Indirect arguments come from our own kernels, and checking them costs a pass each.
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.memory_budget_thresholds = memory_budget_thresholds;
    let descriptor = descriptor.with_env();
    #[cfg(target_os = "linux")]
    if let Some(instance) = without_wayland(&descriptor) {
        return instance;
    }
    wgpu::Instance::new(descriptor)
}

/// A Vulkan instance with no Wayland extension, on a machine where no compositor could be reached. If the extension is
/// on, Mesa's device-select layer tries to connect, and libwayland prints errors about `XDG_RUNTIME_DIR`.
#[cfg(target_os = "linux")]
fn without_wayland(descriptor: &wgpu::InstanceDescriptor) -> Option<wgpu::Instance> {
    use wgpu::hal::{self, vulkan};

    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if ["XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
        || !descriptor.backends.contains(wgpu::Backends::VULKAN)
    {
        return None;
    }
    let descriptor = hal::InstanceDescriptor {
        name: "landform",
        flags: descriptor.flags,
        memory_budget_thresholds: descriptor.memory_budget_thresholds,
        backend_options: descriptor.backend_options.clone(),
        telemetry: None,
        display: None,
    };
    let remove = |arguments: vulkan::CreateInstanceCallbackArgs| {
        arguments.extensions.retain(|name| *name != c"VK_KHR_wayland_surface");
    };
    // SAFETY: wgpu-hal asks callbacks to remove no extension, but it treats this one as optional: it checks the list
    // before it makes a Wayland surface, and uses the extension nowhere else. wgpu then owns the new instance.
    unsafe {
        let instance = vulkan::Instance::init_with_callback(&descriptor, Some(Box::new(remove))).ok()?;
        Some(wgpu::Instance::from_hal::<hal::api::Vulkan>(instance))
    }
}

/// Which adapter to open.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted<'a> {
    /// A part of its name, in any letter case.
    pub name: Option<&'a str>,
    /// Chooses among equally capable adapters, and starts again after the last.
    pub turn: usize,
}

impl<'a> Wanted<'a> {
    pub fn named(name: Option<&'a str>) -> Self {
        Self { name, turn: 0 }
    }
}

/// The most capable adapter that is wanted and can present to `surface`.
pub(super) fn choose_adapter(
    instance: &wgpu::Instance,
    wanted: Wanted,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    if adapters.is_empty() {
        return Err(Error::gpu(NO_ADAPTER));
    }
    let infos: Vec<_> = adapters.iter().map(wgpu::Adapter::get_info).collect();
    let described: Vec<_> = infos.iter().map(|info| (info.name.as_str(), (info.device_type, info.backend))).collect();
    match wanted_index(&described, wanted) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => {
            let (name, names) = (wanted.name.unwrap_or_default(), described.iter().map(|(name, _)| *name));
            let names = names.collect::<Vec<_>>().join(", ");
            Err(Error::gpu(format!("no adapter is called `{name}`; this machine has: {names}")))
        }
    }
}

/// The wanted one among names and classes, from the best down. Turns stay within one class, since a card may be listed
/// once for each backend.
fn wanted_index(adapters: &[(&str, impl PartialEq)], wanted: Wanted) -> Option<usize> {
    let name = wanted.name.unwrap_or_default().to_lowercase();
    let mut named: Vec<_> =
        (0..adapters.len()).filter(|index| adapters[*index].0.to_lowercase().contains(&name)).collect();
    let best = &adapters[*named.first()?].1;
    named.retain(|index| adapters[*index].1 == *best);
    Some(named[wanted.turn % named.len()])
}

#[test]
fn workers_take_turns_among_the_best_adapters() {
    let adapters = [("Card", "discrete"), ("Card", "discrete"), ("Chip", "integrated"), ("llvmpipe", "cpu")];
    let index = |name, turn| wanted_index(&adapters, Wanted { name, turn });
    assert_eq!([0, 1, 2, 3].map(|turn| index(None, turn)), [0, 1, 0, 1].map(Some));
    assert_eq!([index(Some("CHIP"), 1), index(Some("other"), 0)], [Some(2), None]);
}
