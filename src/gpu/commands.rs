//! Recording kernels and draws, and submitting them together.

use std::sync::Arc;

use super::frame::cleared_depth;
use super::program::{Pipeline, Program, Purpose, Variant};
use super::trace::Timestamps;
use super::{Bindings, Buffer, Frame, Gpu, Texture, count, lock, shaders};
use crate::error::{Error, Result};

pub(super) struct Dispatch {
    pub program: Arc<Program>,
    group: wgpu::BindGroup,
    workgroups: Workgroups,
}

enum Workgroups {
    Known([u32; 2]),
    /// An earlier kernel wrote the counts at the start of this buffer.
    Indirect(wgpu::Buffer),
}

impl Dispatch {
    pub fn encode(&self, pass: &mut wgpu::ComputePass) {
        if let Pipeline::Compute(pipeline) = &self.program.pipeline {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            match &self.workgroups {
                Workgroups::Known([columns, rows]) => pass.dispatch_workgroups(*columns, *rows, 1),
                Workgroups::Indirect(arguments) => pass.dispatch_workgroups_indirect(arguments, 0),
            }
        }
    }
}

/// What a draw is made of. Vertex shaders build everything from their indices.
pub(crate) enum Geometry<'a> {
    /// A count of vertices, and of instances.
    Vertices(u32, u32),
    /// A buffer of 16-bit indices, and a count of instances.
    Indexed(&'a Buffer, u32),
    /// A buffer of 16-bit indices, a buffer in which a kernel wrote the draw's arguments, and their offset in bytes.
    Indirect(&'a Buffer, &'a Buffer, u64),
}

/// A shader, what it binds, and what it draws.
pub(crate) type Draw<'a> = (&'static str, &'a Bindings, Geometry<'a>);

/// Kernels that are recorded to run in order. The first error in recording any of them is returned on submission.
pub(crate) struct Commands {
    pub(super) gpu: Gpu,
    dispatches: Vec<Dispatch>,
    first_error: Option<Error>,
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), dispatches: Vec::new(), first_error: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Runs `shaders/{kernel}.wgsl` on at least `threads` columns and rows of threads.
    pub fn run(&mut self, kernel: &'static str, threads: [u32; 2], bindings: &Bindings) {
        count(|counters| counters.threads += u64::from(threads[0]) * u64::from(threads[1]));
        self.record(kernel, bindings, |group| {
            Workgroups::Known([0, 1].map(|axis| threads[axis].div_ceil(group[axis])))
        });
    }

    /// Runs a kernel on as many workgroups as an earlier one wrote at the start of `arguments`.
    pub fn run_indirect(&mut self, kernel: &'static str, arguments: &Buffer, bindings: &Bindings) {
        self.record(kernel, bindings, |_| Workgroups::Indirect(arguments.raw.clone()));
    }

    fn record(&mut self, kernel: &'static str, bindings: &Bindings, workgroups: impl FnOnce([u32; 3]) -> Workgroups) {
        match prepare(&self.gpu, kernel, Purpose::Kernel, bindings) {
            Ok((program, group)) => {
                self.dispatches.push(Dispatch { workgroups: workgroups(program.workgroup), program, group });
            }
            Err(error) => drop(self.first_error.get_or_insert(error)),
        }
    }

    pub fn submit(self) -> Result<()> {
        self.submit_with(|_, _| Ok(()))
    }

    /// Runs the kernels, then clears `frame` and draws each shader's geometry into it.
    pub fn submit_and_draw(self, frame: &Frame, draws: &[Draw]) -> Result<()> {
        let gpu = self.gpu.clone();
        let purpose = Purpose::Picture { samples: frame.samples };
        self.submit_with(|encoder, timestamps| draw(&gpu, frame.begin(encoder), purpose, draws, timestamps))
    }

    /// Runs the kernels, then blends each shader's geometry over the picture in `frame`.
    pub fn submit_and_overlay(self, frame: &Frame, draws: &[Draw]) -> Result<()> {
        let gpu = self.gpu.clone();
        self.submit_with(|encoder, timestamps| {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let color = wgpu::RenderPassColorAttachment {
                view: &frame.picture.view,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(color)],
                ..Default::default()
            });
            draw(&gpu, pass, Purpose::Overlay, draws, timestamps)
        })
    }

    /// Runs the kernels so far, and then clears `depth` and draws only into that, as for a shadow map. More kernels can
    /// be recorded afterward.
    pub fn submit_and_draw_depth(&mut self, depth: &Texture, draws: &[Draw]) -> Result<()> {
        let gpu = self.gpu.clone();
        std::mem::replace(self, Self::new(&gpu)).submit_with(|encoder, timestamps| {
            let depth_stencil_attachment = Some(cleared_depth(depth));
            let pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            draw(&gpu, pass, Purpose::Depth, draws, timestamps)
        })
    }

    /// Submits the kernels, followed by whatever `then` encodes. They share one pass, because Metal limits the passes
    /// in an encoder.
    fn submit_with(self, then: impl FnOnce(&mut wgpu::CommandEncoder, &mut Timestamps) -> Result<()>) -> Result<()> {
        let (gpu, dispatches) = self.finish()?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut timestamps = Timestamps::new(&gpu);
        timestamps.mark(None, |set, index| pass.write_timestamp(set, index));
        for dispatch in &dispatches {
            dispatch.encode(&mut pass);
            timestamps.mark(Some(["kernel", dispatch.program.name]), |set, index| pass.write_timestamp(set, index));
        }
        drop(pass);
        then(&mut encoder, &mut timestamps)?;
        timestamps.resolve(&mut encoder);
        gpu.submit(Some(encoder));
        gpu.check()
    }

    /// The recorded dispatches, or the first error in recording them.
    pub(super) fn finish(self) -> Result<(Gpu, Vec<Dispatch>)> {
        lock(&self.gpu.shared.bindings).evict_unused();
        self.first_error.map_or(Ok((self.gpu, self.dispatches)), Err)
    }
}

fn draw(
    gpu: &Gpu,
    mut pass: wgpu::RenderPass,
    purpose: Purpose,
    draws: &[Draw],
    timestamps: &mut Timestamps,
) -> Result<()> {
    timestamps.mark(Some(["draw", "start of a render pass"]), |set, index| pass.write_timestamp(set, index));
    for (shader, bindings, geometry) in draws {
        let (program, group) = prepare(gpu, shader, purpose, bindings)?;
        if let Pipeline::Render(pipeline) = &program.pipeline {
            pass.set_pipeline(pipeline);
        }
        pass.set_bind_group(0, &group, &[]);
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
        timestamps.mark(Some(["draw", shader]), |set, index| pass.write_timestamp(set, index));
    }
    Ok(())
}

/// The pipeline and the bind group for a shader with these bindings, each made if it is not in the cache.
fn prepare(
    gpu: &Gpu,
    shader: &'static str,
    purpose: Purpose,
    bindings: &Bindings,
) -> Result<(Arc<Program>, wgpu::BindGroup)> {
    let variant = Variant { shader, flags: bindings.flags.clone(), generated: bindings.generated.clone(), purpose };
    let program = gpu.shared.programs.get(gpu, variant, &shaders::source)?;
    let group = lock(&gpu.shared.bindings).group(gpu, &program, bindings)?;
    Ok((program, group))
}
