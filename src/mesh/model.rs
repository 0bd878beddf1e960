//! Indexed triangle meshes with textures: those that users import, and those of rocks and debris.

use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec2, Vec3};

use super::{Mesh, MeshTexture, Part, Quad, Vertex, bounds};

/// Each try at simplifying a model makes its clusters this many times as wide.
const CLUSTER_GROWTH: f32 = 1.2;

#[derive(Clone, Copy)]
pub(crate) struct ModelVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The linear colour, which the texture multiplies.
    pub color: Vec3,
    /// An index into the model's textures. A triangle's three vertices have the same.
    pub texture: u32,
}

/// A mesh with y up.
#[derive(Clone)]
pub(crate) struct Model {
    pub vertices: Vec<ModelVertex>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub textures: Vec<MeshTexture>,
}

impl Model {
    pub fn with_textures(textures: Vec<MeshTexture>) -> Self {
        Self { vertices: Vec::new(), triangles: Vec::new(), textures }
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        bounds(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// Moves the point `origin` to the origin, and then scales the model about that.
    pub fn place(&mut self, origin: Vec3, scale: f32) {
        self.vertices.iter_mut().for_each(|vertex| vertex.position = scale * (vertex.position - origin));
    }

    /// Each triangle's normal, scaled by its area.
    pub fn area_normals(&self) -> impl Iterator<Item = Vec3> {
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| self.vertices[corner as usize].position);
        self.triangles.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
    }

    /// Reduces the model to at most this many triangles, by vertex clustering (Rossignac and Borrel 1993).
    pub fn simplified(&self, most: usize) -> Self {
        let [low, high] = self.bounds();
        let area: f32 = self.area_normals().map(Vec3::length).sum();
        let finest = (0.5 * (area / most as f32).sqrt()).max(1e-4 * (high - low).max_element());
        let mut best = self.clone();
        for cell in std::iter::successors(Some(finest), |cell| Some(CLUSTER_GROWTH * cell)).take(64) {
            if best.triangles.len() <= most {
                break;
            }
            match self.clustered(low, cell) {
                coarser if coarser.triangles.is_empty() => break,
                coarser => best = coarser,
            }
        }
        best.triangles.truncate(most);
        best.without_unused_vertices()
    }

    /// Moves the vertices in each cube of a lattice to their mean, and drops the triangles that then collapse or
    /// repeat. Each vertex keeps its other attributes, so no seam of a texture is smeared.
    fn clustered(&self, corner: Vec3, cell: f32) -> Self {
        let mut numbers: HashMap<IVec3, usize> = HashMap::new();
        let mut sums = Vec::new();
        let cluster = |vertex: &ModelVertex| {
            let number = *numbers.entry(((vertex.position - corner) / cell).as_ivec3()).or_insert(sums.len());
            sums.resize(sums.len().max(number + 1), glam::Vec4::ZERO);
            sums[number] += vertex.position.extend(1.0);
            number
        };
        let clusters: Vec<_> = self.vertices.iter().map(cluster).collect();
        let mut model = self.clone();
        for (vertex, cluster) in model.vertices.iter_mut().zip(&clusters) {
            vertex.position = sums[*cluster].truncate() / sums[*cluster].w;
        }
        let mut seen = HashSet::new();
        model.triangles.retain(|triangle| {
            let mut corners = triangle.map(|corner| clusters[corner as usize]);
            corners.sort_unstable();
            corners[0] != corners[1] && corners[1] != corners[2] && seen.insert(corners)
        });
        model
    }

    fn without_unused_vertices(mut self) -> Self {
        let all = std::mem::take(&mut self.vertices);
        let mut numbers = vec![None; all.len()];
        for corner in self.triangles.as_flattened_mut() {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                self.vertices.push(all[*corner as usize]);
                self.vertices.len() as u32 - 1
            });
        }
        self
    }

    /// The model as separate quads, all of which are drawn at any detail. Those with holes in their texture are leaves.
    pub fn mesh(&self) -> Mesh {
        let part = |texture: &MeshTexture| if texture.is_opaque() { Part::Limb } else { Part::Polygon };
        let parts: Vec<_> = self.textures.iter().map(part).collect();
        let quad = |&[a, b, c]: &[u32; 3]| {
            let corners = [a, b, c, c].map(|corner| self.vertices[corner as usize]);
            let texture = corners[0].texture as usize;
            Quad {
                corners: corners.map(|ModelVertex { position, normal, uv, .. }| Vertex {
                    position,
                    normal,
                    uv,
                    sky_visibility: 1.0,
                }),
                part: parts[texture],
                texture: self.textures[texture].clone(),
                color: corners[..3].iter().map(|corner| corner.color).sum::<Vec3>() / 3.0,
                rank: 0.0,
            }
        };
        Mesh { quads: self.triangles.iter().map(quad).collect() }
    }
}
