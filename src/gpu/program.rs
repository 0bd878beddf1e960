//! Compiled shaders, with what naga's reflection tells of their resources.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::resources::Identity;
use super::shaders::{Library, Resolved};
use super::{Gpu, PassKind, lock};
use crate::error::{Error, Result, bail};

/// The most pipelines with generated code that are kept. Typing the expression of a surface rule compiles one at every
/// keystroke, and each holds megabytes in the driver.
const MAX_GENERATED: usize = 6;

/// WGSL that takes the place of a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Generated {
    pub name: &'static str,
    pub text: String,
}

/// The name and the value of an `override`.
pub(super) type Flag = (Cow<'static, str>, bool);

/// Everything that selects one pipeline.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub shader: &'static str,
    /// The shader's `override` flags.
    pub flags: Vec<Flag>,
    pub generated: Option<Generated>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Kernel,
    Draw(PassKind),
}

impl Variant {
    /// Preprocesses the shader, with the generated code in place of the file of its name.
    fn resolve(&self, library: Library) -> Result<Resolved> {
        Resolved::new(self.shader, &|name| match &self.generated {
            Some(generated) if generated.name == name => Some(generated.text.clone().into()),
            _ => library(name),
        })
    }
}

pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// A resource that the shader uses.
pub(super) struct Slot {
    pub name: String,
    pub binding: u32,
    pub kind: SlotKind,
}

/// A `Struct` may also be an array of them. It has each member's name and offset, and its own size, in bytes.
pub(super) enum SlotKind {
    Sampler,
    Struct { members: Vec<(String, usize)>, size: usize },
    Other,
}

pub(super) struct Program {
    pub name: &'static str,
    pub pipeline: Pipeline,
    pub layout: wgpu::BindGroupLayout,
    pub slots: Vec<Slot>,
    pub workgroup: [u32; 3],
    pub identity: Identity,
}

/// A variant's program once it has compiled, with the source that was last tried for it, whether or not that compiled.
/// Its own lock is held while it compiles, so only a thread that wants the same variant waits.
type Compiled = Arc<Mutex<Option<(Arc<Program>, String)>>>;

#[derive(Default)]
pub(super) struct Programs {
    index: Mutex<Index>,
    /// Counts the pipelines that `get` has compiled.
    pub compiled: AtomicU64,
}

#[derive(Default)]
struct Index {
    compiled: HashMap<Variant, Compiled>,
    /// The variants that have generated code, oldest first.
    generated: VecDeque<Variant>,
    /// The `override` flags that each shader declares.
    flags: HashMap<&'static str, Vec<String>>,
}

impl Index {
    /// The entry of a variant. Flags that its shader does not declare are dropped from it, and so select nothing.
    fn entry(&mut self, variant: &mut Variant, library: Library) -> Result<Compiled> {
        let declared = match self.flags.entry(variant.shader) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(variant.resolve(library)?.flags()),
        };
        let last_set = |name: &String| variant.flags.iter().rfind(|(flag, _)| flag == name).cloned();
        variant.flags = declared.iter().filter_map(last_set).collect();
        if let Some(entry) = self.compiled.get(variant) {
            return Ok(Arc::clone(entry));
        }
        self.generated.extend(variant.generated.is_some().then(|| variant.clone()));
        for stale in self.generated.drain(..self.generated.len().saturating_sub(MAX_GENERATED)) {
            self.compiled.remove(&stale);
        }
        Ok(Arc::clone(self.compiled.entry(variant.clone()).or_default()))
    }
}

impl Programs {
    /// The program for a variant, which is compiled at the first call.
    pub fn get(&self, gpu: &Gpu, mut variant: Variant, library: Library) -> Result<Arc<Program>> {
        let entry = lock(&self.index).entry(&mut variant, library)?;
        let mut entry = lock(&entry);
        if let Some((program, _)) = &*entry {
            return Ok(Arc::clone(program));
        }
        let source = variant.resolve(library)?;
        let program = Arc::new(gpu.traced("compile", variant.shader, || compile(gpu, &variant, &source))?);
        self.compiled.fetch_add(1, Ordering::Relaxed);
        *entry = Some((Arc::clone(&program), source.text));
        Ok(program)
    }

