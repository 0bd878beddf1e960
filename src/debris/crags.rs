//! Generates crags: bedrock that stands out of a steep slope. Beds and two sets of joints divide one block again and
//! again, and each part weathers back by its own amount. A coarser level of detail stops dividing sooner.

use glam::{Vec2, Vec3};

use super::LODS;
use crate::mesh::{MeshTexture, Model, ModelVertex};
use crate::random::Random;

/// How many times the block is halved, at each level of detail.
const DIVISIONS: [u32; LODS] = [7, 5, 2, 0];
/// The widest bevel at each level of detail, as a fraction of a block's shortest side.
const WEAR: [f32; LODS] = [0.4, 0.35, 0.3, 0.0];
/// The heights of its foot and its top. Most of it is under its origin, so that a steep slope still buries its foot.
const HEIGHTS: [f32; 2] = [-0.7, 0.3];
/// About how much of the map a crag covers, as the slope buries the rest of it.
pub(super) const EXPOSED_AREA: f32 = 0.1;
/// The most that a face weathers back after a division, as a fraction of the block's width.
const WEATHERING: f32 = 0.2;
/// The most that a joint or a bedding plane slants, as a fraction of the block that it divides.
const SLANT: f32 = 0.13;

/// A hexahedron. Bit `n` of a corner's index is set on the upper side along axis `n`.
#[derive(Clone, Copy)]
struct Block {
    corners: [Vec3; 8],
    /// Whether each of its faces is open to the weather: the lower and the upper one along each axis.
    is_exposed: [[bool; 2]; 3],
    brightness: f32,
    seed: u32,
}

/// Each face of a block, as an axis and a side.
fn faces() -> impl Iterator<Item = (usize, usize)> {
    (0..3).flat_map(|axis| [(axis, 0), (axis, 1)])
}

/// The indices of the corners at the two ends of each of the four edges that run along an axis.
fn edges_along(axis: usize) -> [[usize; 2]; 4] {
    let [first, second] = [1, 2].map(|step| 1 << ((axis + step) % 3));
    [0, first, first + second, second].map(|low| [low, low + (1 << axis)])
}

impl Block {
    fn whole(seed: u32) -> Self {
        let mut random = Random::new(seed);
        let half_widths = Vec2::new(random.between(0.42, 0.5), random.between(0.32, 0.42));
        let corners = std::array::from_fn(|index| {
            let [east, up, south] = [0, 1, 2].map(|axis| index >> axis & 1);
            let taper = if up == 1 { random.between(0.35, 0.7) } else { 1.0 };
            let level = (2.0 * Vec2::new(east as f32, south as f32) - 1.0) * half_widths * taper;
            Vec3::new(level.x, HEIGHTS[up] - up as f32 * random.between(0.0, 0.12), level.y)
        });
        Self { corners, is_exposed: [[true; 2], [false, true], [true; 2]], brightness: 1.0, seed }
    }

    fn length_along(&self, axis: usize) -> f32 {
        edges_along(axis).map(|[low, high]| self.corners[low].distance(self.corners[high])).iter().sum::<f32>() / 4.0
    }

    /// Moves one face inward to a slanting plane, at about `depth` of the way to the opposite face.
    fn cut(&mut self, axis: usize, side: usize, depth: f32, slant: Vec2) {
        let offsets = [-slant.x - slant.y, slant.x - slant.y, slant.x + slant.y, slant.y - slant.x];
        for (ends, offset) in edges_along(axis).into_iter().zip(offsets) {
            let [moved, fixed] = [ends[side], ends[1 - side]];
            self.corners[moved] = self.corners[moved].lerp(self.corners[fixed], depth + offset);
        }
    }

    fn halves(&self) -> [Self; 2] {
        let mut random = Random::new(Random::child(self.seed, 2));
        let lengths = Vec3::from_array([0, 1, 2].map(|axis| self.length_along(axis) * random.between(0.6, 1.4)));
        // Beds lie closer together than joints do.
        let lengths = lengths * Vec3::new(1.0, 1.35, 1.0);
        let (axis, share) = (lengths.max_position(), random.between(0.33, 0.67));
        // Bedding planes are nearer to level than joints are to upright.
        let most = if axis == 1 { 0.4 * SLANT } else { SLANT };
        let slant = Vec2::new(random.between(-most, most), random.between(-most, most));
        [0, 1].map(|half| {
            let mut part = Self { seed: Random::child(self.seed, half as u32), ..*self };
            let (depth, slant) = if half == 0 { (1.0 - share, -slant) } else { (share, slant) };
            // The halves overlap a little, so that no light shows through the joint.
            part.cut(axis, 1 - half, depth - 0.04, slant);
            part.is_exposed[axis][1 - half] = false;
            part.weather();
            part
        })
    }

