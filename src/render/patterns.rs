//! The procedural textures that every material is made from. They are baked once, and tile.

use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

use crate::gpu::{Bindings, Commands, Gpu, Pyramid, Texture};

const NAMES: [&str; 4] = ["grain", "stones", "crags", "waves"];

pub(super) struct Patterns([Pyramid; 4]);

impl Patterns {
    /// `side` is a power of two.
    pub fn bake(gpu: &Gpu, commands: &mut Commands, side: u32) -> Self {
        let patterns = Self(NAMES.map(|name| Pyramid::new(gpu, name, [side; 2], Rgba8Unorm)));
        let motifs = |name| Texture::new(gpu, name, [side; 2], Rgba32Float);
        let scratch = Bindings::new().texture("heights", &motifs("heights")).texture("tones", &motifs("tones"));
        commands.run("render/motifs", [side; 2], &scratch);
        let bases = NAMES.iter().zip(&patterns.0).fold(scratch, |all, (name, each)| all.texture(name, each.base()));
        commands.run("render/emboss", [side; 2], &bases);
        patterns.0.iter().for_each(|pattern| pattern.shrink(commands));
        patterns
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        NAMES.iter().zip(&self.0).fold(bindings, |all, (name, pattern)| all.texture(name, pattern))
    }
}
