//! Meshes limbs as smooth, tapered tubes (generalised cylinders).

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec2};

use super::skeleton::{Budget, Joint, Limb, MAX_QUADS};
use crate::mesh::{MeshTexture, Part, PlantTexture, Quad, Vertex};

/// A limb of this radius, as a fraction of the plant's size, is drawn only at the highest level of detail.
const FINEST_RADIUS: f32 = 0.001;
/// Bends sharper than this, in radians, are rounded.
const SHARP_BEND: f32 = 0.45;

/// Limbs of this radius, as a fraction of the plant's size, are made coarser before any of them is left out.
const STOUT_RADIUS: f32 = 0.003;

/// Meshes as many of the limbs as the budget allows, the thickest first. `size` is the plant's.
pub(super) fn tubes(limbs: &[Limb], texture: PlantTexture, size: f32, budget: Budget) -> Vec<Quad> {
    let mut limbs: Vec<_> = limbs.iter().collect();
    limbs.sort_by(|a, b| b.joints[0].radius.total_cmp(&a.joints[0].radius));
    let mut quads = Vec::new();
    for coarseness in [1.0, 1.7, 2.8] {
        quads.clear();
        let left_out = limbs.iter().find(|limb| {
            let is_full = quads.len() >= budget.limbs;
            if !is_full {
                append_tube(&mut quads, limb, texture, size, coarseness, coarseness * budget.tolerance);
            }
            is_full
        });
        if left_out.is_none_or(|limb| limb.joints[0].radius < STOUT_RADIUS * size) {
            break;
        }
    }
    quads
}

/// Appends one limb's quads. A `coarseness` above 1 gives the tube the sides of one that many times thinner.
/// `tolerance` is a fraction of `size`. It stops once there are too many quads for any mesh.
fn append_tube(quads: &mut Vec<Quad>, limb: &Limb, texture: PlantTexture, size: f32, coarseness: f32, tolerance: f32) {
    let thickness = limb.joints.iter().map(|joint| joint.radius).fold(0.0, f32::max) / (coarseness * size);
    // Each pair is a least relative thickness, and the sides of a tube that is thicker than that.
    let sides = [(0.03, 14), (0.009, 8), (0.0035, 5)]
        .into_iter()
        .find(|(least, _)| thickness > *least)
        .map_or(3, |(_, sides)| sides);
    let mut joints = simplified(&limb.joints, (tolerance * size).max(1e-6 * size));
    if sides > 3 || tolerance == 0.0 {
        joints = rounded(&joints);
    }
    let [.., before, last] = joints[..] else { return };
    if last.radius > 0.002 * size {
        let direction = (last.position - before.position).normalize_or(Vec3::Y) * last.radius;
        // A thick end gets a round cap. Each pair is a ring's distance beyond the end and its radius, in end radii.
        let cap: &[_] = if sides > 8 { &[(0.45, 0.89), (0.8, 0.6), (1.0, 0.0)] } else { &[(0.65, 0.75), (1.0, 0.0)] };
        joints.extend(
            cap.iter()
                .map(|(out, radius)| Joint { position: last.position + out * direction, radius: radius * last.radius }),
        );
    }

    let direction = |index: usize| (joints[index + 1].position - joints[index].position).normalize_or(Vec3::Y);
    let mut tangent = direction(0);
    let mut ring = Vec::<Vertex>::new();
    let mut bark_v = 0.0;
    let mut across = tangent.any_orthonormal_vector();
    for (index, joint) in joints.iter().enumerate() {
        let before = index.saturating_sub(1);
        let after = (index + 1).min(joints.len() - 1);
        // Parallel transport of one frame keeps the tube from twisting.
        let turned = (direction(before) + direction(after - 1)).normalize_or(tangent);
        across = Quat::from_rotation_arc(tangent, turned) * across;
        tangent = turned;
        let circumference = TAU * joint.radius.max(joints[before].radius).max(0.001 * size);
        let bark_v_step = (joint.position.distance(joints[before].position) / circumference).min(7.0);
        let taper = (joints[before].radius - joints[after].radius)
            / joints[before].position.distance(joints[after].position).max(1e-9);
        let vertex = |side: u32| {
            let is_apex = joint.radius == 0.0 && last.radius > 0.0;
            let outward = Quat::from_axis_angle(tangent, TAU * side as f32 / sides as f32) * across;
            let uv = vec2(side as f32 / sides as f32, bark_v + bark_v_step);
            Vertex {
                position: joint.position + joint.radius * outward,
                normal: if is_apex { tangent } else { (outward + taper * tangent).normalize_or(outward) },
                uv,
                sky_visibility: 1.0,
            }
        };
        let next: Vec<_> = (0..=sides).map(vertex).collect();
        // Quads of higher rank are the first to be dropped with distance, so thin limbs go first.
        let rank = (FINEST_RADIUS * size / joints[before].radius.max(joint.radius).max(1e-9)).min(0.99);
        let from_tip = joints[before].position.midpoint(joint.position).distance(joints[joints.len() - 1].position);
        quads.extend(ring.windows(2).zip(next.windows(2)).map(|(low, high)| Quad {
            corners: [low[0], low[1], high[1], high[0]],
            part: Part::Limb,
            texture: MeshTexture::Plant(texture),
            color: limb.color.lerp(limb.tip.unwrap_or(limb.color), (-0.4 * from_tip / last.radius.max(1e-9)).exp()),
            rank,
        }));
        // The bark texture repeats, so each ring's coordinate may wrap to under 1.
        bark_v = (bark_v + bark_v_step).fract();
        ring = next.into_iter().map(|vertex| Vertex { uv: vertex.uv.with_y(bark_v), ..vertex }).collect();
        if quads.len() > MAX_QUADS {
            return;
        }
    }
}

/// Drops each joint that lies within `tolerance` of the line between its kept neighbours.
fn simplified(joints: &[Joint], tolerance: f32) -> Vec<Joint> {
    const LONGEST_RUN: usize = 24;
    let strays = |run: &[Joint]| {
        let start = run[0];
        let end = run[run.len() - 1];
        let line = end.position - start.position;
        run.iter().any(|joint| {
            let fraction =
                ((joint.position - start.position).dot(line) / line.length_squared().max(1e-20)).clamp(0.0, 1.0);
            let radius = start.radius + fraction * (end.radius - start.radius);
            joint.position.distance(start.position + fraction * line) + 2.0 * (joint.radius - radius).abs() > tolerance
        })
    };
    let mut kept = vec![joints[0]];
    let mut start = 0;
    for end in 2..joints.len() {
        if end - start > LONGEST_RUN || strays(&joints[start..=end]) {
            start = end - 1;
            kept.push(joints[start]);
        }
    }
    kept.extend(joints.last());
    kept.dedup_by(|a, b| a.position == b.position);
    kept
}

/// Chamfers each sharp corner, over a few radii.
fn rounded(joints: &[Joint]) -> Vec<Joint> {
    let mut smooth = joints[..1].to_vec();
    for &[before, joint, after] in joints.array_windows() {
        let toward = |other: Joint| {
            let fraction = (3.0 * joint.radius / joint.position.distance(other.position)).min(0.3);
            Joint {
                position: joint.position.lerp(other.position, fraction),
                radius: joint.radius + fraction * (other.radius - joint.radius),
            }
        };
        match (joint.position - before.position).angle_between(after.position - joint.position) > SHARP_BEND {
            true => smooth.extend([toward(before), toward(after)]),
            false => smooth.push(joint),
        }
    }
    smooth.extend(joints[1..].last());
    smooth
}