    /// Recompiles each program whose source has changed. `None` if none has. One that fails keeps its last good
    /// version.
    pub fn reload(&self, gpu: &Gpu, library: Library) -> Option<Result<()>> {
        let mut outcome = None;
        let entries = lock(&self.index).compiled.clone();
        for (variant, entry) in &entries {
            // An entry that is locked is being compiled from the present source.
            let Ok(mut entry) = entry.try_lock() else { continue };
            let Some((program, tried)) = &mut *entry else { continue };
            let source = variant.resolve(library);
            let text = source.as_ref().map_or("", |source| &source.text);
            if text == tried {
                continue;
            }
            *tried = text.to_owned();
            lock(&self.index).flags.remove(variant.shader);
            match source.and_then(|source| compile(gpu, variant, &source)) {
                Ok(fresh) => {
                    *program = Arc::new(fresh);
                    outcome.get_or_insert(Ok(()));
                }
                Err(error) => outcome = Some(Err(error)),
            }
        }
        outcome
    }
}

/// Validates the source, and builds the pipeline for the variant's purpose and flags.
fn compile(gpu: &Gpu, variant: &Variant, source: &Resolved) -> Result<Program> {
    let (device, cache) = (&gpu.device, gpu.shared.pipeline_cache.get());
    super::count(|counters| counters.compiles += 1);
    let (reflection, info) = source.validate()?;
    let label = Some(variant.shader);
    let Some(entry) = reflection.entry_points.first() else { bail!("shader `{}` has no entry point", variant.shader) };
    let is_declared = |name: &str| reflection.overrides.iter().any(|(_, flag)| flag.name.as_deref() == Some(name));
    let constants: Vec<_> = variant
        .flags
        .iter()
        .filter(|(name, _)| is_declared(name))
        .map(|(name, on)| (&**name, f64::from(*on)))
        .collect();
    // Direct3D's older compiler takes minutes over the zeroing of a large array, so kernels write before they read.
    let compilation_options =
        wgpu::PipelineCompilationOptions { constants: &constants, zero_initialize_workgroup_memory: false };

    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(source.text.as_str().into()),
    });
    let (layout, pipeline) = match variant.purpose {
        Purpose::Kernel => {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &module,
                entry_point: None,
                compilation_options,
                cache,
            };
            let pipeline = device.create_compute_pipeline(&descriptor);
            (pipeline.get_bind_group_layout(0), Pipeline::Compute(pipeline))
        }
        Purpose::Draw(kind) => {
            let pipeline = render_pipeline(device, label, &module, compilation_options, kind, cache);
            (pipeline.get_bind_group_layout(0), Pipeline::Render(pipeline))
        }
    };
    if let Some(error) = pollster::block_on(scope.pop()) {
        return Err(Error::new(format!("shaders/{}.wgsl: {error}", variant.shader)));
    }
    let slots = used_slots(&reflection, &info);
    Ok(Program {
        name: variant.shader,
        pipeline,
        layout,
        slots,
        workgroup: entry.workgroup_size,
        identity: Identity::default(),
    })
}

/// Triangles with no vertex buffers.
fn render_pipeline(
    device: &wgpu::Device,
    label: wgpu::Label,
    module: &wgpu::ShaderModule,
    options: wgpu::PipelineCompilationOptions,
    kind: PassKind,
    cache: Option<&wgpu::PipelineCache>,
) -> wgpu::RenderPipeline {
    let targets = &kind.color_states();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options.clone(), buffers: &[] },
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options, targets }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: kind.depth_state(),
        multisample: Default::default(),
        multiview_mask: None,
        cache,
    })
}

/// The bound variables that any entry point of the module uses.
fn used_slots(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Vec<Slot> {
    let is_used = |handle: naga::Handle<naga::GlobalVariable>| {
        (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[handle].is_empty())
    };
    let slot = |global: &naga::GlobalVariable| {
        let item = match module.types[global.ty].inner {
            naga::TypeInner::Array { base, .. } => base,
            _ => global.ty,
        };
        let kind = match &module.types[item].inner {
            naga::TypeInner::Sampler { .. } => SlotKind::Sampler,
            naga::TypeInner::Struct { members, span } => SlotKind::Struct {
                members: members
                    .iter()
                    .map(|member| (member.name.clone().unwrap_or_default(), member.offset as usize))
                    .collect(),
                size: *span as usize,
            },
            _ => SlotKind::Other,
        };
        Some(Slot { name: global.name.clone()?, binding: global.binding.as_ref()?.binding, kind })
    };
    module
        .global_variables
        .iter()
        .filter(|(handle, _)| is_used(*handle))
        .filter_map(|(_, global)| slot(global))
        .collect()
}
