//! Generates fallen logs, and patches of dead leaves and twigs.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::LODS;
use crate::mesh::{MeshTexture, Model, ModelVertex, PlantTexture};
use crate::random::Random;
use crate::raster::cells;

/// The linear colours of weathered bark, of broken wood, and of the darkest and the palest dead leaves.
const BARK: Vec3 = vec3(0.2, 0.155, 0.115);
const BROKEN_WOOD: Vec3 = vec3(0.42, 0.3, 0.17);
const LEAF_COLORS: [Vec3; 2] = [vec3(0.07, 0.04, 0.018), vec3(0.27, 0.16, 0.055)];

/// The sides and the segments of a log, and the stubs of its branches, at each level of detail.
const LOG_DETAIL: [(u32, u32, u32); LODS] = [(14, 20, 6), (8, 8, 6), (5, 3, 2), (3, 1, 0)];
/// The leaves and the twigs in a patch, at each level of detail.
const LITTER_DETAIL: [(u32, u32); LODS] = [(22, 3), (22, 3), (8, 0), (2, 0)];

/// A limb whose axis and radius are functions of the fraction of the way along it.
struct Tube<Axis, Radius> {
    axis: Axis,
    radius: Radius,
    sides: u32,
    segments: u32,
}

impl<Axis: Fn(f32) -> Vec3, Radius: Fn(f32) -> f32> Tube<Axis, Radius> {
    /// Appends the tube, with a splintered cap on each end.
    fn append_to(&self, model: &mut Model) {
        let chord = (self.axis)(1.0) - (self.axis)(0.0);
        let tangent = chord.normalize();
        let bark_repeats = chord.length() / (TAU * (self.radius)(0.5));
        let first = model.vertices.len() as u32;
        // Two more rings at each end are the rim of its cap and its centre.
        let size = [self.sides + 1, self.segments + 5];
        for [side, ring] in cells(size) {
            let along = (ring.saturating_sub(2) as f32 / self.segments as f32).min(1.0);
            let around = side as f32 / self.sides as f32;
            let outward = Quat::from_axis_angle(tangent, TAU * around) * tangent.any_orthonormal_vector();
            let from_end = ring.min(size[1] - 1 - ring);
            let beyond = if ring < 3 { -tangent } else { tangent };
            let splinter =
                if from_end < 3 { (3.0 * TAU * around).sin() + 0.7 * (5.0 * TAU * around + 1.0).sin() } else { 0.0 };
            let offset = if from_end == 0 { Vec3::ZERO } else { outward + 0.4 * splinter * beyond };
            model.vertices.push(ModelVertex {
                position: (self.axis)(along) + (self.radius)(along) * offset,
                normal: if from_end < 2 { beyond } else { outward },
                uv: if from_end < 2 { 0.1 * vec2(offset.y, offset.z) } else { vec2(around, along * bark_repeats) },
                color: if from_end < 2 { BROKEN_WOOD } else { BARK },
                texture: 0,
            });
        }
        let rings = cells(size.map(|count| count - 1)).filter(|[_, ring]| ![1, size[1] - 3].contains(ring));
        for [side, ring] in rings {
            let [a, b, c, d] = [0, 1, size[0], size[0] + 1].map(|offset| first + ring * size[0] + side + offset);
            model.triangles.extend([[a, b, d], [a, d, c]]);
        }
    }
}

/// A bent, tapered trunk that lies along x.
pub(super) fn log(seed: u32, lod: usize) -> Model {
    let (sides, segments, stubs) = LOG_DETAIL[lod];
    let mut random = Random::new(seed);
    let [girth, bend, phase] =
        [[0.022, 0.034], [-0.035, 0.035], [0.0, TAU]].map(|[low, high]| random.between(low, high));
    let radius =
        |along: f32| girth * (1.0 - 0.4 * along + 0.3 * (-14.0 * along).exp() + 0.05 * (19.0 * along + phase).sin());
    let axis =
        |along: f32| vec3(along - 0.5, 0.45 * girth, bend * (PI * along).sin() + 0.006 * (9.0 * along + phase).sin());
    let mut model = Model::with_textures(vec![MeshTexture::Plant(PlantTexture::Furrowed)]);
    Tube { axis, radius, sides, segments }.append_to(&mut model);
    for _ in 0..stubs {
        let (foot, angle) = (axis(random.between(0.3, 0.95)), random.between(-1.5, 1.5));
        let reach = random.between(0.04, 0.12) * vec3(0.5, angle.cos(), angle.sin());
        let axis = |along: f32| foot + along * reach + 0.012 * along * along * Vec3::X;
        let radius = |along: f32| girth * (0.27 - 0.15 * along);
        Tube { axis, radius, sides: (sides / 2).max(3), segments: (segments / 8).max(1) }.append_to(&mut model);
    }
    model
}

/// Leaves that are folded along their midribs, and twigs, strewn over a disc.
pub(super) fn leaves(seed: u32, lod: usize) -> Model {
    let (leaves, twigs) = LITTER_DETAIL[lod];
    let mut random = Random::new(seed);
    let mut model = Model::with_textures(vec![MeshTexture::white()]);
    // Fewer leaves are drawn larger, to cover nearly as much.
    let enlargement = (LITTER_DETAIL[0].0 as f32 / leaves as f32).powf(0.4);
    for index in 0..leaves + twigs {
        let is_twig = index >= leaves;
        let place = Vec2::from_angle(random.between(0.0, TAU)) * 0.42 * random.between(0.0, 1.0).sqrt();
        let centre = vec3(place.x, random.between(0.02, 0.04), place.y);
        let tilt = Quat::from_rotation_arc(
            Vec3::Y,
            (Vec3::Y + if is_twig { 0.05 } else { 0.4 } * random.direction()).normalize(),
        );
        let rotation = tilt * Quat::from_rotation_y(random.between(0.0, TAU));
        let length = random.between(0.045, 0.075) * if is_twig { 3.5 } else { enlargement };
        let width = if is_twig { 0.006 } else { 0.55 * length };
        let color =
            if is_twig { 0.6 * BARK } else { LEAF_COLORS[0].lerp(LEAF_COLORS[1], random.between(0.0, 1.0).powi(2)) };
        for side in [-1.0, 1.0] {
            let outline = [vec2(-1.0, 0.0), vec2(-0.5, 0.95), vec2(0.25, 0.85), vec2(1.0, 0.0)];
            let first = model.vertices.len() as u32;
            model.vertices.extend(outline.map(|point| ModelVertex {
                position: centre + rotation * vec3(length * point.x, 0.4 * width * point.y, side * width * point.y),
                normal: rotation * vec3(0.0, 1.0, -0.4 * side).normalize(),
                uv: Vec2::ZERO,
                color: color * (0.8 + 0.3 * point.y),
                texture: 0,
            }));
            let fan = if side > 0.0 { [[0, 1, 2], [0, 2, 3]] } else { [[0, 2, 1], [0, 3, 2]] };
            model.triangles.extend(fan.map(|triangle| triangle.map(|corner| first + corner)));
        }
    }
    model
}
