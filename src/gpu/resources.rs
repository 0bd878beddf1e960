//! Textures, ping-pong pairs and buffers.

use std::sync::Arc;

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{Gpu, Layout, Mirror};

/// Tells resources apart, and lets cached bind groups notice that one was dropped.
pub(super) type Identity = Arc<()>;

pub(crate) struct Texture {
    pub(super) raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub(super) identity: Identity,
}

impl Texture {
    /// A zeroed texture that kernels read and write.
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self::with_levels(gpu, label, size, format, 1)
    }

    pub(super) fn with_levels(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat, levels: u32) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        Self::create(gpu, label, size, format, [levels, 1], usage)
    }

    /// A texture to draw into.
    pub fn attachment(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat, samples: u32) -> Self {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        if samples == 1 && format.has_color_aspect() {
            usage |= TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        }
        Self::create(gpu, label, size, format, [1, samples], usage)
    }

    fn create(
        gpu: &Gpu,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        [levels, samples]: [u32; 2],
        usage: TextureUsages,
    ) -> Self {
        let raw = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        Self { view: raw.create_view(&Default::default()), raw, identity: Identity::default() }
    }

    /// One level alone, to bind.
    pub(super) fn level(&self, level: u32) -> Self {
        let only =
            wgpu::TextureViewDescriptor { base_mip_level: level, mip_level_count: Some(1), ..Default::default() };
        Self { view: self.raw.create_view(&only), raw: self.raw.clone(), identity: Identity::default() }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.raw.width(), self.raw.height()]
    }

    pub fn channels(&self) -> usize {
        self.raw.format().components().into()
    }
}

/// Two textures that take turns. It stands for the current one; `Bindings::advance` moves it on.
pub(crate) struct PingPong {
    pub(super) current: Texture,
    pub(super) next: Texture,
}

impl PingPong {
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self { current: Texture::new(gpu, label, size, format), next: Texture::new(gpu, label, size, format) }
    }
}

impl std::ops::Deref for PingPong {
    type Target = Texture;

    fn deref(&self) -> &Texture {
        &self.current
    }
}

pub(crate) struct Buffer {
    pub(super) raw: wgpu::Buffer,
    pub(super) identity: Identity,
    pub(super) layout: Option<Layout>,
}

impl Buffer {
    const USAGE: BufferUsages = BufferUsages::STORAGE
        .union(BufferUsages::UNIFORM)
        .union(BufferUsages::INDIRECT)
        .union(BufferUsages::INDEX)
        .union(BufferUsages::COPY_SRC)
        .union(BufferUsages::COPY_DST);

    pub fn zeroed(gpu: &Gpu, label: &str, size: usize) -> Self {
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: Self::USAGE,
            mapped_at_creation: false,
        };
        Self { raw: gpu.device.create_buffer(&descriptor), identity: Identity::default(), layout: None }
    }

    /// An array. An empty one gets a zeroed item, because nothing cannot be bound.
    pub fn array<T: bytemuck::Pod>(gpu: &Gpu, label: &str, items: &[T]) -> Self {
        if items.is_empty() {
            return Self::zeroed(gpu, label, size_of::<T>());
        }
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(items),
            usage: Self::USAGE,
        };
        Self { raw: gpu.device.create_buffer_init(&descriptor), identity: Identity::default(), layout: None }
    }

    /// One struct or an array of them, whose layout is checked against each shader that binds it.
    pub fn structs<T: Mirror>(gpu: &Gpu, label: &str, items: &[T]) -> Self {
        Self { layout: Some(T::LAYOUT), ..Self::array(gpu, label, items) }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.raw.size()
    }

    /// Takes effect before the next submission.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, items: &[T]) {
        gpu.queue.write_buffer(&self.raw, 0, bytemuck::cast_slice(items));
    }
}
