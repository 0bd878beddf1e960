//! Uploads the textures of meshes as one array, with mip levels that suit an alpha test.

use glam::{UVec2, Vec2, vec2};

use crate::gpu::{Gpu, Texture};
use crate::mesh::{MeshTexture, Picture};
use crate::raster::cells;

/// The smallest mip level has this many texels on a side.
const SMALLEST_SIDE: u32 = 4;

/// The texels of each mip level, from the largest down.
pub(super) type MipLevels = Vec<Vec<[u8; 4]>>;

/// Returns an array with a layer for each texture, at the size of the largest. With no textures it has one white layer.
pub(super) fn upload(gpu: &Gpu, label: &str, textures: &[MeshTexture]) -> Texture {
    let white = [MeshTexture::white()];
    let textures = if textures.is_empty() { &white } else { textures };
    let side = textures.iter().map(|texture| texture.picture().size[0]).fold(SMALLEST_SIDE, u32::max);
    let levels = (side / SMALLEST_SIDE).ilog2() as usize + 1;
    let layer = |texture: &MeshTexture| {
        let texel = |texel| texture.picture().at((UVec2::from(texel).as_vec2() + 0.5) / side as f32);
        coverage_preserving_mips(Picture { size: [side; 2], texels: cells([side; 2]).map(texel).collect() }, levels)
    };
    let layers: Vec<_> = textures.iter().map(layer).collect();
    Texture::from_mip_chains(gpu, label, [side; 2], wgpu::TextureFormat::Rgba8Unorm, &layers)
}

/// Builds mip levels that keep the image's coverage under an alpha test at 0.5. With plain averages, foliage would thin
/// out with distance.
pub(super) fn coverage_preserving_mips(picture: Picture, count: usize) -> MipLevels {
    let boosted = |mut level: Picture| {
        // Measure coverage as a bilinear sampler sees it, a quarter of a texel diagonally from each centre. There it
        // weights the texel by 9/16, the two beside it by 3/16 each, and the diagonal one by 1/16.
        let size = Vec2::from(level.size.map(|side| side as f32));
        let between = |([x, y], near): ([u32; 2], Vec2)| {
            let at = |offset: Vec2| level.at((vec2(x as f32, y as f32) + 0.5 + offset) / size).w;
            (9.0 * at(Vec2::ZERO) + 3.0 * (at(near.with_x(0.0)) + at(near.with_y(0.0))) + at(near)) / 16.0
        };
        let mut coverages: Vec<_> =
            cells(level.size).flat_map(|texel| [(texel, Vec2::ONE), (texel, -Vec2::ONE)]).map(between).collect();
        // The alphas sum to the number of samples that should pass. Find the alpha that so many exceed.
        let covered_count = (coverages.iter().sum::<f32>() as usize).min(coverages.len() - 1);
        let (_, threshold, _) = coverages.select_nth_unstable_by(covered_count, |a, b| b.total_cmp(a));
        // Scale that alpha to 0.5. The clamp keeps a nearly solid or nearly empty level from being scaled to extremes.
        let boost = (0.5 / *threshold).clamp(0.75, 4.0);
        // Colours are premultiplied, so they scale with the alpha, which stops at 1.
        level.texels.iter_mut().for_each(|texel| *texel *= boost.min(texel.w.recip()));
        level.bytes()
    };
    mip_chain(picture).take(count).map(boosted).collect()
}

/// Returns the endless mip chain of an image, starting with the image itself.
pub(super) fn mip_chain(picture: Picture) -> impl Iterator<Item = Picture> {
    std::iter::successors(Some(picture), |larger| Some(larger.halved()))
}
