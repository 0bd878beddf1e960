//! The targets that a frame is drawn into, and the kinds of pass that write them.

use wgpu::TextureFormat::{self, Rgba16Float};

use crate::gpu::{ColorUse, DEPTH_FORMAT, DepthUse, Gpu, PassKind, Texture};

/// The format of radiance, and of linear colours after tone mapping.
pub(super) const HDR_FORMAT: TextureFormat = Rgba16Float;

/// Draws what is opaque and lit as it is drawn, after the ground's depth.
pub(super) const OBJECT_PASS: PassKind =
    PassKind { colors: &[HDR_FORMAT], color_use: ColorUse::Clear, depth_use: DepthUse::Continue };
/// Blends over the opaque radiance. Its shaders read the depth buffer for themselves.
pub(super) const TRANSPARENT_PASS: PassKind =
    PassKind { colors: &[HDR_FORMAT], color_use: ColorUse::Blend, depth_use: DepthUse::None };

/// The targets that every picture has, at the size that it is drawn.
#[derive(Clone)]
pub(super) struct Frame {
    pub depth: Texture,
    /// Linear radiance. `shaders/render/hdr.wgsl` says what its alpha holds.
    pub radiance: Texture,
    /// The tone-mapped colours. Until they are written, it holds the lit ground.
    pub display: Texture,
}

impl Frame {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            depth: Texture::attachment(gpu, "depth", size, DEPTH_FORMAT),
            radiance: Texture::attachment(gpu, "radiance", size, HDR_FORMAT),
            display: Texture::storage_attachment(gpu, "display", size, HDR_FORMAT),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.depth.size()
    }
}

/// What `slot` holds if that `fits`, and otherwise a new value, which replaces it. The old one is freed first.
pub(super) fn reuse_or<T>(slot: &mut Option<T>, fits: impl FnOnce(&T) -> bool, make: impl FnOnce() -> T) -> &mut T {
    slot.take_if(|held| !fits(held));
    slot.get_or_insert_with(make)
}
