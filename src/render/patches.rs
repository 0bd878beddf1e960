//! The ground's mesh: square patches that double in size with distance, and morph into their
//! parents before they meet them, so there are no cracks (Strugar's CDLOD).

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Camera;
use crate::fields::Grid;
use crate::gpu::mirror;
use crate::raster::cells;

/// Quads along a patch's side, as in `shaders/render/patch.wgsl`.
pub(super) const QUADS: u32 = 16;
/// Any less, and a patch could start to morph while a finer one still touches it.
const LEAST_REACH: f32 = 6.0;

mirror! {
    pub(super) struct Patch {
        /// In cells.
        corner: [f32; 2],
        /// Cells in a quad's side.
        stride: f32,
        /// The distance in metres at which it has become its parent.
        range: f32,
    }
}

pub(super) fn indices() -> Vec<u16> {
    let vertex = |column: u32, row: u32| (row * (QUADS + 1) + column) as u16;
    let quad = |[x, y]: [u32; 2]| {
        [vertex(x, y), vertex(x, y + 1), vertex(x + 1, y + 1), vertex(x, y), vertex(x + 1, y + 1), vertex(x + 1, y)]
    };
    cells([QUADS; 2]).flat_map(quad).collect()
}

pub(super) struct Selection<'a> {
    pub grid: &'a Grid,
    pub camera: &'a Camera,
    /// All that can be drawn lies between these heights.
    pub heights: [f32; 2],
    /// The eye's height over the highest ground, which stands for the vertical part of every distance.
    pub lift: f32,
    /// The least angle that a quad should fill.
    pub quad_angle: f32,
}

impl Selection<'_> {
    /// Nearest first, so that hidden ground fails the depth test early.
    pub fn patches(&self) -> Vec<Patch> {
        let mut found = Vec::new();
        let root_stride = (self.grid.size[0].max(self.grid.size[1]) - 1).div_ceil(QUADS).next_power_of_two();
        self.visit(Vec2::ZERO, root_stride as f32, &mut found);
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, patch)| patch).collect()
    }

    fn visit(&self, corner: Vec2, stride: f32, found: &mut Vec<(f32, Patch)>) {
        let cell = Vec2::from(self.grid.cell.map(|side| side as f32));
        let last = Vec2::from(self.grid.size.map(|side| (side - 1) as f32));
        let side = stride * QUADS as f32;
        let (low, high) = ((corner + 0.5) * cell, ((corner + side).min(last) + 0.5) * cell);
        let (bottom, top) = (Vec3::new(low.x, self.heights[0], low.y), Vec3::new(high.x, self.heights[1], high.y));
        if corner.cmpge(last).any() || !self.camera.sees(bottom.midpoint(top), bottom.distance(top) / 2.0) {
            return;
        }
        let eye = self.camera.eye().xz();
        let distance = eye.distance(eye.clamp(low, high)).hypot(self.lift);
        let range = side * cell.max_element() * (1.0 / (QUADS as f32 * self.quad_angle)).clamp(LEAST_REACH, 32.0);
        if stride == 1.0 || distance > range / 2.0 {
            return found.push((distance, Patch { corner: corner.into(), stride, range }));
        }
        for [x, y] in cells([2, 2]) {
            self.visit(corner + Vec2::new(x as f32, y as f32) * side / 2.0, stride / 2.0, found);
        }
    }
}

impl Patch {
    pub fn touches_border(&self, grid: &Grid) -> bool {
        (0..2).any(|axis| {
            self.corner[axis] == 0.0 || self.corner[axis] + self.stride * QUADS as f32 >= (grid.size[axis] - 1) as f32
        })
    }
}