    fn weather(&mut self) {
        let mut random = Random::new(self.seed);
        for (axis, side) in faces() {
            let depth = WEATHERING * random.between(0.0, 1.0).powi(2);
            let slant = 0.22 * WEATHERING * Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
            if self.is_exposed[axis][side] {
                self.cut(axis, side, depth - 0.2 * WEATHERING, slant);
                // A block that lies further back is more occluded by its neighbours.
                self.brightness *= 1.0 - 0.5 * (depth - WEATHERING / 3.0);
            }
        }
        self.brightness *= random.between(0.92, 1.08);
    }

    /// Adds a vertex for each face at each corner, so that vertex `3 * corner + axis` lies on the face across `axis`.
    /// Each is drawn back from the face's edges by `wear`, which leaves room for bevels.
    fn add_vertices(&self, model: &mut Model, wear: f32) {
        let mut random = Random::new(Random::child(self.seed, 3));
        let least_length = (0..3).map(|axis| self.length_along(axis)).fold(f32::MAX, f32::min);
        for (corner, &point) in self.corners.iter().enumerate() {
            let bevel = wear * least_length * (0.12 + random.between(0.0, 1.0).powi(3));
            let insets = [0, 1, 2].map(|axis| {
                let edge = self.corners[corner ^ (1 << axis)] - point;
                edge.clamp_length_max((bevel * random.between(0.5, 1.6)).min(0.45 * edge.length()))
            });
            for axis in 0..3 {
                let side = corner >> axis & 1;
                let [a, b, c, d] = face_corners(axis, side).map(|index| self.corners[index]);
                // A face inside a joint sees little of the sky.
                let is_open = self.is_exposed[axis][side] || (axis, side) == (1, 1);
                model.vertices.push(ModelVertex {
                    position: point + insets[(axis + 1) % 3] + insets[(axis + 2) % 3],
                    normal: (c - a).cross(d - b).normalize_or(Vec3::Y),
                    uv: Vec2::ZERO,
                    color: Vec3::splat(self.brightness * if is_open { 1.0 } else { 0.6 }),
                    texture: 0,
                });
            }
        }
    }
}

/// The indices of a face's corners, anticlockwise from outside.
fn face_corners(axis: usize, side: usize) -> [usize; 4] {
    let [a, b, c, d] = edges_along(axis).map(|ends| ends[side]);
    if side == 1 { [a, b, c, d] } else { [d, c, b, a] }
}

/// The triangles over the vertices of one block.
fn block_triangles(has_bevels: bool) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    for (axis, side) in faces() {
        let corners = face_corners(axis, side);
        let [a, b, c, d] = corners.map(|corner| 3 * corner + axis);
        triangles.extend([[a, b, c], [a, c, d]]);
        // The face adds one half of the bevel along each of its edges, and its neighbour there adds the other.
        for (from, to) in (0..4).filter(|_| has_bevels).map(|index| (corners[index], corners[(index + 1) % 4])) {
            let neighbour = 3 - axis - (from ^ to).ilog2() as usize;
            triangles.push([3 * to + axis, 3 * from + axis, 3 * from + neighbour]);
        }
    }
    for corner in (0..8usize).filter(|_| has_bevels) {
        let axes = if corner.count_ones() % 2 == 1 { [0, 1, 2] } else { [2, 1, 0] };
        triangles.push(axes.map(|axis| 3 * corner + axis));
    }
    triangles
}

pub(super) fn crag(seed: u32, lod: usize) -> Model {
    let mut blocks = vec![Block::whole(Random::child(seed, 7))];
    for _ in 0..DIVISIONS[lod] {
        blocks = blocks.iter().flat_map(Block::halves).collect();
    }
    let mut model = Model { vertices: Vec::new(), triangles: Vec::new(), textures: vec![MeshTexture::white()] };
    let triangles = block_triangles(WEAR[lod] > 0.0);
    for block in blocks {
        let first = model.vertices.len();
        model.triangles.extend(triangles.iter().map(|triangle| triangle.map(|corner| (first + corner) as u32)));
        block.add_vertices(&mut model, WEAR[lod]);
    }
    model
}
