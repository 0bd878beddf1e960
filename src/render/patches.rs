//! The ground's mesh, by continuous distance-dependent level of detail (CDLOD; Strugar 2009). Square patches of a
//! quadtree double in size with distance, and morph into their parents before they meet them, so there are no cracks.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::QualitySettings;
use super::appearance::Appearance;
use super::view::{Shot, View};
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, shader_struct};
use crate::raster::cells;
use crate::scene::Surround;
use crate::terrain::Terrain;
use crate::world::World;

/// The number of quads along a patch's side, as in `shaders/render/patch.wgsl`.
pub(super) const QUADS: u32 = 16;
/// The least LOD range, in patch sides. With less, a patch could start to morph while a finer one still touches it.
const MIN_LOD_RANGE: f32 = 6.0;
const MAX_LOD_RANGE: f32 = 28.0;
/// The smallest side of a quad, in cells. Near the eye, the ground is interpolated between cells.
const FINEST_STRIDE: f32 = 0.125;
/// Where rock is displaced, quads may be smaller still, down to about this many metres, or this many cells.
const FINEST_DISPLACED_METRES: f32 = 0.3;
const FINEST_DISPLACED_STRIDE: f32 = 1.0 / 64.0;
/// How far the terrain continues beyond the map, in map widths, as in `shaders/render/surround.wgsl`.
pub(super) const HORIZON: f32 = 2.5;

shader_struct!("render/patch", Patch);

/// Returns the triangle indices of one patch.
pub(super) fn indices() -> Vec<u16> {
    let vertex = |column: u32, row: u32| (row * (QUADS + 1) + column) as u16;
    let quad = |[x, y]: [u32; 2]| {
        [vertex(x, y), vertex(x, y + 1), vertex(x + 1, y + 1), vertex(x, y), vertex(x + 1, y + 1), vertex(x + 1, y)]
    };
    cells([QUADS; 2]).flat_map(quad).collect()
}

/// The patches of one view, each list bound with the view's globals.
pub(super) struct GroundMesh {
    pub patches: Bindings,
    pub patch_count: u32,
    /// Those that have a cut side. There are none under a horizon.
    pub border: Bindings,
    pub border_count: u32,
}

impl GroundMesh {
    pub fn select(
        world: &World,
        appearance: &Appearance,
        view: &View,
        shot: &Shot,
        quality: QualitySettings,
        globals: &Bindings,
    ) -> Self {
        let has_horizon = appearance.surround == Surround::Horizon;
        let quad_angle = quality.quad_pixels * view.pixel_angle * shot.camera.map_zoom();
        let mut selection = PatchSelection::new(world.terrain(), view, quad_angle, has_horizon);
        if quality.is_detailed {
            selection.refine_for_rock();
        }
        let patches = selection.patches();
        let border: Vec<_> =
            patches.iter().copied().filter(|patch| !has_horizon && patch.touches_border(world.grid())).collect();
        let bind = |list: &[Patch]| globals.clone().buffer("patches", &Buffer::structs(world.gpu(), "patches", list));
        Self {
            patches: bind(&patches),
            patch_count: patches.len() as u32,
            border: bind(&border),
            border_count: border.len() as u32,
        }
    }
}

/// Selects the quadtree's patches for one view, with frustum culling.
pub(super) struct PatchSelection<'a> {
    grid: &'a Grid,
    eye: Vec3,
    lod_height: f32,
    /// The frustum's four side planes, for positions relative to the eye. The inside is positive.
    frustum: [Vec4; 4],
    /// The least and greatest height that culling allows for, in metres.
    heights: [f32; 2],
    /// The distance at which a patch has morphed into its parent, in its own sides.
    lod_range: f32,
    /// The side of the smallest quads, in cells. It is a power of two.
    finest_stride: f32,
    /// The first and the last cell of the mesh.
    bounds: [Vec2; 2],
}

