//! Mipmapped textures whose levels a kernel generates.

use wgpu::TextureFormat;

use super::{Bindings, Commands, Gpu, Rectangle, Texture, shader_struct};

shader_struct!("gpu/mip_texel", MipLevel);

/// A texture with a full mip chain. It dereferences to the whole texture.
pub(crate) struct Pyramid {
    whole: Texture,
    /// A view of each mip level of each layer.
    layers: Vec<Vec<Texture>>,
}

impl Pyramid {
    /// `format` is `Rgba8Unorm` or `Rgba16Float`.
    pub fn new(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> Self {
        Self::layered(gpu, label, size, format, None)
    }

    /// A mipmapped texture of `Rgba8Unorm` or `Rgba16Float`. With `layers` it is an array.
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

    /// The largest mip level of each layer, for a kernel to write.
    pub fn bases(&self) -> impl Iterator<Item = &Texture> {
        self.layers.iter().map(|levels| &levels[0])
    }

    /// Records the kernels that generate each smaller mip level from the largest.
    pub fn generate_mips(&self, commands: &mut Commands) {
        self.update_mips(commands, &Rectangle::whole(self.size()));
    }

    /// Like `generate_mips`, for a rectangle of the largest level.
    pub fn update_mips(&self, commands: &mut Commands, rectangle: &Rectangle) {
        let is_8_bit = self.whole.raw.format() == TextureFormat::Rgba8Unorm;
        for (pair, level) in self.layers.iter().flat_map(|levels| levels.windows(2).zip(1..)) {
            let bindings = Bindings::new().texture("larger", &pair[0]).texture("smaller", &pair[1]);
            let bindings = bindings.constants("mip", &MipLevel { index: level }).and(&rectangle.corner);
            // The margin covers the rounding of both of the rectangle's sides.
            let size =
                [0, 1].map(|axis| ((rectangle.size[axis] >> level) + 3).min((self.size()[axis] >> level).max(1)));
            commands.run(if is_8_bit { "gpu/shrink_bytes" } else { "gpu/shrink_halves" }, size, &bindings);
        }
    }
}

impl std::ops::Deref for Pyramid {
    type Target = Texture;

    fn deref(&self) -> &Texture {
        &self.whole
    }
}
