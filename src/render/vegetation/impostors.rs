//! Bakes impostors: views of a mesh from several sides, which replace it at a distance.
//! `shaders/render/vegetation/impostor.wgsl` samples them.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::mesh::{Frame, Mesh, Picture, rasterise};
use crate::raster::cells;
use crate::render::atlas::{MipLevels, coverage_preserving_mips, mip_chain};

/// The number of azimuths and of elevations in the atlas.
const VIEWS: [u32; 2] = [2, 3];
/// The texels on a side of one view.
const VIEW_SIDE: u32 = 64;
/// The angles between neighbouring views in azimuth and in elevation, in radians.
const VIEW_STEPS: Vec2 = vec2(FRAC_PI_2, 0.65);
/// Each view is this many times as wide as its plant.
const MARGIN: f32 = 1.08;
/// The size of the colour atlas. The atlas of normals and depths has half the width and height, and one mip fewer.
pub(super) const SIZE: [u32; 2] = [VIEW_SIDE * VIEWS[0], VIEW_SIDE * VIEWS[1]];
pub(super) const LEVELS: usize = 5;

/// The atlases of one plant's mesh: `colors` holds √albedo and coverage, and `shapes` holds normals and depths.
pub(super) struct Impostor {
    pub colors: MipLevels,
    pub shapes: MipLevels,
    pub mean_color: Vec3,
    /// The area that the plant covers in its steepest view, as a fraction of its bounding circle, and at most 1.
    pub opacity: f32,
}

impl Impostor {
    /// Rasterises the views of a mesh on the CPU. `bounds` is the mesh's greatest radius and its height.
    pub fn of(mesh: &Mesh, bounds: Vec2) -> Self {
        // The views are rasterised at twice their size, and averaged down.
        let view_side = 2 * VIEW_SIDE;
        let half = bounds * vec2(1.0, 0.5);
        let [mut colors, mut shapes] = [(); 2].map(|()| Picture::clear(SIZE.map(|side| 2 * side)));
        let mut sum = Vec4::ZERO;
        let mut opacity = 0.0;
        for [column, row] in cells(VIEWS) {
            let [azimuth, elevation] = (vec2(column as f32, row as f32) * VIEW_STEPS).into();
            let frame = Frame {
                centre: half.y * Vec3::Y,
                axes: Frame::axes(azimuth, elevation),
                half: MARGIN * vec2(half.x, elevation.cos() * half.y + elevation.sin() * half.x),
                size: [view_side; 2],
            };
            let hits = rasterise(mesh, &frame);
            let covered = hits.iter().flatten().count() as f32 / hits.len() as f32;
            // The last view is the steepest, and its value is the one that is kept.
            opacity = covered * 4.0 * frame.half.element_product() / (std::f32::consts::PI * half.x * half.x);
            for ([x, y], hit) in cells(frame.size).zip(hits).filter_map(|(pixel, hit)| Some((pixel, hit?))) {
                let sample = hit.sample(mesh);
                let index = ((row * view_side + y) * 2 * SIZE[0] + column * view_side + x) as usize;
                let albedo = sample.albedo * occlusion_factor(sample.sky_visibility);
                colors.texels[index] = albedo.map(f32::sqrt).extend(1.0);
                shapes.texels[index] =
                    Vec3::from(frame.axes.map(|axis| axis.dot(sample.normal))).extend(hit.nearness / half.length());
                sum += albedo.extend(1.0);
            }
        }
        let signed = |level: Picture| {
            Picture { texels: level.texels.iter().map(|texel| 0.5 + 0.5 * texel).collect(), ..level }.bytes()
        };
        Self {
            colors: coverage_preserving_mips(colors.halved(), LEVELS),
            shapes: mip_chain(shapes).skip(2).take(LEVELS - 1).map(signed).collect(),
            mean_color: (sum.truncate() / sum.w.max(1.0)).max(Vec3::splat(1e-3)),
            opacity: opacity.min(1.0),
        }
    }
}

/// Returns the factor on albedo that bakes in ambient occlusion, for a sky visibility from 0 to 1.
pub(super) fn occlusion_factor(sky_visibility: f32) -> f32 {
    0.35 + 0.65 * sky_visibility
}
