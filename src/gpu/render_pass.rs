//! Render passes: what they draw into, and how they test and blend.

use std::sync::Arc;

use wgpu::{CompareFunction, LoadOp, StoreOp, TextureFormat};

use super::program::{Pipeline, Program};
use super::trace::Timestamps;
use super::{Buffer, Texture};

pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// A mask is a depth texture whose test limits a pass to some pixels. A stencil beside a 32-bit depth would need an
/// optional feature.
pub(crate) const MASK_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;

/// All of a render pass that its pipelines depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PassKind {
    pub colors: &'static [TextureFormat],
    pub color_use: ColorUse,
    pub depth_use: DepthUse,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ColorUse {
    /// Clears the targets to black with an alpha of 1, and overwrites them.
    Clear,
    Overwrite,
    /// Blends premultiplied colours over the target, and multiplies its alpha by their transmittance.
    Blend,
}

/// Depth is reversed: 1 is near, and 0 is the sky.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DepthUse {
    None,
    /// Clears the depth, and then tests and writes it.
    Clear,
    /// Tests and writes the depth that is there.
    Continue,
    /// Writes a mask at every pixel.
    WriteMask,
    /// Draws only where a mask is no less than the triangle's depth.
    Masked,
}

impl PassKind {
    /// A pass that draws only depth, as for a shadow map.
    pub const DEPTH_ONLY: Self = Self { colors: &[], color_use: ColorUse::Clear, depth_use: DepthUse::Clear };

    pub(super) fn color_states(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let color = wgpu::BlendComponent::OVER;
        let alpha = wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Zero, ..color };
        let blend = (self.color_use == ColorUse::Blend).then_some(wgpu::BlendState { color, alpha });
        self.colors.iter().map(|format| Some(wgpu::ColorTargetState { blend, ..(*format).into() })).collect()
    }

    pub(super) fn depth_state(self) -> Option<wgpu::DepthStencilState> {
        let (format, compare) = match self.depth_use {
            DepthUse::None => return None,
            DepthUse::Clear | DepthUse::Continue => (DEPTH_FORMAT, CompareFunction::GreaterEqual),
            DepthUse::WriteMask => (MASK_FORMAT, CompareFunction::Always),
            DepthUse::Masked => (MASK_FORMAT, CompareFunction::LessEqual),
        };
        Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(self.depth_use != DepthUse::Masked),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

/// What a draw is made of. Vertex shaders build everything from their indices.
#[derive(Clone)]
pub(crate) enum Geometry {
    /// A count of vertices, and of instances.
    Vertices(u32, u32),
    /// A buffer of 16-bit indices, and a count of instances.
    Indexed(Buffer, u32),
    /// A buffer of 16-bit indices, a buffer in which a kernel wrote the draw's arguments, and their offset in bytes.
    Indirect(Buffer, Buffer, u64),
}

impl Geometry {
    /// One triangle, which its vertex shader spreads over the whole target.
    pub const FULLSCREEN: Self = Self::Vertices(3, 1);
}

/// A pass that has been recorded, and is yet to be encoded.
pub(super) struct RenderPass {
    pub kind: PassKind,
    pub colors: Vec<Texture>,
    pub depth: Option<Texture>,
    pub draws: Vec<(Arc<Program>, wgpu::BindGroup, Geometry)>,
}

impl RenderPass {
    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder, timestamps: &mut Timestamps) {
        let mut pass = self.begin(encoder);
        timestamps.mark(Some(["draw", "start of a render pass"]), |set, index| pass.write_timestamp(set, index));
        for (program, group, geometry) in &self.draws {
            if let Pipeline::Render(pipeline) = &program.pipeline {
                pass.set_pipeline(pipeline);
            }
            pass.set_bind_group(0, group, &[]);
            if let Geometry::Indexed(indices, _) | Geometry::Indirect(indices, ..) = geometry {
                pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
            }
            match geometry {
                Geometry::Vertices(count, instances) => pass.draw(0..*count, 0..*instances),
                Geometry::Indexed(indices, instances) => {
                    pass.draw_indexed(0..indices.raw.size() as u32 / 2, 0, 0..*instances)
                }
                Geometry::Indirect(_, arguments, offset) => pass.draw_indexed_indirect(&arguments.raw, *offset),
            }
            timestamps.mark(Some(["draw", program.name]), |set, index| pass.write_timestamp(set, index));
        }
    }

    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let load =
            if self.kind.color_use == ColorUse::Clear { LoadOp::Clear(wgpu::Color::BLACK) } else { LoadOp::Load };
        let ops = wgpu::Operations { load, store: StoreOp::Store };
        let colors: Vec<_> = (self.colors.iter())
            .map(|color| {
                Some(wgpu::RenderPassColorAttachment {
                    view: &color.view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })
            })
            .collect();
        let depth_ops = match self.kind.depth_use {
            DepthUse::Clear | DepthUse::WriteMask => Some(LoadOp::Clear(0.0)),
            DepthUse::Continue => Some(LoadOp::Load),
            DepthUse::Masked | DepthUse::None => None,
        };
        let depth = self.depth.as_ref().map(|depth| wgpu::RenderPassDepthStencilAttachment {
            view: &depth.view,
            depth_ops: depth_ops.map(|load| wgpu::Operations { load, store: StoreOp::Store }),
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors,
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }
}
