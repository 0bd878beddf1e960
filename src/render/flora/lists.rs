//! The lists of what one view sees. Kernels fill them and write the arguments of their draws, so the CPU never meets a plant.

use crate::gpu::{Bindings, Buffer, Commands, Draw, Geometry, Gpu, mirror};
use crate::render::quads::Quads;

/// Plants that find this list full are drawn as impostors.
const MOST_CHUNKS: usize = 1 << 17;
/// Of `Shown` in `shaders/render/flora/shown.wgsl`.
const SHOWN_BYTES: usize = 48;
/// Where `shaders/render/flora/marshal.wgsl` writes the draws of the meshes and of the impostors.
const DRAWS: [u64; 2] = [16, 36];

mirror! {
    /// `shaders/render/flora/listing.wgsl` explains these.
    pub(super) struct Sight {
        detail: f32,
        years: f32,
    }
}

mirror! {
    /// `shaders/render/flora/lawn.wgsl` explains these.
    pub(super) struct Lawn {
        first: [i32; 2],
        reach: f32,
        spacing: f32,
        height: f32,
        flowers: f32,
        seed: u32,
        side: u32,
    }
}

pub(super) struct Lists {
    /// There is room for this many plants.
    pub room: u32,
    shown: Buffer,
    chunks: Buffer,
    counts: Buffer,
    arguments: Buffer,
    pub quads: Quads,
}

impl Lists {
    pub fn new(gpu: &Gpu, room: u32) -> Self {
        Self {
            room,
            shown: Buffer::zeroed(gpu, "shown", room.max(1) as usize * SHOWN_BYTES),
            chunks: Buffer::zeroed(gpu, "chunks", MOST_CHUNKS * size_of::<[u32; 2]>()),
            counts: Buffer::array(gpu, "counts", &[0u32; 2]),
            arguments: Buffer::array(gpu, "arguments", &[0u32; 14]),
            quads: Quads::new(gpu),
        }
    }

    /// Lists up to this many `plants` of the ecosystem, and the lawn, and returns the bindings that draw them.
    pub fn fill(
        &self,
        commands: &mut Commands,
        scene: Bindings,
        sight: Sight,
        plants: u32,
        lawn: Option<Lawn>,
    ) -> Bindings {
        let scene = (scene.constants("sight", &sight).buffer("shown", &self.shown).buffer("chunks", &self.chunks))
            .buffer("counts", &self.counts)
            .buffer("arguments", &self.arguments);
        // Near things go first, so that they hide the rest before it is shaded.
        if let Some(lawn) = lawn {
            commands.run("render/flora/lawn", [lawn.side; 2], &scene.clone().constants("lawn", &lawn));
        }
        commands.run("render/flora/cull", [plants, 1], &scene);
        commands.run("render/flora/marshal", [1, 1], &scene);
        commands.run_indirect("render/flora/dress", &self.arguments, &scene);
        scene
    }

    /// With a shader for the meshes and one for the impostors.
    pub fn draws<'a>(&'a self, shaders: [&'static str; 2], bindings: &'a Bindings) -> [Draw<'a>; 2] {
        [0, 1].map(|index| {
            (shaders[index], bindings, Geometry::Indirect(&self.quads.indices, &self.arguments, DRAWS[index]))
        })
    }

    /// The plants and the chunks of their meshes that were last listed.
    #[cfg(test)]
    pub fn counts(&self, gpu: &Gpu) -> [u32; 2] {
        let arguments = self.arguments.read::<u32>(gpu).unwrap();
        [arguments[3], arguments[5]]
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.shown.bytes() + self.chunks.bytes()
    }
}
