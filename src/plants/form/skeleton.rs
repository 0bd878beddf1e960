//! A plant as lines, cards and polygons, and the mesh that is made of those.

use glam::{Vec2, Vec3, vec2};

use super::{shade, tubes};
use crate::error::{Result, bail};
use crate::mesh::{Mesh, Part, Quad, Sheet, Vertex, bounds};
use crate::random::Random;

pub(super) const MAX_QUADS: usize = 2_000_000;
/// A plant with fewer cards keeps them all for longer as it recedes.
const MANY_CARDS: f32 = 1200.0;

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3,
    pub radius: f32,
}

#[derive(Clone)]
pub(super) struct Limb {
    /// At least two.
    pub joints: Vec<Joint>,
    /// Linear, as are the colours below.
    pub color: Vec3,
    /// Of its last few radii, if that differs.
    pub tip: Option<Vec3>,
}

#[derive(Clone, Copy)]
pub(super) struct Card {
    /// The middle of its bottom edge.
    pub base: Vec3,
    pub along: Vec3,
    /// To its right edge.
    pub aside: Vec3,
    pub sheet: Sheet,
    pub color: Vec3,
}

#[derive(Clone)]
pub(super) struct Polygon {
    /// At least three.
    pub corners: Vec<Vec3>,
    pub color: Vec3,
}

/// It stands on the origin, with y up.
#[derive(Clone, Default)]
pub(crate) struct Skeleton {
    pub(super) limbs: Vec<Limb>,
    pub(super) cards: Vec<Card>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) bark: Sheet,
}

/// The most quads of each kind. The thinnest limbs go first, and fewer cards are made larger.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub limbs: usize,
    pub cards: usize,
    /// How far a limb may stray from its line, as a share of the plant's size.
    pub tolerance: f32,
}

impl Budget {
    pub const WHOLE: Self = Self { limbs: usize::MAX, cards: usize::MAX, tolerance: 0.0 };
}

impl Skeleton {
    pub fn bounds(&self) -> [Vec3; 2] {
        bounds(self.points())
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0.0
    }

    /// Whether it lies in the plane of x and y, as a figure in a book does.
    pub fn is_flat(&self) -> bool {
        let [low, high] = self.bounds();
        high.z - low.z <= 1e-3 * self.size()
    }

    /// Its longest side.
    pub fn size(&self) -> f32 {
        let [low, high] = self.bounds();
        (high - low).max_element()
    }

    pub fn polygon_corners(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.corners.len()).sum()
    }

    pub fn scale(&mut self, factor: f32) {
        for joint in self.limbs.iter_mut().flat_map(|limb| &mut limb.joints) {
            (joint.position, joint.radius) = (factor * joint.position, factor * joint.radius);
        }
        for card in &mut self.cards {
            [card.base, card.along, card.aside] = [card.base, card.along, card.aside].map(|vector| factor * vector);
        }
        self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners).for_each(|corner| *corner *= factor);
    }

    /// Carries each trunk on under the ground, so that it does not hang over a slope.
    pub fn take_root(&mut self) {
        let depth = 0.04 * self.size();
        for limb in self.limbs.iter_mut().filter(|limb| limb.joints[0].position.y <= 0.0) {
            let foot = limb.joints[0];
            limb.joints.insert(0, Joint { position: foot.position - depth * Vec3::Y, radius: 1.3 * foot.radius });
        }
    }

    /// Its quads are in order of rank.
    pub fn mesh(&self, budget: Budget) -> Result<Mesh> {
        let is_bare = self.cards.is_empty() && self.polygons.is_empty();
        let limbs = if is_bare { budget.limbs.saturating_add(budget.cards) } else { budget.limbs };
        let mut quads = tubes::tubes(&self.limbs, self.bark, self.size(), Budget { limbs, ..budget });
        let polygons = self.polygons.iter().flat_map(Polygon::quads);
        quads.extend(self.card_quads(budget.cards).chain(polygons).take((MAX_QUADS + 1).saturating_sub(quads.len())));
        if quads.len() > MAX_QUADS {
            bail!("its mesh is over the limit of {MAX_QUADS} quads; grow it less far");
        }
        quads.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let mut mesh = Mesh { quads };
        shade::soften(&mut mesh, is_bare);
        Ok(mesh)
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        let joints = self.limbs.iter().flat_map(|limb| &limb.joints).map(|joint| joint.position);
        let corners = self.polygons.iter().flat_map(|polygon| polygon.corners.iter().copied());
        joints.chain(corners).chain(self.cards.iter().map(|card| card.base + card.along))
    }

    fn card_quads(&self, most: usize) -> impl Iterator<Item = Quad> {
        let kept = (most as f32 / self.cards.len() as f32).min(1.0);
        let (growth, last_rank) = (kept.powf(-0.42), (self.cards.len().min(most) as f32 / MANY_CARDS).min(1.0));
        self.cards.iter().filter_map(move |card| {
            // From its place in the list, its looks would change as a plant grows.
            let mut random =
                Random::new(card.along.normalize_or_zero().dot(Vec3::new(913.0, 577.0, 331.0)).abs() as u32);
            let tone = Vec3::new(random.between(0.88, 1.15), 1.0, 1.0) * random.between(0.8, 1.2);
            let chance = Random::new(card.base.element_sum().to_bits() ^ card.along.x.to_bits()).between(0.0, 1.0);
            let (middle, normal) = (card.base + card.along / 2.0, card.aside.cross(card.along).normalize_or(Vec3::Y));
            let corner = |uv: Vec2| {
                let offset = (2.0 * uv.x - 1.0) * card.aside + (0.5 - uv.y) * card.along;
                Vertex { position: middle + growth * offset, normal, uv, open: 1.0 }
            };
            (chance < kept).then(|| Quad {
                corners: [vec2(0.0, 1.0), Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner),
                part: Part::Card,
                sheet: card.sheet,
                color: card.color * if card.sheet == Sheet::Blossom { Vec3::ONE } else { tone },
                rank: last_rank * chance / kept,
            })
        })
    }
}

impl Polygon {
    /// A fan from its first corner.
    fn quads(&self) -> impl Iterator<Item = Quad> {
        let (corners, last) = (&self.corners, self.corners.len() - 1);
        let facing: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
        let vertex = move |index: usize| Vertex {
            position: corners[index.min(last)],
            normal: facing.normalize_or(Vec3::Y),
            uv: Vec2::splat(0.5),
            open: 1.0,
        };
        (1..last).step_by(2).map(move |first| Quad {
            corners: [0, first, first + 1, first + 2].map(vertex),
            part: Part::Polygon,
            sheet: Sheet::Smooth,
            color: self.color,
            rank: 0.0,
        })
    }
}
