//! Pictures of a mesh from several sides, which stand for it from afar. `shaders/flora/impostor.wgsl` reads them.

use std::f32::consts::FRAC_PI_3;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::mesh::{Frame, Mesh, Picture, trace};
use crate::raster::cells;

/// Turns, and rises.
const VIEWS: u32 = 3;
const STEPS: Vec2 = vec2(FRAC_PI_3, 0.65);
const MARGIN: f32 = 1.08;
/// Of all the colours. The shapes have half as many texels, and one level fewer.
pub(super) const SIDE: u32 = 64 * VIEWS;
pub(super) const LEVELS: usize = 5;

pub(super) type Levels = Vec<Vec<[u8; 4]>>;

pub(super) struct Impostor {
    pub colors: Levels,
    pub shapes: Levels,
    pub mean_color: Vec3,
    /// The share of its circle that it covers, from above.
    pub opacity: f32,
}

impl Impostor {
    /// `outline` is the mesh's widest radius and its height.
    pub fn of(mesh: &Mesh, outline: Vec2) -> Self {
        let (view_side, half) = (2 * SIDE / VIEWS, outline * vec2(1.0, 0.5));
        let [mut colors, mut shapes] = [(); 2].map(|()| Picture::clear([2 * SIDE; 2]));
        let (mut sum, mut opacity) = (Vec4::ZERO, 0.0);
        for [column, row] in cells([VIEWS; 2]) {
            let [turn, rise] = (vec2(column as f32, row as f32) * STEPS).into();
            let frame = Frame {
                centre: half.y * Vec3::Y,
                axes: Frame::axes(turn, rise),
                half: MARGIN * vec2(half.x, rise.cos() * half.y + rise.sin() * half.x),
                size: [view_side; 2],
            };
            let hits = trace(mesh, &frame);
            let covered = hits.iter().flatten().count() as f32 / hits.len() as f32;
            opacity = covered * 4.0 * frame.half.element_product() / (std::f32::consts::PI * half.x * half.x);
            for ([x, y], hit) in cells(frame.size).zip(hits).filter_map(|(pixel, hit)| Some((pixel, hit?))) {
                let (sample, place) =
                    (hit.sample(mesh), ((row * view_side + y) * 2 * SIDE + column * view_side + x) as usize);
                let albedo = sample.albedo * gloom(sample.open);
                colors.texels[place] = albedo.map(f32::sqrt).extend(1.0);
                shapes.texels[place] =
                    Vec3::from(frame.axes.map(|axis| axis.dot(sample.normal))).extend(hit.nearness / half.length());
                sum += albedo.extend(1.0);
            }
        }
        let signed = |level: Picture| {
            Picture { texels: level.texels.iter().map(|texel| 0.5 + 0.5 * texel).collect(), ..level }.bytes()
        };
        Self {
            colors: cut_out(colors.halved(), LEVELS),
            shapes: halvings(shapes).skip(2).take(LEVELS - 1).map(signed).collect(),
            mean_color: (sum.truncate() / sum.w.max(1.0)).max(Vec3::splat(1e-3)),
            opacity: opacity.min(1.0),
        }
    }
}

/// What is left of a colour where only this share of the sky is open.
pub(super) fn gloom(open: f32) -> f32 {
    0.35 + 0.65 * open
}

/// Levels that each cover as much as the picture does, when they are cut at half coverage. Plain means would go bald.
pub(super) fn cut_out(picture: Picture, count: usize) -> Levels {
    let boosted = |mut level: Picture| {
        let mut coverages: Vec<_> = level.texels.iter().map(|texel| texel.w).collect();
        let kept = (coverages.iter().sum::<f32>() as usize).min(coverages.len() - 1);
        let (_, least, _) = coverages.select_nth_unstable_by(kept, |a, b| b.total_cmp(a));
        let boost = (0.56 / *least).clamp(1.0, 4.0);
        level.texels.iter_mut().for_each(|texel| *texel *= boost.min(texel.w.recip()));
        level.bytes()
    };
    halvings(picture).take(count).map(boosted).collect()
}

fn halvings(picture: Picture) -> impl Iterator<Item = Picture> {
    std::iter::successors(Some(picture), |larger| Some(larger.halved()))
}
