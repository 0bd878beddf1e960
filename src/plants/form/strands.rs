//! Strand trees (after Stern, and the flocks of Reynolds 1987). Every strand grows from a root to a twig, all at once.
//! They pull together into trunks, and later push apart into a crown. At each step a strand's direction becomes
//!
//! ```text
//!  v ← normalise(kept_speed·v + 0.3·cohesion·pull − avoidance·push + noise·swirl + gravity·up)
//! ```
//!
//! where pull and push are weighted means of the offsets to nearby tips, and swirl is Perlin noise. The coefficients
//! are curves over the growth. Lengths are in metres, before a species' height scales them. The model is for looks, and
//! knows nothing of light or mechanics.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use noise::{NoiseFn, Perlin};

use super::skeleton::{Card, Joint, Limb, Skeleton};
use crate::mesh::PlantTexture;
use crate::random::Random;
use crate::settings::{Color, Curve, settings};

/// Strands stop splitting when there are this many.
const MAX_STRANDS: usize = 1500;

settings! {
    struct StrandSettings {
        /// Trees in a ring. Those within `cohesion_radius` of each other join into arches.
        trees: u32 = 1 => range(1.0, 8.0);
        /// The distance between those trees.
        spacing: f64 = 9.0 => unit("m").range(0.0, 40.0);
        /// The strands that each tree starts with.
        roots: u32 = 14 => range(1.0, 100.0);
        /// How far from its middle they start. The buttresses reach this far.
        root_spread: f64 = 2.8 => unit("m").range(0.0, 15.0);
        /// The steps from a root to a twig.
        steps: u32 = 64 => range(2.0, 300.0);
        /// The fraction of its speed that a strand keeps from one step to the next.
        kept_speed: f64 = 0.8 => range(0.0, 1.0);
        /// The size of the swirls in the noise.
        noise_size: f64 = 4.0 => unit("m").range(0.2, 30.0);
        /// Ignores gravity for as long as `avoidance` is zero.
        weightless_trunk: bool = false;
        /// How hard a strand pulls toward its neighbours.
        cohesion: Curve = Curve::of(&[[0.0, 1.2], [0.1, 0.6], [0.3, 0.6], [0.6, 0.25], [1.0, 0.0]]) => range(0.0, 3.0);
        /// The radius within which neighbours attract a strand.
        cohesion_radius: Curve = Curve::of(&[[0.0, 5.0], [0.25, 5.0], [0.4, 0.7], [1.0, 0.3]]) => unit("m").range(0.0, 30.0);
        /// How hard it pushes away from its neighbours.
        avoidance: Curve = Curve::of(&[[0.0, 0.0], [0.28, 0.0], [0.4, 0.7], [1.0, 0.6]]) => range(0.0, 3.0);
        /// The radius within which neighbours repel a strand.
        avoidance_radius: Curve = Curve::of(&[[0.0, 4.0], [1.0, 2.5]]) => unit("m").range(0.0, 30.0);
        /// Above zero it pulls up, and below zero down.
        gravity: Curve = Curve::of(&[[0.0, 0.15], [0.1, 0.6], [0.28, 0.5], [0.42, 0.14], [1.0, 0.05]]) => range(-1.5, 1.5);
        /// The fraction of its rise or fall that it loses in a step. This spreads a crown.
        levelling: Curve = Curve::of(&[[0.0, 0.0], [1.0, 0.0]]) => range(0.0, 1.0);
        /// How hard the noise pushes.
        noise: Curve = Curve::of(&[[0.0, 0.2], [0.3, 0.3], [0.6, 0.3], [1.0, 0.45]]) => range(0.0, 3.0);
        /// The length of a step.
        step_length: Curve = Curve::of(&[[0.0, 0.42], [1.0, 0.27]]) => unit("m").range(0.01, 2.0);
        /// The radius of a strand that stands alone.
        strand_radius: Curve = Curve::of(&[[0.0, 0.26], [0.4, 0.17], [0.7, 0.06], [1.0, 0.012]]) => unit("m").range(0.002, 1.0);
        /// The chance that a strand splits in a step.
        split: Curve = Curve::of(&[[0.45, 0.0], [0.6, 0.09], [1.0, 0.09]]) => range(0.0, 0.5);
        /// The chance that one of the first strands lets down an aerial root in a step. From a thick strand, the root
        /// reaches the ground.
        aerial_roots: Curve = Curve::of(&[[0.0, 0.0], [1.0, 0.0]]) => range(0.0, 0.5);
        /// The chance that it grows a sprig in a step.
        foliage: Curve = Curve::of(&[[0.65, 0.0], [0.85, 0.8], [1.0, 1.0]]) => range(0.0, 1.0);
        /// The texture of a sprig of leaves.
        leaf: PlantTexture = PlantTexture::Oval;
        /// The length of a sprig.
        leaf_size: f64 = 1.4 => unit("m").range(0.05, 5.0);
        /// The colour of the leaves.
        leaf_color: Color = Color::hex(0x4a7240);
        /// The texture of the bark.
        bark: PlantTexture = PlantTexture::Furrowed;
        /// The colour of the bark.
        bark_color: Color = Color::hex(0x85765f);
    }
}