impl<'a> PatchSelection<'a> {
    /// Prepares a selection. `quad_angle` is the least angle that a quad should subtend, in radians. With `has_horizon`
    /// the ground continues beyond the map.
    pub fn new(terrain: &'a Terrain, view: &View, quad_angle: f32, has_horizon: bool) -> Self {
        let grid = &terrain.grid;
        let rows = Mat4::from_cols_array_2d(&view.to_clip).transpose();
        let margin = Vec2::from(grid.cell.map(|side| f32::from(has_horizon) * HORIZON * terrain.width() / side as f32));
        Self {
            grid,
            eye: view.eye.into(),
            lod_height: view.lod_height,
            frustum: [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| rows.w_axis + row),
            // Brushes and floods can move the surface by any amount, so the culling bounds are generous.
            heights: [
                view.min_height - 0.1 * terrain.width(),
                view.max_height.max(view.eye[1]) + 0.1 * terrain.width(),
            ],
            lod_range: (1.0 / (QUADS as f32 * quad_angle)).clamp(MIN_LOD_RANGE, MAX_LOD_RANGE),
            finest_stride: FINEST_STRIDE,
            bounds: [-margin, Vec2::from(grid.size.map(|side| (side - 1) as f32)) + margin],
        }
    }

    /// Lets the mesh get fine enough for the ledges of displaced rock.
    fn refine_for_rock(&mut self) {
        let stride = (FINEST_DISPLACED_METRES / self.grid.cell[0] as f32).log2().round().exp2();
        self.finest_stride = stride.clamp(FINEST_DISPLACED_STRIDE, FINEST_STRIDE);
    }

    /// Returns the visible patches, nearest first, so that hidden ground fails the depth test early.
    pub fn patches(&self) -> Vec<Patch> {
        let mut found = Vec::new();
        // Four roots meet at the map's north-west corner, so that they also cover any land to its west and north.
        let side = (self.bounds[1].max_element() as u32).next_power_of_two().max(QUADS) as f32;
        for [x, y] in cells([2, 2]) {
            self.visit(-side * Vec2::new(x as f32, y as f32), side / QUADS as f32, &mut found);
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, patch)| patch).collect()
    }

    /// Culls a quadtree node, adds it to `found` with its distance, or descends into its four children. `corner` is its
    /// north-west corner and `stride` is the side of its quads, both in cells.
    fn visit(&self, corner: Vec2, stride: f32, found: &mut Vec<(f32, Patch)>) {
        let cell = Vec2::from(self.grid.cell.map(|side| side as f32));
        let side = stride * QUADS as f32;
        let [low, high] =
            [corner.max(self.bounds[0]), (corner + side).min(self.bounds[1])].map(|place| (place + 0.5) * cell);
        if low.cmpge(high).any()
            || !self.is_in_frustum(Vec3::new(low.x, self.heights[0], low.y), Vec3::new(high.x, self.heights[1], high.y))
        {
            return;
        }
        let distance = self.eye.xz().distance(self.eye.xz().clamp(low, high)).hypot(self.lod_height);
        let range = side * cell.max_element() * self.lod_range;
        if stride <= self.finest_stride || distance > range / 2.0 {
            return found.push((distance, Patch { corner: corner.into(), stride, range }));
        }
        for [x, y] in cells([2, 2]) {
            self.visit(corner + Vec2::new(x as f32, y as f32) * side / 2.0, stride / 2.0, found);
        }
    }

    /// Whether any part of an axis-aligned box can be inside the frustum.
    fn is_in_frustum(&self, low: Vec3, high: Vec3) -> bool {
        let farthest_in = |plane: &Vec4| Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low) - self.eye;
        self.frustum.iter().all(|plane| plane.dot(farthest_in(plane).extend(1.0)) >= 0.0)
    }
}

impl Patch {
    /// Whether the patch reaches an edge of the map, where the cut side of the block of land is drawn.
    pub fn touches_border(&self, grid: &Grid) -> bool {
        (0..2).any(|axis| {
            self.corner[axis] == 0.0 || self.corner[axis] + self.stride * QUADS as f32 >= (grid.size[axis] - 1) as f32
        })
    }
}
