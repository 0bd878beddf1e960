//! Textured quad meshes, and the operations on them that need no GPU.

mod gltf;
mod gltf_import;
mod model;
mod picture;
mod portrait;
mod rasterise;
mod solid;
#[cfg(test)]
mod tests;
mod textures;

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, Vec4};

pub(crate) use gltf::{Gltf, Instance, write_glb};
pub(crate) use gltf_import::MAX_GLB_BYTES;
pub(crate) use model::{Model, ModelVertex};
pub(crate) use picture::Picture;
pub(crate) use portrait::{Pose, portrait};
pub(crate) use rasterise::{Frame, Hit, rasterise};
pub(crate) use solid::Solid;
pub(crate) use textures::PlantTexture;

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// The position, with y up.
    pub position: Vec3,
    pub normal: Vec3,
    /// The coordinates in the quad's texture, from the top left. Bark repeats past 1.
    pub uv: Vec2,
    /// The fraction of the sky that the rest of the mesh does not occlude.
    pub sky_visibility: f32,
}

/// The part of a plant that a quad belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Limb,
    /// A leaf card: a picture of a sprig. Some can be dropped, if the others grow to fill the gaps.
    Card,
    /// A leaf or a petal with its own outline.
    Polygon,
}

#[derive(Clone)]
pub(crate) enum MeshTexture {
    Plant(PlantTexture),
    /// It equals only itself.
    Imported(Arc<Picture>),
}

impl MeshTexture {
    /// The texture of what has only colours.
    pub fn white() -> Self {
        static WHITE: LazyLock<Arc<Picture>> =
            LazyLock::new(|| Picture { size: [1; 2], texels: vec![Vec4::ONE] }.into());
        Self::Imported(Arc::clone(&WHITE))
    }

    /// The texels, which hold the square root of the albedo.
    pub fn picture(&self) -> &Picture {
        match self {
            Self::Plant(texture) => texture.picture(),
            Self::Imported(picture) => picture,
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.picture().texels.iter().all(|texel| texel.w == 1.0)
    }
}

impl PartialEq for MeshTexture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.picture(), other.picture())
    }
}

#[derive(Clone)]
pub(crate) struct Quad {
    /// The corners, counter-clockwise. A triangle repeats its last.
    pub corners: [Vertex; 4],
    pub part: Part,
    pub texture: MeshTexture,
    /// The linear colour, which the texture multiplies.
    pub color: Vec3,
    /// The level-of-detail rank, from 0 to 1. The quad is drawn when the mesh is drawn in at least this much detail.
    pub rank: f32,
}

impl Quad {
    pub const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

    /// Returns the mean of the four corners, in which a triangle's last counts twice.
    pub fn centre(&self) -> Vec3 {
        self.corners.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0
    }

    /// Returns the quad's normal, scaled by its area.
    pub fn area_normal(&self) -> Vec3 {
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

    /// Returns the distinct textures that the mesh uses, in the order in which `PlantTexture` declares them, and then
    /// the imported ones.
    pub fn textures(&self) -> Vec<MeshTexture> {
        let mut textures = Vec::new();
        for quad in &self.quads {
            if !textures.contains(&quad.texture) {
                textures.push(quad.texture.clone());
            }
        }
        textures.sort_by_key(|texture| if let MeshTexture::Plant(own) = texture { *own as usize } else { usize::MAX });
        textures
    }
}

/// Returns the lowest and the highest corner of the bounding box of some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let around =
        points.into_iter().map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]);
    around.unwrap_or_default()
}