#[derive(Clone)]
struct Strand {
    joints: Vec<Joint>,
    velocity: Vec3,
    /// The strand's offset in the noise, so that two strands in one place can part.
    noise_offset: Vec3,
}

impl Strand {
    fn tip(&self) -> Vec3 {
        self.joints[self.joints.len() - 1].position
    }
}

/// A spatial hash of the strands' tips, in cubes as wide as the longest interaction radius.
struct TipGrid {
    side: f32,
    cubes: HashMap<IVec3, Vec<Vec3>>,
}

impl TipGrid {
    fn new(strands: &[Strand], side: f32) -> Self {
        let mut tips = Self { side, cubes: HashMap::new() };
        for tip in strands.iter().map(Strand::tip) {
            tips.cubes.entry((tip / side).floor().as_ivec3()).or_default().push(tip);
        }
        tips
    }

    /// Returns the offsets from a tip to the other tips in the 27 cubes around it.
    fn offsets(&self, tip: Vec3) -> impl Iterator<Item = Vec3> {
        let middle = (tip / self.side).floor().as_ivec3();
        let cubes = (0..27)
            .filter_map(move |index| self.cubes.get(&(middle + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1)));
        cubes.flatten().map(move |other| other - tip).filter(|offset| *offset != Vec3::ZERO)
    }
}

/// Returns the mean of the offsets within `radius`, each weighted by `weight` of its length.
fn mean_within(offsets: &[Vec3], radius: f32, weight: impl Fn(f32) -> f32) -> Vec3 {
    let near = offsets.iter().filter(|offset| offset.length() < radius);
    let (sum, count) =
        near.fold((Vec3::ZERO, 0.0), |(sum, count), offset| (sum + offset * weight(offset.length()), count + 1.0));
    sum / f32::max(count, 1.0)
}

/// Returns the joints of an aerial root. One that reaches the ground thickens into a pillar, and its joints then run
/// upward, as a trunk's do.
fn aerial_root(top: Joint, random: &mut Random) -> Vec<Joint> {
    const JOINTS: u32 = 6;
    let drop = (top.radius * random.between(30.0, 220.0)).min(top.position.y);
    let has_landed = drop == top.position.y;
    let radius = top.radius * if has_landed { random.between(0.6, 1.3) } else { 0.5 };
    let joint = |index: u32| {
        let down = index as f32 / JOINTS as f32;
        let strayed = 0.02 * drop * down.sqrt() * random.direction().with_y(0.0);
        let swelling = if has_landed { 0.85 + 0.5 * down.powi(6) } else { 1.0 - 0.6 * down };
        Joint { position: top.position - down * drop * Vec3::Y + strayed, radius: radius * swelling }
    };
    let mut joints: Vec<_> = (0..=JOINTS).map(joint).collect();
    if has_landed {
        joints.reverse();
    }
    joints
}

