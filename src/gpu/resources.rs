//! Textures, ping-pong pairs and buffers.

use std::sync::Arc;

use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

use super::{DEPTH_FORMAT, Gpu, Layout, ShaderStruct};

/// Identifies a resource by its address, and lets a cached bind group notice when the resource is dropped.
pub(super) type Identity = Arc<()>;

/// A texture and its view. Clones refer to the same texels.
#[derive(Clone)]
pub(crate) struct Texture {
    pub(super) raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub(super) identity: Identity,
}

impl Texture {
    /// A zeroed texture that kernels read and write.
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self::with_levels(gpu, label, size, format, 1, None)
    }

    /// A zeroed texture with mip `levels` that kernels read and write. With `layers` it is an array.
    pub fn with_levels(
        gpu: &Gpu,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        levels: u32,
        layers: Option<u32>,
    ) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        Self::create(gpu, label, size, format, levels, layers, usage)
    }

    /// An array texture of four bytes a texel, which shaders only sample. Each of the `layers` has all its mip levels.
    pub fn from_mip_chains(
        gpu: &Gpu,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        layers: &[Vec<Vec<[u8; 4]>>],
    ) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = Self::create(gpu, label, size, format, layers[0].len() as u32, Some(layers.len() as u32), usage);
        for (levels, layer) in layers.iter().zip(0..) {
            levels.iter().zip(0..).for_each(|(texels, level)| texture.write_part(gpu, layer, level, texels));
        }
        texture
    }

    /// A texture to draw into, which shaders can then read.
    pub fn attachment(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self::create(
            gpu,
            label,
            size,
            format,
            1,
            None,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        )
    }

    /// An attachment that kernels can write as well.
    pub fn storage_attachment(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
        Self::create(gpu, label, size, format, 1, None, usage)
    }

    /// A zeroed 3-D texture of `Rgba8Unorm` that kernels read and write.
    pub fn volume(gpu: &Gpu, label: &str, [width, height, depth]: [u32; 3]) -> Self {
        let raw = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format: TextureFormat::Rgba8Unorm,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self { view: raw.create_view(&Default::default()), raw, identity: Identity::default() }
    }

    /// An array of square depth textures, such as shadow cascades, to draw into a layer at a time and then to sample.
    pub fn depth_array(gpu: &Gpu, label: &str, side: u32, layers: u32) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        Self::create(gpu, label, [side; 2], DEPTH_FORMAT, 1, Some(layers), usage)
    }

    fn create(
        gpu: &Gpu,
        label: &str,
        size: [u32; 2],
        format: TextureFormat,
        levels: u32,
        layers: Option<u32>,
        usage: TextureUsages,
    ) -> Self {
        let raw = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: layers.unwrap_or(1) },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        let whole = wgpu::TextureViewDescriptor {
            dimension: layers.map(|_| TextureViewDimension::D2Array),
            ..Default::default()
        };
        Self { view: raw.create_view(&whole), raw, identity: Identity::default() }
    }

    /// A view of one mip level of one layer.
    pub fn part(&self, layer: u32, level: u32) -> Self {
        let only = wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        Self { view: self.raw.create_view(&only), raw: self.raw.clone(), identity: Identity::default() }
    }

    pub fn raw(&self) -> &wgpu::Texture {
        &self.raw
    }

    pub fn size(&self) -> [u32; 2] {
        [self.raw.width(), self.raw.height()]
    }

    /// The memory of all its levels and layers, at four bytes for each texel.
    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        let texels =
            (0..self.raw.mip_level_count()).map(|level| (self.raw.width() >> level) * (self.raw.height() >> level));
        4 * u64::from(texels.sum::<u32>() * self.raw.depth_or_array_layers())
    }

    #[cfg(test)]
    pub fn channels(&self) -> usize {
        self.raw.format().components().into()
    }
}

/// A front and a back buffer that swap at each write. It dereferences to the front, and `Bindings::advance` swaps it.
#[derive(Clone)]
pub(crate) struct PingPong {
    pub(super) current: Texture,
    pub(super) next: Texture,
    /// The number of times that the two have been swapped.
    pub swaps: u64,
}

impl PingPong {
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        let [current, next] = [(); 2].map(|()| Texture::new(gpu, label, size, format));
        Self::of(current, next)
    }

    pub fn of(current: Texture, next: Texture) -> Self {
        Self { current, next, swaps: 0 }
    }

    /// The front buffer, to swap with a texture outside the pair.
    pub fn front_mut(&mut self) -> &mut Texture {
        &mut self.current
    }

    /// The back buffer, which can serve as scratch space until a kernel next writes all of it.
    pub fn back_buffer(&self) -> &Texture {
        &self.next
    }
}

impl std::ops::Deref for PingPong {
    type Target = Texture;

    fn deref(&self) -> &Texture {
        &self.current
    }
}

/// Clones refer to the same bytes.
#[derive(Clone)]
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
        Self::create(gpu, label, size, false)
    }

    /// A buffer that holds `items`. With none it holds one zeroed item, because an empty buffer cannot be bound.
    pub fn array<T: bytemuck::Pod>(gpu: &Gpu, label: &str, items: &[T]) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let buffer = Self::create(gpu, label, bytes.len().max(size_of::<T>()).next_multiple_of(4), true);
        // A device that is lost or out of memory gives no range. The next submission reports that.
        if let Ok(mut range) = buffer.raw.get_mapped_range_mut(..) {
            range.slice(..bytes.len()).copy_from_slice(bytes);
        }
        buffer.raw.unmap();
        buffer
    }

    fn create(gpu: &Gpu, label: &str, size: usize, mapped_at_creation: bool) -> Self {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: size as u64, usage: Self::USAGE, mapped_at_creation };
        Self { raw: gpu.device.create_buffer(&descriptor), identity: Identity::default(), layout: None }
    }

    /// One struct or an array of them, whose layout is checked against each shader that binds it.
    pub fn structs<T: ShaderStruct>(gpu: &Gpu, label: &str, items: &[T]) -> Self {
        Self { layout: Some(T::LAYOUT), ..Self::array(gpu, label, items) }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.raw.size()
    }
}
