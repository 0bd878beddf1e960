//! Pictures of a mesh from several sides, which stand for it from afar. `shaders/render/flora/impostor.wgsl` reads them.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::mesh::{Frame, Mesh, Picture, trace};
use crate::raster::cells;

/// Turns, and rises.
const VIEWS: [u32; 2] = [2, 3];
const VIEW_SIDE: u32 = 64;
const STEPS: Vec2 = vec2(FRAC_PI_2, 0.65);
const MARGIN: f32 = 1.08;
/// Of all the colours. The shapes have half as many texels, and one level fewer.
pub(super) const SIZE: [u32; 2] = [VIEW_SIDE * VIEWS[0], VIEW_SIDE * VIEWS[1]];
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
        let (view_side, half) = (2 * VIEW_SIDE, outline * vec2(1.0, 0.5));
        let [mut colors, mut shapes] = [(); 2].map(|()| Picture::clear(SIZE.map(|side| 2 * side)));
        let (mut sum, mut opacity) = (Vec4::ZERO, 0.0);
        for [column, row] in cells(VIEWS) {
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
                    (hit.sample(mesh), ((row * view_side + y) * 2 * SIZE[0] + column * view_side + x) as usize);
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
        // As a sampler sees it, between the texels.
        let size = Vec2::from(level.size.map(|side| side as f32));
        let between = |([x, y], near): ([u32; 2], Vec2)| {
            let at = |offset: Vec2| level.at((vec2(x as f32, y as f32) + 0.5 + offset) / size).w;
            (9.0 * at(Vec2::ZERO) + 3.0 * (at(near.with_x(0.0)) + at(near.with_y(0.0))) + at(near)) / 16.0
        };
        let mut coverages: Vec<_> =
            cells(level.size).flat_map(|texel| [(texel, Vec2::ONE), (texel, -Vec2::ONE)]).map(between).collect();
        let kept = (coverages.iter().sum::<f32>() as usize).min(coverages.len() - 1);
        let (_, least, _) = coverages.select_nth_unstable_by(kept, |a, b| b.total_cmp(a));
        let boost = (0.5 / *least).clamp(0.75, 4.0);
        level.texels.iter_mut().for_each(|texel| *texel *= boost.min(texel.w.recip()));
        level.bytes()
    };
    halvings(picture).take(count).map(boosted).collect()
}

fn halvings(picture: Picture) -> impl Iterator<Item = Picture> {
    std::iter::successors(Some(picture), |larger| Some(larger.halved()))
}
