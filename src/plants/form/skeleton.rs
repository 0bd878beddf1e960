//! A plant as polylines, leaf cards and polygons, and the mesh that is built from those.

use glam::{Vec2, Vec3, vec2};

use super::{occlusion, tubes};
use crate::error::{Result, bail};
use crate::mesh::{Mesh, MeshTexture, Model, Part, PlantTexture, Quad, Vertex, bounds};
use crate::random::Random;

pub(super) const MAX_QUADS: usize = 2_000_000;
/// A plant with fewer leaf cards than this keeps all of them further into the distance, in proportion to how few it
/// has.
const MANY_CARDS: f32 = 1200.0;
/// An imported mesh suffers more from being simplified than a grown one, so it keeps this many triangles for each quad
/// of a budget.
const IMPORTED_TRIANGLES_PER_QUAD: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3,
    pub radius: f32,
}

/// A trunk, branch or twig, as a polyline with a radius at each joint.
#[derive(Clone)]
pub(super) struct Limb {
    /// The joints, of which there are at least two.
    pub joints: Vec<Joint>,
    /// The linear colour.
    pub color: Vec3,
    /// The linear colour of the last few radii of the limb, if that differs.
    pub tip: Option<Vec3>,
}

/// A leaf card: a textured rectangle that stands for a sprig.
#[derive(Clone, Copy)]
pub(super) struct Card {
    /// The middle of the card's bottom edge. `along` reaches from there to its top edge.
    pub base: Vec3,
    pub along: Vec3,
    /// The offset from the card's centre line to its right edge.
    pub aside: Vec3,
    pub texture: PlantTexture,
    pub color: Vec3,
}

#[derive(Clone)]
pub(super) struct Polygon {
    /// The corners, of which there are at least three.
    pub corners: Vec<Vec3>,
    pub color: Vec3,
}

/// A plant's geometry before meshing. It stands on the origin, with y up.
#[derive(Clone, Default)]
pub(crate) struct Skeleton {
    pub(super) limbs: Vec<Limb>,
    pub(super) cards: Vec<Card>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) bark: PlantTexture,
    /// An imported mesh, which a plant has in place of the other parts.
    pub(super) model: Option<Model>,
}

/// Roughly the most quads of each kind in a mesh. The thinnest limbs are dropped first, and the cards that remain are
/// enlarged.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub limbs: usize,
    pub cards: usize,
    /// How far a simplified limb may stray from its polyline, as a fraction of the plant's size.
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

    /// Whether the plant lies in the plane of x and y, as a figure in a book does.
    pub fn is_flat(&self) -> bool {
        let [low, high] = self.bounds();
        high.z - low.z <= 1e-3 * self.size()
    }

    /// Returns the longest side of the bounding box.
    pub fn size(&self) -> f32 {
        let [low, high] = self.bounds();
        (high - low).max_element()
    }

    pub fn polygon_corners(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.corners.len()).sum()
    }

    pub fn scale(&mut self, factor: f32) {
        for joint in self.limbs.iter_mut().flat_map(|limb| &mut limb.joints) {
            joint.position = factor * joint.position;
            joint.radius *= factor;
        }
        for card in &mut self.cards {
            [card.base, card.along, card.aside] = [card.base, card.along, card.aside].map(|vector| factor * vector);
        }
        self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners).for_each(|corner| *corner *= factor);
        self.model.iter_mut().for_each(|model| model.place(Vec3::ZERO, factor));
    }

    /// Extends each trunk under the ground, so that it does not float over a slope.
    pub fn take_root(&mut self) {
        let depth = 0.04 * self.size();
        for limb in self.limbs.iter_mut().filter(|limb| limb.joints[0].position.y <= 0.0) {
            let foot = limb.joints[0];
            limb.joints.insert(0, Joint { position: foot.position - depth * Vec3::Y, radius: 1.3 * foot.radius });
        }
    }

    /// Builds the mesh. Its quads are sorted so that those which distance drops first come last. A plant with no leaves
    /// spends the cards' budget on limbs.
    pub fn mesh(&self, budget: Budget) -> Result<Mesh> {
        if let Some(model) = &self.model {
            let quads = budget.limbs.saturating_add(budget.cards);
            let mut mesh = model.simplified(quads.saturating_mul(IMPORTED_TRIANGLES_PER_QUAD)).mesh();
            occlusion::bake(&mut mesh, model.textures.iter().all(MeshTexture::is_opaque));
            return Ok(mesh);
        }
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
        occlusion::bake(&mut mesh, is_bare);
        Ok(mesh)
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        let joints = self.limbs.iter().flat_map(|limb| &limb.joints).map(|joint| joint.position);
        let corners = self.polygons.iter().flat_map(|polygon| polygon.corners.iter().copied());
        let imported = self.model.iter().flat_map(|model| &model.vertices).map(|vertex| vertex.position);
        joints.chain(corners).chain(imported).chain(self.cards.iter().map(|card| card.base + card.along))
    }

    /// Returns at most about `most` cards as quads, chosen at random and enlarged to make up for the rest.
    fn card_quads(&self, most: usize) -> impl Iterator<Item = Quad> {
        let kept_fraction = (most as f32 / self.cards.len() as f32).min(1.0);
        let enlargement = kept_fraction.powf(-0.42);
        let last_rank = (self.cards.len().min(most) as f32 / MANY_CARDS).min(1.0);
        self.cards.iter().filter_map(move |card| {
            // Seed by the card's direction: seeded by its index, its colour would change as the plant grows.
            let mut random =
                Random::new(card.along.normalize_or_zero().dot(Vec3::new(913.0, 577.0, 331.0)).abs() as u32);
            let tone = Vec3::new(random.between(0.88, 1.15), 1.0, 1.0) * random.between(0.8, 1.2);
            let random_fraction =
                Random::new(card.base.element_sum().to_bits() ^ card.along.x.to_bits()).between(0.0, 1.0);
            let middle = card.base + card.along / 2.0;
            let normal = card.aside.cross(card.along).normalize_or(Vec3::Y);
            let corner = |uv: Vec2| {
                let offset = (2.0 * uv.x - 1.0) * card.aside + (0.5 - uv.y) * card.along;
                Vertex { position: middle + enlargement * offset, normal, uv, sky_visibility: 1.0 }
            };
            (random_fraction < kept_fraction).then(|| Quad {
                corners: [vec2(0.0, 1.0), Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner),
                part: Part::Card,
                texture: MeshTexture::Plant(card.texture),
                color: card.color * if card.texture == PlantTexture::Blossom { Vec3::ONE } else { tone },
                // Quads of higher rank are the first to be dropped with distance.
                rank: last_rank * random_fraction / kept_fraction,
            })
        })
    }
}

impl Polygon {
    /// Returns the polygon as a fan of quads from its first corner.
    fn quads(&self) -> impl Iterator<Item = Quad> {
        let corners = &self.corners;
        let last = self.corners.len() - 1;
        let area_normal: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
        let vertex = move |index: usize| Vertex {
            position: corners[index.min(last)],
            normal: area_normal.normalize_or(Vec3::Y),
            uv: Vec2::splat(0.5),
            sky_visibility: 1.0,
        };
        (1..last).step_by(2).map(move |first| Quad {
            corners: [0, first, first + 1, first + 2].map(vertex),
            part: Part::Polygon,
            texture: MeshTexture::Plant(PlantTexture::Smooth),
            color: self.color,
            rank: 0.0,
        })
    }
}