impl StrandSettings {
    /// Grows the tree for `steps` of its steps.
    pub(super) fn grow(&self, steps: u32, seed: u32) -> Skeleton {
        let mut random = Random::new(seed);
        let field = Perlin::new(seed);
        let mut strands = self.first_strands(&mut random);
        let mut cards = Vec::new();
        let mut hanging = Vec::new();
        // Aerial roots have their own random stream, so that they do not change the tree above them.
        let mut root_random = Random::new(Random::child(seed, 1));
        for step in 0..steps.min(self.steps) {
            let at = |curve: &Curve| curve.at(f64::from(step + 1) / f64::from(self.steps)) as f32;
            let [pull_radius, push_radius, stride, radius] =
                [&self.cohesion_radius, &self.avoidance_radius, &self.step_length, &self.strand_radius].map(at);
            let gravity = if self.weightless_trunk && at(&self.avoidance) == 0.0 { 0.0 } else { at(&self.gravity) };
            let tips = TipGrid::new(&strands, pull_radius.max(push_radius).max(3.0 * radius));
            let mut offshoots = Vec::new();
            let room = MAX_STRANDS.saturating_sub(strands.len());
            for (index, strand) in strands.iter_mut().enumerate() {
                let tip = strand.tip();
                let offsets: Vec<_> = tips.offsets(tip).collect();
                let pull = mean_within(&offsets, pull_radius, |distance| 1.0 - 0.7 * distance / pull_radius);
                let push = mean_within(&offsets, push_radius, |distance| (1.0 - distance / push_radius) / distance);
                let point = (tip / self.noise_size as f32 + strand.noise_offset).as_dvec3();
                let swirl = Vec3::from([0.3, 17.5, 41.7].map(|shift| field.get((point + shift).to_array()) as f32));
                let steering = self.kept_speed as f32 * strand.velocity
                    + at(&self.cohesion) * 0.3 * pull.clamp_length_max(1.0)
                    - at(&self.avoidance) * push
                    + at(&self.noise) * swirl;
                strand.velocity =
                    steering.with_y(steering.y * (1.0 - at(&self.levelling)) + gravity).normalize_or(Vec3::Y);

                // Strands that touch swell into one trunk.
                let touching: f32 =
                    offsets.iter().map(|offset| (1.0 - offset.length() / (3.0 * radius)).max(0.0)).sum();
                let position = tip + stride * strand.velocity;
                let joint = Joint {
                    position: position.with_y(position.y.max(0.0)),
                    radius: radius * (1.0 + touching).powf(0.3),
                };
                strand.joints.push(joint);
                if random.between(0.0, 1.0) < at(&self.split) && offshoots.len() < room {
                    let velocity = (strand.velocity + 0.7 * random.direction()).normalize_or(Vec3::Y);
                    offshoots.push(Strand {
                        joints: vec![joint],
                        velocity,
                        noise_offset: strand.noise_offset + 0.2 * random.direction(),
                    });
                }
                // Only the first strands drop roots: an offshoot may be left out of a coarse mesh, and its root would
                // hang from nothing.
                let is_first = index < (self.trees * self.roots) as usize;
                if is_first && root_random.between(0.0, 1.0) < at(&self.aerial_roots) && hanging.len() < MAX_STRANDS {
                    hanging.push(aerial_root(Joint { radius, ..joint }, &mut root_random));
                }
                if random.between(0.0, 1.0) < at(&self.foliage) {
                    cards.push(self.sprig(strand, &mut random));
                }
            }
            strands.append(&mut offshoots);
        }
        let limb = |joints: Vec<Joint>| Limb { joints, color: self.bark_color.linear().into(), tip: None };
        let lines = strands.into_iter().map(|strand| strand.joints).chain(hanging);
        let limbs = lines.filter(|joints| joints.len() > 1).map(limb).collect();
        Skeleton { limbs, cards, polygons: Vec::new(), bark: self.bark, model: None }
    }

    /// The strands at the start: `roots` of them around each tree, on the ground and leaning inward.
    fn first_strands(&self, random: &mut Random) -> Vec<Strand> {
        let around = |turns: f32| Vec3::new((TAU * turns).cos(), 0.0, (TAU * turns).sin());
        let ring = if self.trees > 1 { self.spacing as f32 / 2.0 / (TAU / 2.0 / self.trees as f32).sin() } else { 0.0 };
        let strand = |index: u32| {
            let middle = ring * around((index / self.roots) as f32 / self.trees as f32);
            let outward =
                around((index as f32 + random.between(-0.4, 0.4)) / self.roots as f32) * random.between(0.35, 1.0);
            Strand {
                joints: vec![Joint {
                    position: middle + self.root_spread as f32 * outward,
                    radius: 0.7 * self.strand_radius.at(0.0) as f32,
                }],
                velocity: (Vec3::Y * (1.1 - outward.length()) - 0.3 * outward).normalize(),
                noise_offset: 0.3 * random.direction(),
            }
        };
        (0..self.trees * self.roots).map(strand).collect()
    }

    /// A leaf card at a strand's tip, which points roughly along the strand.
    fn sprig(&self, strand: &Strand, random: &mut Random) -> Card {
        let aspect = self.leaf.aspect();
        let along = (strand.velocity + 1.1 * aspect * random.direction()).normalize_or(Vec3::Y)
            * self.leaf_size as f32
            * random.between(0.75, 1.2);
        let aside =
            along.cross(Vec3::Y + 1.2 * random.direction()).normalize_or(Vec3::X) * along.length() * aspect / 2.0;
        Card { base: strand.tip(), along, aside, texture: self.leaf, color: self.leaf_color.linear().into() }
    }
}
