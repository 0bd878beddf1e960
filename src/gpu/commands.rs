//! Recording kernels and draws, and submitting them together.

use std::sync::Arc;

use super::program::{Pipeline, Program, Purpose, Variant};
use super::render_pass::RenderPass;
use super::trace::Timestamps;
use super::{Bindings, Buffer, Geometry, Gpu, PassKind, Texture, count, lock, shaders};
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

/// A shader, what it binds, and what it draws.
pub(crate) type Draw<'a> = (&'static str, &'a Bindings, Geometry);

/// Kernels and render passes that are recorded to run in order. The first error in recording them is returned on submission.
pub(crate) struct Commands {
    pub(super) gpu: Gpu,
    dispatches: Vec<Dispatch>,
    /// Each render pass, with the number of dispatches that come before it.
    passes: Vec<(usize, RenderPass)>,
    first_error: Option<Error>,
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), dispatches: Vec::new(), passes: Vec::new(), first_error: None }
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

    /// Records a render pass of this `kind`, which draws each shader's geometry into `colors` and `depth`.
    pub fn draw(&mut self, kind: PassKind, colors: &[&Texture], depth: Option<&Texture>, draws: &[Draw]) {
        let prepared = |(shader, bindings, geometry): &Draw| {
            prepare(&self.gpu, shader, Purpose::Draw(kind), bindings)
                .map(|(program, group)| (program, group, geometry.clone()))
        };
        match draws.iter().map(prepared).collect() {
            Ok(draws) => {
                let colors = colors.iter().copied().cloned().collect();
                self.passes.push((self.dispatches.len(), RenderPass { kind, colors, depth: depth.cloned(), draws }));
            }
            Err(error) => drop(self.first_error.get_or_insert(error)),
        }
    }

    /// Submits all that has been recorded so far. More can be recorded afterward.
    pub fn flush(&mut self) -> Result<()> {
        let fresh = Self::new(&self.gpu);
        std::mem::replace(self, fresh).submit()
    }

    pub fn submit(mut self) -> Result<()> {
        let passes = std::mem::take(&mut self.passes);
        let (gpu, dispatches) = self.finish()?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut timestamps = Timestamps::new(&gpu);
        let mut encoded = 0;
        for (preceding, pass) in &passes {
            encode_kernels(&mut encoder, &dispatches[encoded..*preceding], &mut timestamps);
            pass.encode(&mut encoder, &mut timestamps);
            encoded = *preceding;
        }
        encode_kernels(&mut encoder, &dispatches[encoded..], &mut timestamps);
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

/// Encodes kernels in one compute pass, because Metal limits the passes in an encoder.
fn encode_kernels(encoder: &mut wgpu::CommandEncoder, dispatches: &[Dispatch], timestamps: &mut Timestamps) {
    if dispatches.is_empty() {
        return;
    }
    let mut pass = encoder.begin_compute_pass(&Default::default());
    timestamps.mark(None, |set, index| pass.write_timestamp(set, index));
    for dispatch in dispatches {
        dispatch.encode(&mut pass);
        timestamps.mark(Some(["kernel", dispatch.program.name]), |set, index| pass.write_timestamp(set, index));
    }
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
