//! Moving data to and from the GPU. Textures travel in strips, to stay under the buffer limit.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use super::{Buffer, Gpu, Texture, count};
use crate::error::{Error, Result};

/// The most bytes of a texture in one transfer. It is small in tests, so that they cross many strips.
const STRIP_BYTES: u32 = if cfg!(test) { 64 << 10 } else { 32 << 20 };

/// Bytes on their way back from the GPU.
#[derive(Clone)]
pub(crate) struct Download {
    staging: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    /// Set by wgpu when the staging buffer has been mapped, or has failed to be.
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Download {
    /// Submits `copy`, which fills a new staging buffer of `size` bytes, and asks for that buffer to be mapped.
    pub(super) fn start(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Self {
        let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("download"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        let submission = gpu.submit(Some(encoder));
        count(|counters| counters.bytes_moved += size);
        let mapped = Arc::new(OnceLock::new());
        let on_mapped = Arc::clone(&mapped);
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(on_mapped.set(result)));
        Self { staging, submission, mapped }
    }

    /// The data if it has arrived. Never blocks.
    pub fn poll<T: Pod>(&self, gpu: &Gpu) -> Option<Result<Vec<T>>> {
        if let Err(cause) = gpu.poll(wgpu::PollType::Poll) {
            return Some(Err(cause));
        }
        self.mapped.get().map(|_| self.arrived())
    }

    pub fn wait<T: Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        if self.has_arrived() { gpu.check() } else { gpu.wait() }?;
        self.arrived()
    }

    /// Like `wait`, for a download that later work has been queued behind. That work goes on meanwhile.
    pub fn wait_in_queue<T: Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        gpu.wait_for(self.submission.clone())?;
        self.arrived()
    }

    /// Whether the data had arrived when the device was last polled or waited for.
    pub fn has_arrived(&self) -> bool {
        self.mapped.get().is_some()
    }

    /// The data of a download that the GPU is known to have finished.
    pub fn arrived<T: Pod>(&self) -> Result<Vec<T>> {
        self.mapped.wait().as_ref().map_err(Error::gpu)?;
        Ok(bytemuck::pod_collect_to_vec(&self.staging.get_mapped_range(..).map_err(Error::gpu)?))
    }
}

/// A texture's texels on their way back from the GPU.
pub(crate) struct TextureDownload {
    strips: Vec<Download>,
    /// The bytes in a row of the texture. Each row of a strip is padded beyond that.
    row_bytes: u32,
}

impl TextureDownload {
    /// Whether `wait` would return at once, with the texels or with the device's failure. It never blocks.
    pub fn is_ready(&self, gpu: &Gpu) -> bool {
        gpu.poll(wgpu::PollType::Poll).is_err() || self.strips.iter().all(|strip| strip.mapped.get().is_some())
    }

    /// The texels, row by row. It waits for the GPU only if they have not arrived.
    pub fn wait<T: Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        if self.is_ready(gpu) { gpu.check() } else { gpu.wait() }?;
        let mut texels = Vec::new();
        for strip in &self.strips {
            append_rows(&mut texels, &strip.arrived()?, self.row_bytes);
        }
        Ok(texels)
    }
}

/// Appends the rows of a downloaded strip to `texels`, without the padding that follows each row's `row_bytes`.
fn append_rows<T: Pod>(texels: &mut Vec<T>, strip: &[T], row_bytes: u32) {
    for row in strip.chunks(padded(row_bytes) as usize / size_of::<T>()) {
        texels.extend_from_slice(&row[..row_bytes as usize / size_of::<T>()]);
    }
}

/// The bytes from one row to the next in a buffer that a texture is copied to.
fn padded(row_bytes: u32) -> u32 {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// A rectangle of texels to copy between two textures of one format.
pub(crate) struct TextureCopy<'a> {
    pub from: &'a Texture,
    pub from_corner: [u32; 2],
    pub to: &'a Texture,
    pub to_corner: [u32; 2],
    pub size: [u32; 2],
}

impl Gpu {
    /// Submits copies between textures, and does not wait for them.
    pub(crate) fn copy_textures<'a>(&self, copies: impl IntoIterator<Item = TextureCopy<'a>>) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for TextureCopy { from, from_corner, to, to_corner, size: [width, height] } in copies {
            count(|counters| counters.bytes_moved += u64::from(width * height) * u64::from(from.texel_bytes()));
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            encoder.copy_texture_to_texture(from.place(from_corner), to.place(to_corner), extent);
        }
        self.submit(Some(encoder));
        self.check()
    }
}

