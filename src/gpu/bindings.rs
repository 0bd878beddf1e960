//! Resources offered to a shader under its variable names, and the bind groups made of them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use super::program::{Flag, Generated, Program, Slot, SlotKind};
use super::resources::Identity;
use super::{Buffer, Gpu, Layout, PingPong, SAMPLERS, ShaderStruct, Texture};
use crate::error::{Result, bail};

/// The submissions for which a uniform's buffer is kept after its last use.
const CONSTANTS_LIFETIME: u64 = 16;

#[derive(Clone)]
enum Resource {
    Texture(wgpu::TextureView, Identity),
    Buffer(wgpu::Buffer, Identity, Option<Layout>),
    Constants(Vec<u8>, Layout),
}

/// Resources by name. A shader takes those that it uses and ignores the rest, so one set can serve several.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    named: Vec<(String, Resource)>,
    pub(super) flags: Vec<Flag>,
    pub(super) generated: Option<Generated>,
}

impl Bindings {
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, name: &str, resource: Resource) -> Self {
        self.named.push((name.to_owned(), resource));
        self
    }

    pub fn texture(self, name: &str, texture: &Texture) -> Self {
        self.with(name, Resource::Texture(texture.view.clone(), texture.identity.clone()))
    }

    /// Binds a pair as `name` and `name_next` without swapping it, for a kernel that a flag stops from writing it.
    pub fn hold(self, name: &str, pair: &PingPong) -> Self {
        self.texture(name, &pair.current).texture(&format!("{name}_next"), &pair.next)
    }

    /// Binds a ping-pong pair as `name` to read and `name_next` to write, and then swaps it.
    pub fn advance(self, name: &str, pair: &mut PingPong) -> Self {
        pair.swaps += 1;
        self.exchange(name, &mut pair.current, &mut pair.next)
    }

    /// Binds `current` as `name` to read and `spare` as `name_next` to write, and then swaps the two textures.
    pub fn exchange(self, name: &str, current: &mut Texture, spare: &mut Texture) -> Self {
        let bound = self.texture(name, current).texture(&format!("{name}_next"), spare);
        std::mem::swap(current, spare);
        bound
    }

    /// Binds a ping-pong pair as `name` and `name_next`, and swaps it only if the kernel writes it.
    pub fn advance_if(self, is_written: bool, name: &str, pair: &mut PingPong) -> Self {
        if is_written { self.advance(name, pair) } else { self.hold(name, pair) }
    }

    /// Adds the resources of another set, which take precedence where the names are the same. Its flags and its
    /// generated code are not taken.
    pub fn and(mut self, other: &Self) -> Self {
        self.named.extend_from_slice(&other.named);
        self
    }

    /// A set with the same flags, and only the resources of these names.
    pub fn only(&self, names: &[&str]) -> Self {
        let named = self.named.iter().filter(|(name, _)| names.contains(&name.as_str())).cloned().collect();
        Self { named, flags: self.flags.clone(), generated: None }
    }

    pub fn buffer(self, name: &str, buffer: &Buffer) -> Self {
        self.with(name, Resource::Buffer(buffer.raw.clone(), buffer.identity.clone(), buffer.layout))
    }

    /// Binds a copy of `value` as a uniform, so that later changes to it do not affect kernels already recorded.
    pub fn constants<T: ShaderStruct>(self, name: &str, value: &T) -> Self {
        self.with(name, Resource::Constants(bytemuck::bytes_of(value).to_vec(), T::LAYOUT))
    }

    /// Sets an `override` flag. Each combination compiles a pipeline of its own.
    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.flags.push((name.into(), on));
        self
    }

    /// Substitutes `text` for the file that the shader imports as `name`. Each new text compiles a pipeline.
    pub fn generated(self, name: &'static str, text: String) -> Self {
        Self { generated: Some(Generated { name, text }), ..self }
    }

    /// The last resource that was bound under a slot's name. It fails if there is none, or if its struct layout
    /// differs.
    fn find(&self, program: &Program, slot: &Slot) -> Result<&Resource> {
        let Some((_, resource)) = self.named.iter().rfind(|(name, _)| *name == slot.name) else {
            bail!("shader `{}` uses `{}`, which was not bound", program.name, slot.name);
        };
        if let Resource::Constants(_, layout) | Resource::Buffer(_, _, Some(layout)) = resource
            && let SlotKind::Struct { members, size } = &slot.kind
            && !layout.matches(members, *size)
        {
            bail!(
                "`{}` of shader `{}` is {members:?} in {size} bytes, but Rust has {:?} in {}",
                slot.name,
                program.name,
                layout.members,
                layout.size
            );
        }
        Ok(resource)
    }
}

