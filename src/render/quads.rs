//! An index buffer of separate quads, which vertex shaders place by their indices. `shaders/render/quads.wgsl` gives
//! their corners.

use crate::gpu::{Buffer, Geometry, Gpu};

/// The number of quads in one instance, since GPUs draw tiny instances inefficiently.
pub(super) const CHUNK: u16 = 64;

pub(super) struct Quads {
    /// The indices of one chunk of quads.
    pub indices: Buffer,
}

impl Quads {
    pub fn new(gpu: &Gpu) -> Self {
        let indices: Vec<_> = (0..CHUNK).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
        Self { indices: Buffer::array(gpu, "quads", &indices) }
    }

    /// Returns a draw of `count` quads, rounded up to whole chunks.
    pub fn at_least(&self, count: u32) -> Geometry {
        Geometry::Indexed(self.indices.clone(), count.div_ceil(CHUNK.into()))
    }
}
