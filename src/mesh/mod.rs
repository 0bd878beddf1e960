//! Textured meshes made of quads, and what can be done with them with no GPU.

mod gltf;
mod picture;
mod portrait;
mod sheets;
mod solid;
mod trace;

use glam::{Vec2, Vec3};

pub(crate) use gltf::{Gltf, Instance, write_glb};
pub(crate) use picture::Picture;
pub(crate) use portrait::{Pose, portrait};
pub(crate) use sheets::{SHEET_SIDE, Sheet};
pub(crate) use solid::Solid;
pub(crate) use trace::{Frame, Hit, trace};

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// With y up.
    pub position: Vec3,
    pub normal: Vec3,
    /// On its quad's sheet, from the top left. Bark repeats past 1.
    pub uv: Vec2,
    /// The share of the sky that the rest of the mesh leaves it.
    pub open: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Limb,
    /// A picture of a sprig. Some can be left out, if the others grow to fill the gaps.
    Card,
    /// A leaf or a petal with a shape of its own.
    Polygon,
}

#[derive(Clone)]
pub(crate) struct Quad {
    /// Counter-clockwise. A triangle repeats its last.
    pub corners: [Vertex; 4],
    pub part: Part,
    pub sheet: Sheet,
    /// Linear. The sheet multiplies it.
    pub color: Vec3,
    /// From 0 to 1: it is drawn when a mesh is drawn in at least this much detail.
    pub rank: f32,
}

impl Quad {
    pub const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

    pub fn centre(&self) -> Vec3 {
        self.corners.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0
    }

    /// Its length is the quad's area.
    pub fn facing(&self) -> Vec3 {
        let [a, b, c, d] = self.corners.map(|corner| corner.position);
        (c - a).cross(d - b) / 2.0
    }
}

#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub quads: Vec<Quad>,
}

impl Mesh {
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.quads.iter().flat_map(|quad| quad.corners.map(|corner| corner.position))
    }

    /// The sheets that it uses, in order.
    pub fn sheets(&self) -> impl Iterator<Item = Sheet> {
        Sheet::all().filter(|sheet| self.quads.iter().any(|quad| quad.sheet == *sheet))
    }
}

/// The lowest and highest corner of a box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let around =
        points.into_iter().map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]);
    around.unwrap_or_default()
}
