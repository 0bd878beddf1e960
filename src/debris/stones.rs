//! Generates stones. Each is a convex polyhedron of random planes, whose edges a p-norm rounds and noise roughens.

use glam::{Vec2, Vec3};
use noise::{NoiseFn, Perlin};

use super::{Form, LODS};
use crate::mesh::{MeshTexture, Model, ModelVertex, bounds};
use crate::random::Random;
use crate::raster::cells;

/// The quads along an edge of the octahedron that is projected onto a stone, at each level of detail.
const DIVISIONS: [u32; LODS] = [22, 9, 3, 1];
/// The coarser levels lie inside the true surface, and are enlarged by these factors to cover as much.
const INFLATION: [f32; LODS] = [1.0, 1.0, 1.04, 1.3];
/// The fraction of its height that lies under the ground.
const BURIAL: f32 = 0.27;

struct Stone {
    /// Each plane's normal over its distance from the centre.
    planes: Vec<Vec3>,
    /// The exponent of the p-norm. The higher it is, the sharper the edges.
    sharpness: i32,
    /// The amplitude of the noise, as a fraction of the radius.
    roughness: f32,
    proportions: Vec3,
    noise: Perlin,
}

impl Stone {
    fn new(form: Form, seed: u32) -> Self {
        let mut random = Random::new(Random::child(seed, form as u32));
        let (cuts, sharpness, roughness, heights) = match form {
            Form::Cobble => (3, 3, 0.03, [0.42, 0.62]),
            Form::Shard => (6, 60, 0.025, [0.25, 0.55]),
            _ => (11, 36, 0.05, [0.55, 0.85]),
        };
        // Six planes near the faces of a cube bound the stone, and the rest cut off its corners.
        let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let mut planes: Vec<_> = faces.map(|face| (face + 0.45 * random.direction()).normalize()).collect();
        planes.extend((0..cuts).map(|_| random.direction() / random.between(0.8, 1.1)));
        let proportions = Vec3::new(1.0, random.between(heights[0], heights[1]), random.between(0.62, 0.9));
        Self { planes, sharpness, roughness, proportions, noise: Perlin::new(seed) }
    }

    /// The point of the surface that a point of the square from -1 to 1 stands for, by octahedral mapping.
    fn surface(&self, point: Vec2) -> Vec3 {
        let y = 1.0 - point.abs().element_sum();
        let level = point - point.signum() * (-y).max(0.0);
        self.toward(Vec3::new(level.x, y, level.y).normalize())
    }

    fn toward(&self, direction: Vec3) -> Vec3 {
        let norm: f32 = self.planes.iter().map(|plane| plane.dot(direction).max(0.0).powi(self.sharpness)).sum();
        let noise = |frequency: f32| self.noise.get((frequency * direction + 0.37).as_dvec3().to_array()) as f32;
        let radius = norm.powf(-1.0 / self.sharpness as f32) * (1.0 + self.roughness * (noise(2.0) + 0.5 * noise(5.3)));
        radius * direction * self.proportions
    }

    /// The normal at a point of the surface, averaged over this many radians.
    fn normal_at(&self, point: Vec3, spread: f32) -> Vec3 {
        let direction = (point / self.proportions).normalize();
        let (first, second) = direction.any_orthonormal_pair();
        let [first, second] = [first, second].map(|side| {
            self.toward((direction + spread * side).normalize()) - self.toward((direction - spread * side).normalize())
        });
        let normal = first.cross(second).normalize_or(direction);
        normal * normal.dot(point).signum()
    }
}

pub(super) fn stone(form: Form, seed: u32, lod: usize) -> Model {
    let stone = Stone::new(form, seed);
    let lattice = |divisions: u32| {
        cells([2 * divisions + 1; 2])
            .map(move |node| Vec2::from(node.map(|index| index as f32)) / divisions as f32 - 1.0)
    };
    let [low, high] = bounds(lattice(DIVISIONS[1]).map(|point| stone.surface(point)));
    let divisions = DIVISIONS[lod];
    let vertex = |point| {
        let position = stone.surface(point);
        let normal = stone.normal_at(position, 0.3 / divisions as f32);
        ModelVertex { position: INFLATION[lod] * position, normal, uv: Vec2::ZERO, color: Vec3::ONE, texture: 0 }
    };
    let side = 2 * divisions + 1;
    let quad = |[column, row]: [u32; 2]| {
        let [a, b, c, d] = [0, 1, side, side + 1].map(|offset| row * side + column + offset);
        // Each quadrant's diagonals run along the octahedron's edge there.
        if (column < divisions) == (row < divisions) { [[a, c, b], [b, c, d]] } else { [[a, d, b], [a, c, d]] }
    };
    let mut model = Model {
        vertices: lattice(divisions).map(vertex).collect(),
        triangles: cells([side - 1; 2]).flat_map(quad).collect(),
        textures: vec![MeshTexture::white()],
    };
    model.place(low.midpoint(high).with_y(low.y + BURIAL * (high.y - low.y)), 1.0 / (high - low).max_element());
    model
}
