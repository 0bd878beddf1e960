//! Cascaded shadow maps for plants and debris. The first covers the nearest ground in view, and each of the rest is
//! `WIDTH_RATIO` times as wide as the one before.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::error::Result;
use crate::gpu::{Bindings, Gpu, Texture, shader_struct};
use crate::render::ViewCamera;
use crate::render::view::View;
use crate::terrain::Terrain;

const MAX_CASCADES: usize = 3;
const WIDTH_RATIO: f32 = 4.0;
/// The smallest half width of the first cascade, in metres.
const MIN_HALF_WIDTH: f32 = 28.0;

shader_struct!("render/shadow_cascades", CascadeBoxes);

/// The box that one shadow map covers, aligned with the light.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    axes: Mat3,
    /// The box's centre in light space, in metres.
    centre: Vec3,
    half_width: f32,
}

/// The shadow maps, each cached under a key `T` of everything else that its content depends on.
pub(super) struct Cascades<T> {
    depths: Texture,
    layers: Vec<Texture>,
    /// The cascade and the key that each layer was last rendered with.
    cast: Vec<(Cascade, T)>,
}

impl<T: PartialEq> Cascades<T> {
    pub fn new(gpu: &Gpu, side: u32, count: usize) -> Self {
        let depths = Texture::depth_array(gpu, "cascades", side, count as u32);
        Self { layers: (0..count as u32).map(|layer| depths.part(layer, 0)).collect(), depths, cast: Vec::new() }
    }

    pub fn side(&self) -> u32 {
        self.depths.size()[0]
    }

    /// Fits the cascades to a view. Each moves in steps of a sixteenth of its width. That is a whole number of texels,
    /// so shadows do not shimmer, and large enough for them to be cached.
    pub fn fit(&self, terrain: &Terrain, camera: &ViewCamera, light: Vec3) -> Vec<Cascade> {
        let right = Vec3::Y.cross(light).normalize_or(Vec3::X);
        let axes = Mat3::from_cols(right, light.cross(right), light);
        let nearest = nearest_ground(terrain, camera);
        let visible_radius = nearest.distance(camera.eye()) * camera.half_view().length();
        // With fewer cascades, the first must cover more.
        let narrowest = MIN_HALF_WIDTH * 2f32.powi((MAX_CASCADES - self.layers.len()) as i32);
        // The first half width is rounded up to a power of √2 times the narrowest, so that it seldom changes.
        let first = narrowest * ((visible_radius / narrowest).max(1.0).log2() * 2.0).ceil().exp2().sqrt();
        let widths = std::iter::successors(Some(first), |last| (*last < terrain.width()).then_some(WIDTH_RATIO * last));
        let cascade_of = |half_width: f32| {
            // Most of the box lies ahead of the nearest visible ground.
            let ahead = nearest.xz() + 0.55 * half_width * vec2(camera.heading.sin(), -camera.heading.cos());
            let height = terrain.height_near(ahead.x, ahead.y).midpoint(nearest.y) + 0.25 * narrowest;
            let step = half_width / 8.0;
            let centre = (axes.transpose() * Vec3::new(ahead.x, height, ahead.y) / step).round() * step;
            Cascade { axes, centre, half_width }
        };
        widths.take(self.layers.len()).map(cascade_of).collect()
    }

    /// Calls `cast` to render each of the `wanted` cascades whose box or key differs from what its layer holds.
    pub fn refresh(
        &mut self,
        wanted: Vec<(Cascade, T)>,
        mut cast: impl FnMut(&Cascade, &Texture) -> Result<()>,
    ) -> Result<()> {
        let held = std::mem::take(&mut self.cast);
        for (index, (cascade, layer)) in wanted.iter().zip(&self.layers).enumerate() {
            if held.get(index) != Some(cascade) {
                cast(&cascade.0, layer)?;
            }
        }
        self.cast = wanted;
        Ok(())
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        // An unused cascade keeps almost no width, so that no point falls in it.
        let mut layout =
            CascadeBoxes { axes: [[0.0; 4]; 3], centres: [[1.0, 1.0, 1.0, 1e-6]; MAX_CASCADES], depths: [1.0; 4] };
        for (index, (cascade, _)) in self.cast.iter().enumerate() {
            layout.axes = [0, 1, 2].map(|axis| cascade.axes.col(axis).extend(0.0).into());
            layout.centres[index] = cascade.centre.extend(cascade.half_width).into();
            layout.depths[index] = cascade.half_depth();
        }
        bindings.constants("cascades", &layout).texture("cascade_depths", &self.depths)
    }
}

impl Cascade {
    /// Whether the cascade is fine enough for the sway of plants to show in it.
    pub fn is_near(&self) -> bool {
        self.half_width <= WIDTH_RATIO * MIN_HALF_WIDTH
    }

    /// Half the box's length along the light, in metres. It reaches well beyond the width, to include distant
    /// occluders.
    fn half_depth(&self) -> f32 {
        2.0 * self.half_width + 150.0
    }

    /// Returns the light's view of this cascade, for a map of `side` texels. The eye stays the camera's, because the
    /// ground's level of detail depends on it.
    pub fn view(&self, camera_view: &View, side: u32) -> View {
        let scale = Vec2::splat(self.half_width).extend(2.0 * self.half_depth()).recip();
        let offset = (self.axes.transpose() * Vec3::from(camera_view.eye) - self.centre) * scale + 0.5 * Vec3::Z;
        View {
            to_clip: (Mat4::from_translation(offset)
                * Mat4::from_scale(scale)
                * Mat4::from_mat3(self.axes.transpose()))
            .to_cols_array_2d(),
            forward: (-self.axes.z_axis).into(),
            up: self.axes.y_axis.into(),
            output_pixel_angle: 2.0 * self.half_width / side as f32,
            ..*camera_view
        }
    }
}

/// Returns where the bottom of the picture meets the ground, or the ground under the eye if the view is too level for
/// that.
fn nearest_ground(terrain: &Terrain, camera: &ViewCamera) -> Vec3 {
    let [start, direction] = camera.ray(Vec2::NEG_Y);
    let grounded = |point: Vec3| point.with_y(terrain.height_near(point.x, point.z));
    let mut point = start;
    // Each step covers part of the height that remains, so the point converges on the ground.
    for _ in 0..64 {
        point += 0.6 * (point.y - grounded(point).y).max(0.0) * direction;
    }
    grounded(if direction.y < -0.1 && point.is_finite() { point } else { start })
}
