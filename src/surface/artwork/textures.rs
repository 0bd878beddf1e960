//! The terrain types' PBR textures, packed into two array textures of one size.

use glam::Vec3;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use crate::error::{Error, Result, bail};
use crate::fields::{Assets, FileContents};
use crate::gpu::{Bindings, Gpu, Texture};
use crate::raster::{Image, MAX_IMAGE_BYTES, Transfer};
use crate::settings::{FileName, choice, settings};

/// Larger images are shrunk to this many texels on a side.
const MAX_SIDE: u32 = 2048;
/// The roughness, in 255ths, of a texture with no map of it.
const DEFAULT_ROUGHNESS: u8 = 210;

choice! {
    enum NormalConvention { OpenGl = "opengl", DirectX = "directx" }
}

settings! {
    struct TextureSettings {
        /// An image of its albedo, which tiles. Like the others, it is a PNG, a JPEG or a TIFF.
        color: Option<FileName> = None;
        /// A tangent-space normal map.
        normal: Option<FileName> = None;
        /// Which way that map's green points: up for `opengl`, as in Blender, Unity and Godot, or down for `directx`, as
        /// in Unreal.
        normal_convention: NormalConvention = NormalConvention::OpenGl => needs("normal", &[]);
        /// A map of its roughness. Of a coloured image the green is read, as glTF packs it.
        roughness: Option<FileName> = None;
        /// A map of its ambient occlusion. Of a coloured image the red is read.
        occlusion: Option<FileName> = None;
        /// A map of its height. Where two types meet, the higher shows.
        height: Option<FileName> = None;
        /// The width of ground that one tile covers.
        size: f64 = 3.0 => unit("m").limits(0.01, 1e5).log_slider(0.5, 100.0);
        /// Multiplies the slopes of the normal map.
        bump: f64 = 1.0 => limits(0.0, 10.0).slider(0.0, 3.0);
    }
}

/// The files of one type's texture.
#[derive(Clone, PartialEq)]
pub(super) struct TextureFiles {
    /// One for each of `MAPS`.
    maps: [Option<FileContents>; 5],
    convention: NormalConvention,
    /// The type's dotted key, for errors.
    key: String,
}

/// The key of each map, what its codes stand for, and the pixel that stands in for it.
const MAPS: [(&str, Transfer, [u8; 4]); 5] = [
    ("color", Transfer::Srgb, [255; 4]),
    ("normal", Transfer::Linear, [128, 128, 255, 255]),
    ("roughness", Transfer::Linear, [DEFAULT_ROUGHNESS; 4]),
    ("occlusion", Transfer::Linear, [255; 4]),
    ("height", Transfer::Linear, [128; 4]),
];

impl TextureFiles {
    pub fn read(settings: &TextureSettings, key: &str, assets: &mut Assets) -> Result<Self> {
        let TextureSettings { color, normal, roughness, occlusion, height, .. } = settings;
        let mut files = Self { maps: Default::default(), convention: settings.normal_convention, key: key.to_owned() };
        for (index, file) in [color, normal, roughness, occlusion, height].into_iter().enumerate() {
            let contents = file.as_ref().map(|file| assets.read(file, MAX_IMAGE_BYTES)).transpose();
            files.maps[index] = contents.map_err(|cause| files.error_in(index, cause))?;
        }
        Ok(files)
    }

    fn error_in(&self, map: usize, cause: Error) -> Error {
        Error::at_key(format!("{}.texture.{}", self.key, MAPS[map].0), cause)
    }

    /// Decodes each map, no larger than `MAX_SIDE`. Also returns the first one's height over its width.
    fn decode(&self) -> Result<(Vec<Image>, f32)> {
        let mut aspect = None;
        let mut images = Vec::new();
        for (index, (file, (name, transfer, plain))) in self.maps.iter().zip(MAPS).enumerate() {
            let mut decode = |bytes: &[u8]| {
                let image = Image::decode(bytes)?;
                aspect.get_or_insert(image.size[1] as f32 / image.size[0] as f32);
                let image = image.resized(image.size.map(|side| side.min(MAX_SIDE)), transfer);
                if name == "normal" { check_normal_map(image) } else { Ok(image) }
            };
            let image = file.as_ref().map_or(Ok(Image::filled([1; 2], plain)), |file| file.decode(&mut decode));
            images.push(image.map_err(|cause| self.error_in(index, cause))?);
        }
        Ok((images, aspect.unwrap_or(1.0)))
    }
}

/// Refuses an image whose mean is not a normal that points out of the surface, such as a grey bump map.
fn check_normal_map(image: Image) -> Result<Image> {
    let [red, green, blue, _] = image.resized([1; 2], Transfer::Linear).pixels[0];
    // A map of two channels leaves its blue at 0.
    if red.abs_diff(128).max(green.abs_diff(128)) > 48 || (1..176).contains(&blue) {
        bail!("it is not a tangent-space normal map, which is mostly lilac; a grey map of heights goes under `height`");
    }
    Ok(image)
}

/// What is known of one layer.
pub(super) struct Tile {
    /// The linear mean of its albedo.
    pub mean_color: Vec3,
    /// Its images' height over their width.
    pub aspect: f32,
}

/// The two arrays of `shaders/surface/artwork.wgsl`.
pub(super) struct TypeTextures {
    colors: Texture,
    details: Texture,
    pub tiles: Vec<Tile>,
}

impl TypeTextures {
    pub fn empty(gpu: &Gpu) -> Self {
        let texel = Texture::from_mip_chains(gpu, "no_textures", [1; 2], Rgba8Unorm, &[vec![vec![[255; 4]]]]);
        Self { colors: texel.clone(), details: texel, tiles: Vec::new() }
    }

    pub fn decode(gpu: &Gpu, files: &[TextureFiles]) -> Result<Self> {
        let decoded = files.iter().map(TextureFiles::decode).collect::<Result<Vec<_>>>()?;
        let sides = decoded.iter().flat_map(|(images, _)| images).flat_map(|image| image.size);
        let Some(size) = sides.max().map(|side| [side.next_power_of_two(); 2]) else { return Ok(Self::empty(gpu)) };
        let (mut colors, mut details, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
        for ((images, aspect), files) in decoded.into_iter().zip(files) {
            let [mut color, mut detail, roughness, occlusion, height] =
                std::array::from_fn(|map| images[map].resized(size, MAPS[map].1));
            for (index, (color, detail)) in color.pixels.iter_mut().zip(&mut detail.pixels).enumerate() {
                let green = if files.convention == NormalConvention::DirectX { 255 - detail[1] } else { detail[1] };
                color[3] = height.pixels[index][0];
                *detail = [detail[0], green, roughness.pixels[index][1], occlusion.pixels[index][0]];
            }
            let color = color.mip_chain(Transfer::Srgb);
            let mean = Transfer::Srgb.decode(color[color.len() - 1].pixels[0]).truncate();
            // The shader divides by the mean.
            tiles.push(Tile { mean_color: mean.max(Vec3::splat(1e-3)), aspect });
            colors.push(color.into_iter().map(|level| level.pixels).collect());
            details.push(detail.mip_chain(Transfer::Linear).into_iter().map(|level| level.pixels).collect());
        }
        Ok(Self {
            colors: Texture::from_mip_chains(gpu, "texture_colors", size, Rgba8UnormSrgb, &colors),
            details: Texture::from_mip_chains(gpu, "texture_details", size, Rgba8Unorm, &details),
            tiles,
        })
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.texture("texture_colors", &self.colors).texture("texture_details", &self.details)
    }
}
