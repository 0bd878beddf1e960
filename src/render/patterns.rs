//! The procedural textures that every material is made from. They are baked once, and tile.

use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

use crate::gpu::{Bindings, Commands, Gpu, Pyramid, Texture};

/// The layers of one texture, because the ground's shader has few to spare.
const NAMES: [&str; 4] = ["grain", "stones", "crags", "waves"];

pub(super) struct Patterns(Pyramid);

impl Patterns {
    /// `side` is a power of two.
    pub fn bake(gpu: &Gpu, commands: &mut Commands, side: u32) -> Self {
        let patterns = Pyramid::layered(gpu, "patterns", [side; 2], Rgba8Unorm, Some(NAMES.len() as u32));
        let motifs = |name| Texture::new(gpu, name, [side; 2], Rgba32Float);
        let scratch = Bindings::new().texture("heights", &motifs("heights")).texture("tones", &motifs("tones"));
        commands.run("render/motifs", [side; 2], &scratch);
        let bases = NAMES.iter().zip(patterns.bases()).fold(scratch, |all, (name, base)| all.texture(name, base));
        commands.run("render/emboss", [side; 2], &bases);
        patterns.shrink(commands);
        Self(patterns)
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.texture("patterns", &self.0)
    }
}
