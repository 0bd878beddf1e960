//! The draw lists of the plants that one view sees. Compute kernels cull into them and write the indirect arguments, so
//! the CPU never handles a single plant.

use crate::gpu::{Bindings, Buffer, Commands, Draw, Geometry, Gpu, shader_struct};
use crate::render::quads::Quads;

/// The capacity of the list of mesh chunks. Plants that find it full are drawn as impostors. A chunk is 64 consecutive
/// quads of one plant's mesh.
const MAX_CHUNKS: usize = 1 << 17;
/// The size of `Instance` in `shaders/render/vegetation/instance.wgsl`.
const INSTANCE_BYTES: usize = 48;
/// The byte offsets at which the indirect arguments hold the mesh draw and the impostor draw.
const DRAW_OFFSETS: [u64; 2] = [16, 36];

shader_struct!("render/vegetation/append_instance", LodParams);
shader_struct!("render/vegetation/scatter_grass", GrassLattice);

/// The GPU buffers of the visible instances, their mesh chunks, and the indirect arguments that draw them.
pub(super) struct DrawLists {
    /// The number of instances that the lists can hold.
    pub capacity: u32,
    instances: Buffer,
    chunks: Buffer,
    counts: Buffer,
    arguments: Buffer,
    pub quads: Quads,
}

impl DrawLists {
    /// Creates lists for `capacity` plants. The 14 words of indirect arguments are a dispatch (3), the instance count
    /// (1) and two draws (5 each).
    pub fn new(gpu: &Gpu, capacity: u32) -> Self {
        Self {
            capacity,
            instances: Buffer::zeroed(gpu, "instances", capacity.max(1) as usize * INSTANCE_BYTES),
            chunks: Buffer::zeroed(gpu, "chunks", MAX_CHUNKS * size_of::<[u32; 2]>()),
            counts: Buffer::array(gpu, "counts", &[0u32; 2]),
            arguments: Buffer::array(gpu, "arguments", &[0u32; 14]),
            quads: Quads::new(gpu),
        }
    }

    /// Culls up to `plants` plants of the ecosystem, and the grass, into the lists. Returns the bindings that draw
    /// them.
    pub fn fill(
        &self,
        commands: &mut Commands,
        globals: Bindings,
        lod: LodParams,
        plants: u32,
        grass: Option<GrassLattice>,
    ) -> Bindings {
        let globals =
            (globals.constants("lod", &lod).buffer("instances", &self.instances).buffer("chunks", &self.chunks))
                .buffer("counts", &self.counts)
                .buffer("arguments", &self.arguments);
        // The grass is nearest, so it goes first and hides what is behind it before that is shaded.
        if let Some(grass) = grass {
            commands.run(
                "render/vegetation/scatter_grass",
                [grass.side; 2],
                &globals.clone().constants("grass", &grass),
            );
        }
        commands.run("render/vegetation/cull", [plants, 1], &globals);
        commands.run("render/vegetation/indirect_arguments", [1, 1], &globals);
        commands.run_indirect("render/vegetation/instance_prepass", &self.arguments, &globals);
        globals
    }

    /// Returns the two indirect draws, given the shader for meshes and the shader for impostors.
    pub fn draws<'a>(&'a self, shaders: [&'static str; 2], bindings: &'a Bindings) -> [Draw<'a>; 2] {
        [0, 1].map(|index| {
            (
                shaders[index],
                bindings,
                Geometry::Indirect(self.quads.indices.clone(), self.arguments.clone(), DRAW_OFFSETS[index]),
            )
        })
    }

    /// Reads back the numbers of instances and of mesh chunks that were last listed. They are word 3 of the indirect
    /// arguments, and word 5, which is the mesh draw's instance count.
    #[cfg(test)]
    pub fn counts(&self, gpu: &Gpu) -> [u32; 2] {
        let arguments = self.arguments.read::<u32>(gpu).unwrap();
        [arguments[3], arguments[5]]
    }

    /// Reads back the foot of each plant that was last listed.
    #[cfg(test)]
    pub fn bases(&self, gpu: &Gpu) -> Vec<glam::Vec3> {
        let instances = self.instances.read::<[f32; INSTANCE_BYTES / 4]>(gpu).unwrap();
        instances[..self.counts(gpu)[0] as usize].iter().map(|words| glam::Vec3::from_slice(words)).collect()
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.instances.bytes() + self.chunks.bytes()
    }
}
