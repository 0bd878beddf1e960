//! The tiling procedural textures that every material is built from. They are baked once.

use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

use crate::gpu::{Bindings, Commands, Gpu, Pyramid, Texture};

/// The patterns are layers of one array texture, because the water's shader has no texture bindings to spare.
const NAMES: [&str; 4] = ["grain", "stones", "crags", "waves"];

pub(super) struct Patterns(Pyramid);

impl Patterns {
    /// Bakes the patterns and their mip levels. `side` is in texels, and must be a power of two.
    pub fn bake(gpu: &Gpu, commands: &mut Commands, side: u32) -> Self {
        let patterns = Pyramid::layered(gpu, "patterns", [side; 2], Rgba8Unorm, Some(NAMES.len() as u32));
        let scratch_texture = |name| Texture::new(gpu, name, [side; 2], Rgba32Float);
        let scratch =
            Bindings::new().texture("heights", &scratch_texture("heights")).texture("tones", &scratch_texture("tones"));
        commands.run("render/generate_patterns", [side; 2], &scratch);
        let bases = NAMES.iter().zip(patterns.bases()).fold(scratch, |all, (name, base)| all.texture(name, base));
        commands.run("render/pack_patterns", [side; 2], &bases);
        patterns.generate_mips(commands);
        Self(patterns)
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.texture("patterns", &self.0)
    }
}