impl Buffer {
    /// Writes `value` at a byte offset. It takes effect after all that has been submitted, and before the next
    /// submission.
    pub fn write<T: Pod>(&self, gpu: &Gpu, offset: usize, value: T) {
        gpu.queue.write_buffer(&self.raw, offset as u64, bytemuck::bytes_of(&value));
    }

    /// Starts to fetch the buffer, as it is after all that has been submitted.
    pub fn download(&self, gpu: &Gpu) -> Download {
        Download::start(gpu, self.raw.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(&self.raw, 0, staging, 0, None)
        })
    }

    pub fn read<T: Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        self.download(gpu).wait(gpu)
    }
}

impl Texture {
    /// Replaces every texel, row by row from the top.
    pub fn write<T: Pod>(&self, gpu: &Gpu, texels: &[T]) -> Result<()> {
        let row_bytes = self.row_bytes();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        for (place, extent) in self.strips() {
            // This frees the last strip's staging memory before the next takes more.
            if place.origin.y > 0 {
                gpu.wait()?;
            }
            let start = place.origin.y as usize * row_bytes as usize;
            let strip = &bytemuck::cast_slice(texels)[start..][..(extent.height * row_bytes) as usize];
            gpu.queue.write_texture(place, strip, layout, extent);
            count(|counters| counters.bytes_moved += strip.len() as u64);
            gpu.submit(None);
        }
        gpu.check()
    }

    /// Replaces all of a small volume, before the next submission.
    pub fn write_volume(&self, gpu: &Gpu, texels: &[[u8; 4]]) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(self.row_bytes()),
            rows_per_image: Some(self.raw.height()),
        };
        gpu.queue.write_texture(self.raw.as_image_copy(), texels.as_flattened(), layout, self.raw.size());
    }

    /// Replaces one mip level of one layer, before the next submission.
    pub fn write_part(&self, gpu: &Gpu, layer: u32, level: u32, texels: &[[u8; 4]]) {
        let [width, height] = self.size().map(|side| (side >> level).max(1));
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, mip_level: level, ..self.raw.as_image_copy() },
            texels.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Waits for every texel, row by row from the top. Only one strip at a time takes staging memory.
    pub fn read<T: Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        let mut texels = Vec::with_capacity(self.row_bytes() as usize / size_of::<T>() * self.raw.height() as usize);
        for strip in self.strip_downloads(gpu) {
            append_rows(&mut texels, &strip.wait(gpu)?, self.row_bytes());
        }
        Ok(texels)
    }

    /// Starts to fetch every texel, as it is after all that has been submitted, and does not wait.
    pub fn download(&self, gpu: &Gpu) -> TextureDownload {
        TextureDownload { strips: self.strip_downloads(gpu).collect(), row_bytes: self.row_bytes() }
    }

    /// Starts the download of each strip as the iterator reaches it.
    fn strip_downloads(&self, gpu: &Gpu) -> impl Iterator<Item = Download> {
        let pitch = padded(self.row_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(pitch), rows_per_image: None };
        self.strips().map(move |(place, extent)| {
            Download::start(gpu, u64::from(pitch * extent.height), |encoder, buffer| {
                encoder.copy_texture_to_buffer(place, wgpu::TexelCopyBufferInfo { buffer, layout }, extent);
            })
        })
    }

    fn row_bytes(&self) -> u32 {
        self.raw.width() * self.texel_bytes()
    }

    pub fn texel_bytes(&self) -> u32 {
        self.raw.format().block_copy_size(None).unwrap_or(4)
    }

    fn place(&self, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.raw.as_image_copy() }
    }

    /// The origin and the extent of each band of rows that is transferred at once.
    fn strips(&self) -> impl Iterator<Item = (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d)> {
        let [width, height] = self.size();
        let rows = (STRIP_BYTES / padded(self.row_bytes())).max(1);
        (0..height).step_by(rows as usize).map(move |y| {
            (self.place([0, y]), wgpu::Extent3d { width, height: rows.min(height - y), depth_or_array_layers: 1 })
        })
    }
}
