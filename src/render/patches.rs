//! The ground's mesh: square patches that double in size with distance, and morph into their
//! parents before they meet them, so there are no cracks (Strugar's CDLOD).

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::view::View;
use crate::fields::Grid;
use crate::gpu::mirror;
use crate::raster::cells;
use crate::terrain::Terrain;

/// Quads along a patch's side, as in `shaders/render/patch.wgsl`.
pub(super) const QUADS: u32 = 16;
/// Any less, and a patch could start to morph while a finer one still touches it.
const LEAST_REACH: f32 = 6.0;
const MOST_REACH: f32 = 28.0;
/// In cells. Near the eye, the ground curves between them.
const FINEST_STRIDE: f32 = 0.125;
/// How far land goes on beyond the map, in widths of it, as in `shaders/render/beyond.wgsl`.
pub(super) const HORIZON: f32 = 2.5;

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
    grid: &'a Grid,
    eye: Vec3,
    lift: f32,
    /// The sides of the picture, for positions measured from the eye. What is in view is on the positive side of all four.
    planes: [Vec4; 4],
    /// All that can be drawn lies between these heights.
    heights: [f32; 2],
    /// How many of its own sides away a patch has become its parent.
    reach: f32,
    /// The first and last cell of the mesh.
    bounds: [Vec2; 2],
}

impl<'a> Selection<'a> {
    /// `quad_angle` is the least angle that a quad should fill.
    pub fn new(terrain: &'a Terrain, view: &View, quad_angle: f32, has_horizon: bool) -> Self {
        let grid = &terrain.grid;
        let rows = Mat4::from_cols_array(&view.to_clip).transpose();
        let margin = Vec2::from(grid.cell.map(|side| f32::from(has_horizon) * HORIZON * terrain.width() / side as f32));
        Self {
            grid,
            eye: view.eye.into(),
            lift: view.lift,
            planes: [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| rows.w_axis + row),
            // Brushes and floods can move the surface by any amount, so culling allows for a lot.
            heights: [
                view.heights[0] - 0.1 * terrain.width(),
                view.heights[1].max(view.eye[1]) + 0.1 * terrain.width(),
            ],
            reach: (1.0 / (QUADS as f32 * quad_angle)).clamp(LEAST_REACH, MOST_REACH),
            bounds: [-margin, Vec2::from(grid.size.map(|side| (side - 1) as f32)) + margin],
        }
    }

    /// Nearest first, so that hidden ground fails the depth test early.
    pub fn patches(&self) -> Vec<Patch> {
        let mut found = Vec::new();
        let side = (self.bounds[1].max_element() as u32).next_power_of_two().max(QUADS) as f32;
        for [x, y] in cells([2, 2]) {
            self.visit(-side * Vec2::new(x as f32, y as f32), side / QUADS as f32, &mut found);
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, patch)| patch).collect()
    }

    fn visit(&self, corner: Vec2, stride: f32, found: &mut Vec<(f32, Patch)>) {
        let cell = Vec2::from(self.grid.cell.map(|side| side as f32));
        let side = stride * QUADS as f32;
        let [low, high] =
            [corner.max(self.bounds[0]), (corner + side).min(self.bounds[1])].map(|place| (place + 0.5) * cell);
        if low.cmpge(high).any()
            || !self.sees(Vec3::new(low.x, self.heights[0], low.y), Vec3::new(high.x, self.heights[1], high.y))
        {
            return;
        }
        let distance = self.eye.xz().distance(self.eye.xz().clamp(low, high)).hypot(self.lift);
        let range = side * cell.max_element() * self.reach;
        if stride == FINEST_STRIDE || distance > range / 2.0 {
            return found.push((distance, Patch { corner: corner.into(), stride, range }));
        }
        for [x, y] in cells([2, 2]) {
            self.visit(corner + Vec2::new(x as f32, y as f32) * side / 2.0, stride / 2.0, found);
        }
    }

    /// Whether any of a box can be in the picture.
    fn sees(&self, low: Vec3, high: Vec3) -> bool {
        let farthest_in = |plane: &Vec4| Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low) - self.eye;
        self.planes.iter().all(|plane| plane.dot(farthest_in(plane).extend(1.0)) >= 0.0)
    }
}

impl Patch {
    pub fn touches_border(&self, grid: &Grid) -> bool {
        (0..2).any(|axis| {
            self.corner[axis] == 0.0 || self.corner[axis] + self.stride * QUADS as f32 >= (grid.size[axis] - 1) as f32
        })
    }
}
