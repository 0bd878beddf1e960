//! Makes a plant's limbs crooked and tapered. One smooth displacement moves every part, so twigs stay on their branches.

use std::f32::consts::TAU;

use glam::Vec3;

use super::skeleton::{Joint, Limb, Skeleton};
use crate::random::Random;

/// The wavelength and the amplitude of each octave of the displacement, as fractions of the plant's size.
const OCTAVES: [(f32, f32); 2] = [(0.62, 0.03), (0.25, 0.009)];
/// Limbs are divided into segments no longer than this fraction of the plant's size.
const LONGEST_SEGMENT: f32 = 0.045;
/// Twigs that are thinner than this fraction of the plant's size are only moved.
const TWIG_RADIUS: f32 = 0.0015;
/// A limb ends at no more than this fraction of its radius there.
const TIP_TAPER: f32 = 0.55;
/// A trunk flares by this fraction at the ground, over about this many of its radii.
const FLARE: [f32; 2] = [0.45, 2.5];

impl Skeleton {
    /// Bends the plant by an `amount` from 0 to 1. The foot of its trunk stays in place.
    pub fn make_crooked(&mut self, amount: f32, seed: u32) {
        if amount == 0.0 || self.is_empty() {
            return;
        }
        let size = self.size();
        let mut random = Random::new(seed);
        // Each wave displaces across its own direction, which bends space and does not squeeze it.
        let mut waves = Vec::new();
        for (wavelength, amplitude) in OCTAVES {
            for axis in [Vec3::Y, Vec3::Y, Vec3::X, Vec3::Z] {
                let direction = (axis + 0.4 * random.direction()).normalize();
                let across = direction.cross(random.direction()).normalize_or_zero();
                let wavenumber = TAU / (size * wavelength * random.between(0.8, 1.25));
                waves.push((wavenumber * direction, amount * size * amplitude * across, random.between(0.0, TAU)));
            }
        }
        let moved = |point: Vec3| {
            let offset: Vec3 =
                waves.iter().map(|(vector, reach, phase)| *reach * (vector.dot(point) + phase).sin()).sum();
            point + offset * (point.length() / (0.2 * size)).min(1.0)
        };
        for limb in &mut self.limbs {
            if limb.joints[0].radius > TWIG_RADIUS * size {
                limb.subdivide(LONGEST_SEGMENT * size);
                limb.taper();
            }
            limb.joints.iter_mut().for_each(|joint| joint.position = moved(joint.position));
        }
        self.cards.iter_mut().for_each(|card| card.base = moved(card.base));
        self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners).for_each(|corner| *corner = moved(*corner));
    }
}

impl Limb {
    fn subdivide(&mut self, longest: f32) {
        let mut joints = self.joints[..1].to_vec();
        for &[start, end] in self.joints.array_windows() {
            let count = (start.position.distance(end.position) / longest).ceil().max(1.0);
            joints.extend((1..=count as u32).map(|step| step as f32 / count).map(|along| Joint {
                position: start.position.lerp(end.position, along),
                radius: start.radius + along * (end.radius - start.radius),
            }));
        }
        self.joints = joints;
    }

    /// Thins the limb toward its end, and flares it if it stands on the ground.
    fn taper(&mut self) {
        let (foot, last) = (self.joints[0], (self.joints.len() - 1) as f32);
        for (index, joint) in self.joints.iter_mut().enumerate() {
            let from_foot = joint.position.distance(foot.position) / (FLARE[1] * foot.radius).max(1e-9);
            let flare = if foot.position.y <= 0.0 { FLARE[0] * (-from_foot).exp() } else { 0.0 };
            joint.radius *= 1.0 + flare - (1.0 - TIP_TAPER) * (index as f32 / last).powi(3);
        }
    }
}
