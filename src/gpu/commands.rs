//! Recording kernels and draws, and submitting them together.

use std::sync::Arc;

use super::program::{Pipeline, Program, Variant};
use super::{Bindings, Buffer, COLOR_FORMAT, DEPTH_FORMAT, Gpu, Texture, lock, shaders};
use crate::error::{Error, Result};

pub(super) struct Dispatch {
    pub program: Arc<Program>,
    group: wgpu::BindGroup,
    workgroups: [u32; 2],
}

impl Dispatch {
    pub fn encode(&self, pass: &mut wgpu::ComputePass) {
        if let Pipeline::Compute(pipeline) = &self.program.pipeline {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(self.workgroups[0], self.workgroups[1], 1);
        }
    }
}

/// What a draw is made of. Vertex shaders build everything from their indices.
pub(crate) enum Geometry<'a> {
    /// A count of vertices, and of instances.
    Vertices(u32, u32),
    /// A buffer of 16-bit indices, and a count of instances.
    Indexed(&'a Buffer, u32),
    /// A buffer of draw arguments that a kernel wrote, and which of them to use.
    Indirect(&'a Buffer, u64),
}

/// A picture to draw into, with its depth buffer.
pub(crate) struct Frame {
    pub picture: Texture,
    multisampled: Option<Texture>,
    depth: Texture,
    samples: u32,
}

impl Frame {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        Self {
            picture: Texture::attachment(gpu, "picture", size, COLOR_FORMAT, 1),
            multisampled: (samples > 1).then(|| Texture::attachment(gpu, "samples", size, COLOR_FORMAT, samples)),
            depth: Texture::attachment(gpu, "depth", size, DEPTH_FORMAT, samples),
            samples,
        }
    }

    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: &self.multisampled.as_ref().unwrap_or(&self.picture).view,
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| &self.picture.view),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth.view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}

/// Kernels waiting to run, in order. The first mistake in recording them is reported on submission.
pub(crate) struct Commands {
    pub(super) gpu: Gpu,
    dispatches: Vec<Dispatch>,
    mistake: Option<Error>,
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), dispatches: Vec::new(), mistake: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Runs `shaders/{kernel}.wgsl` on at least `threads` columns and rows of threads.
    pub fn run(&mut self, kernel: &'static str, threads: [u32; 2], bindings: &Bindings) {
        match prepare(&self.gpu, kernel, None, bindings) {
            Ok((program, group)) => {
                let workgroups = [0, 1].map(|axis| threads[axis].div_ceil(program.workgroup[axis]));
                self.dispatches.push(Dispatch { program, group, workgroups });
            }
            Err(error) => drop(self.mistake.get_or_insert(error)),
        }
    }

    pub fn submit(self) -> Result<()> {
        self.submit_with(|_| Ok(()))
    }

    /// Runs the kernels, then clears `frame` and draws each shader's geometry into it.
    pub fn submit_and_draw(self, frame: &Frame, draws: &[(&'static str, &Bindings, Geometry)]) -> Result<()> {
        let gpu = self.gpu.clone();
        self.submit_with(|encoder| {
            let mut pass = frame.begin(encoder);
            for (shader, bindings, geometry) in draws {
                let (program, group) = prepare(&gpu, shader, Some(frame.samples), bindings)?;
                if let Pipeline::Render(pipeline) = &program.pipeline {
                    pass.set_pipeline(pipeline);
                }
                pass.set_bind_group(0, &group, &[]);
                match geometry {
                    Geometry::Vertices(count, instances) => pass.draw(0..*count, 0..*instances),
                    Geometry::Indexed(indices, instances) => {
                        pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
                        pass.draw_indexed(0..indices.raw.size() as u32 / 2, 0, 0..*instances);
                    }
                    Geometry::Indirect(arguments, index) => {
                        pass.draw_indirect(&arguments.raw, index * size_of::<wgpu::util::DrawIndirectArgs>() as u64);
                    }
                }
            }
            Ok(())
        })
    }

    /// All the kernels share one pass, because Metal allows an encoder only so many.
    fn submit_with(self, then: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<()> {
        let (gpu, dispatches) = self.finish()?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        dispatches.iter().for_each(|dispatch| dispatch.encode(&mut pass));
        drop(pass);
        then(&mut encoder)?;
        gpu.submit(Some(encoder));
        gpu.check()
    }

    pub(super) fn finish(self) -> Result<(Gpu, Vec<Dispatch>)> {
        lock(&self.gpu.shared.bindings).sweep();
        self.mistake.map_or(Ok((self.gpu, self.dispatches)), Err)
    }
}

fn prepare(
    gpu: &Gpu,
    shader: &'static str,
    samples: Option<u32>,
    bindings: &Bindings,
) -> Result<(Arc<Program>, wgpu::BindGroup)> {
    let variant = Variant { shader, flags: bindings.flags.clone(), generated: bindings.generated.clone(), samples };
    let program = lock(&gpu.shared.programs).get(&gpu.device, variant, &shaders::source)?;
    let group = lock(&gpu.shared.bindings).group(gpu, &program, bindings)?;
    Ok((program, group))
}
