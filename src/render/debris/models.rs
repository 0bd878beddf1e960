//! The models of the debris on the GPU.

use std::sync::Arc;

use crate::debris::{LODS, Shape};
use crate::gpu::{Bindings, Buffer, Gpu, Texture, shader_struct};
use crate::mesh::{MeshTexture, ModelVertex};
use crate::render::atlas;

/// An instance of a draw has as many pieces as come to about this many vertices.
const BATCH_VERTICES: usize = 384;

shader_struct!("render/debris/mesh", DebrisVertex);
shader_struct!("render/debris/batch", DebrisBatch);

pub(super) struct DebrisModels {
    shapes: Vec<Arc<Shape>>,
    /// One for each level of detail of each kind.
    pub lists: Vec<ListModel>,
    /// The `DebrisBatch` of each of those.
    pub batches: Buffer,
}

/// What draws one list of pieces.
pub(super) struct ListModel {
    shape: Arc<Shape>,
    batch: DebrisBatch,
    pub indices: Buffer,
    vertices: Buffer,
    atlas: Texture,
}

impl DebrisModels {
    pub fn new(gpu: &Gpu, shapes: &[Arc<Shape>]) -> Self {
        let mut lists = Vec::new();
        for (kind, shape) in shapes.iter().enumerate() {
            let atlas = atlas::upload(gpu, "debris_atlas", &shape.variants[0][0].textures);
            lists.extend((0..LODS).map(|lod| ListModel::new(gpu, shape, [kind, lod], &atlas)));
        }
        let batches = Buffer::structs(gpu, "batches", &lists.iter().map(|list| list.batch).collect::<Vec<_>>());
        Self { shapes: shapes.to_vec(), lists, batches }
    }

    pub fn are_made_from(&self, shapes: &[Arc<Shape>]) -> bool {
        self.shapes.iter().map(Arc::as_ptr).eq(shapes.iter().map(Arc::as_ptr))
    }
}

impl ListModel {
    fn new(gpu: &Gpu, shape: &Arc<Shape>, [kind, lod]: [usize; 2], atlas: &Texture) -> Self {
        let first = &shape.variants[0][lod];
        let count = first.vertices.len();
        let pieces = (BATCH_VERTICES / count).max(1);
        let of_piece =
            |piece| first.triangles.as_flattened().iter().map(move |corner| (piece * count + *corner as usize) as u16);
        let indices: Vec<_> = (0..pieces).flat_map(of_piece).collect();
        let pack = |&ModelVertex { position, normal, uv, color, texture }: &ModelVertex| DebrisVertex {
            position: position.into(),
            layer: texture as f32,
            normal: normal.into(),
            u: uv.x,
            color: color.into(),
            v: uv.y,
        };
        let vertices: Vec<_> = shape.variants.iter().flat_map(|lods| &lods[lod].vertices).map(pack).collect();
        Self {
            shape: Arc::clone(shape),
            batch: DebrisBatch {
                kind: kind as u32,
                lod: lod as u32,
                vertices: count as u32,
                pieces: pieces as u32,
                indices: indices.len() as u32,
            },
            indices: Buffer::array(gpu, "debris_indices", &indices),
            vertices: Buffer::structs(gpu, "debris_vertices", &vertices),
            atlas: atlas.clone(),
        }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        (bindings.constants("batch", &self.batch).buffer("debris_vertices", &self.vertices))
            .texture("debris_atlas", &self.atlas)
            .flag("IS_TEXTURED", self.shape.variants[0][0].textures != [MeshTexture::white()])
            .flag("IS_STONE", self.shape.is_stone())
            .flag("IS_BEDROCK", self.shape.is_bedrock())
            .flag("IS_WORN", self.shape.is_worn())
    }
}
