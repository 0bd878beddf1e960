//! Textures with levels that halve, so that they can be sampled from afar.

use wgpu::TextureFormat;

use super::{Bindings, Commands, Gpu, Texture};

/// It stands for all of its levels together.
pub(crate) struct Pyramid {
    whole: Texture,
    /// The levels of each layer.
    layers: Vec<Vec<Texture>>,
}

impl Pyramid {
    /// `format` is `Rgba8Unorm` or `Rgba16Float`.
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self::layered(gpu, label, size, format, None)
    }

    /// With `layers` it is an array.
    pub fn layered(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat, layers: Option<u32>) -> Self {
        let count = size[0].max(size[1]).ilog2() + 1;
        let whole = Texture::with_levels(gpu, label, size, format, count, layers);
        let levels = |layer| (0..count).map(|level| whole.part(layer, level)).collect();
        Self { layers: (0..layers.unwrap_or(1)).map(levels).collect(), whole }
    }

    /// The largest level, for a kernel to write.
    pub fn base(&self) -> &Texture {
        &self.layers[0][0]
    }

    /// That of each layer.
    pub fn bases(&self) -> impl Iterator<Item = &Texture> {
        self.layers.iter().map(|levels| &levels[0])
    }

    /// Makes every other level from the base.
    pub fn shrink(&self, commands: &mut Commands) {
        let has_bytes = self.whole.raw.format() == TextureFormat::Rgba8Unorm;
        for (pair, level) in self.layers.iter().flat_map(|levels| levels.windows(2).zip(1..)) {
            let bindings = Bindings::new().texture("larger", &pair[0]).texture("smaller", &pair[1]);
            let size = self.size().map(|side| (side >> level).max(1));
            commands.run(if has_bytes { "gpu/shrink_bytes" } else { "gpu/shrink_halves" }, size, &bindings);
        }
    }
}

impl std::ops::Deref for Pyramid {
    type Target = Texture;

    fn deref(&self) -> &Texture {
        &self.whole
    }
}