/// Bind groups, which are kept for as long as their resources live, and uniform buffers, which are shared by content.
#[derive(Default)]
pub(super) struct Cache {
    /// Each bind group by the addresses of its resources, with a weak reference to each of those.
    groups: HashMap<Vec<usize>, (wgpu::BindGroup, Vec<Weak<()>>)>,
    /// Each uniform's buffer by its contents, with the number of the submission that last used it.
    constants: HashMap<Vec<u8>, (Buffer, u64)>,
    submissions: u64,
}

impl Cache {
    /// The bind group of a program's resources in `bindings`, from the cache if it has been made before.
    pub fn group(&mut self, gpu: &Gpu, program: &Program, bindings: &Bindings) -> Result<wgpu::BindGroup> {
        let mut resources = Vec::new();
        for slot in &program.slots {
            resources.push(match slot.kind {
                SlotKind::Sampler => None,
                _ => Some(bindings.find(program, slot)?),
            });
        }
        for resource in resources.iter().flatten() {
            if let Resource::Constants(bytes, _) = resource {
                let create = || (Buffer::array(gpu, "constants", bytes), 0);
                self.constants.entry(bytes.clone()).or_insert_with(create).1 = self.submissions;
            }
        }

        let mut identities = vec![&program.identity];
        let mut entries = Vec::new();
        for (slot, resource) in program.slots.iter().zip(resources) {
            let (resource, identity) = match resource {
                None => {
                    let sampler =
                        &gpu.shared.samplers[SAMPLERS.iter().position(|name| *name == slot.name).unwrap_or(0)];
                    (wgpu::BindingResource::Sampler(sampler), &program.identity)
                }
                Some(Resource::Texture(view, identity)) => (wgpu::BindingResource::TextureView(view), identity),
                Some(Resource::Buffer(buffer, identity, _)) => (buffer.as_entire_binding(), identity),
                Some(Resource::Constants(bytes, _)) => {
                    let (buffer, _) = &self.constants[bytes];
                    (buffer.raw.as_entire_binding(), &buffer.identity)
                }
            };
            identities.push(identity);
            entries.push(wgpu::BindGroupEntry { binding: slot.binding, resource });
        }

        // The weak references keep these addresses from being reused.
        let key = identities.iter().map(|identity| Arc::as_ptr(identity) as usize).collect();
        let (group, _) = self.groups.entry(key).or_insert_with(|| {
            let descriptor =
                wgpu::BindGroupDescriptor { label: Some(program.name), layout: &program.layout, entries: &entries };
            (gpu.device.create_bind_group(&descriptor), identities.into_iter().map(Arc::downgrade).collect())
        });
        Ok(group.clone())
    }

    /// Drops the bind groups of dropped resources, and uniforms that have not been used lately. Call it once a
    /// submission.
    pub fn evict_unused(&mut self) {
        self.submissions += 1;
        self.constants.retain(|_, (_, used)| *used + CONSTANTS_LIFETIME > self.submissions);
        self.groups.retain(|_, (_, identities)| identities.iter().all(|identity| identity.strong_count() > 0));
    }
}
