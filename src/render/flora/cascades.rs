//! Maps of the plants' shadows. The first covers the nearest ground in view, and each of the rest is several times as wide.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::error::Result;
use crate::gpu::{Bindings, Gpu, Texture, mirror};
use crate::render::Camera;
use crate::render::view::View;
use crate::terrain::Terrain;

const MOST: usize = 3;
const WIDENING: f32 = 4.0;
/// Half the width of the first at its narrowest, in metres.
const NARROWEST: f32 = 28.0;

mirror! {
    /// `shaders/render/flora/shade.wgsl` explains these.
    struct Layout {
        axes: [[f32; 4]; 3],
        centres: [[f32; 4]; MOST],
        depths: [f32; 4],
    }
}

/// A box that lies along the light.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    axes: Mat3,
    /// On those axes.
    centre: Vec3,
    half_width: f32,
}

pub(super) struct Cascades<T> {
    depths: Texture,
    layers: Vec<Texture>,
    /// What each layer holds.
    cast: Vec<(Cascade, T)>,
}

impl<T: PartialEq> Cascades<T> {
    pub fn new(gpu: &Gpu, side: u32, count: usize) -> Self {
        let depths = Texture::depths(gpu, "cascades", side, count as u32);
        Self { layers: (0..count as u32).map(|layer| depths.part(layer, 0)).collect(), depths, cast: Vec::new() }
    }

    pub fn side(&self) -> u32 {
        self.depths.size()[0]
    }

    /// Boxes for this view. They move in whole texels, so that shadows do not crawl, and in many at once, so that they can be kept.
    pub fn lay_out(&self, terrain: &Terrain, camera: &Camera, light: Vec3) -> Vec<Cascade> {
        let right = Vec3::Y.cross(light).normalize_or(Vec3::X);
        let axes = Mat3::from_cols(right, light.cross(right), light);
        let nearest = nearest_ground(terrain, camera);
        let seen = nearest.distance(camera.eye()) * camera.half_view().length();
        // With fewer maps, the first must reach further.
        let narrowest = NARROWEST * 2f32.powi((MOST - self.layers.len()) as i32);
        let first = narrowest * ((seen / narrowest).max(1.0).log2() * 2.0).ceil().exp2().sqrt();
        let widths = std::iter::successors(Some(first), |last| (*last < terrain.width()).then_some(WIDENING * last));
        let around = |half_width: f32| {
            let ahead = nearest.xz() + 0.55 * half_width * vec2(camera.heading.sin(), -camera.heading.cos());
            let height = terrain.height_near(ahead.x, ahead.y).midpoint(nearest.y) + 0.25 * narrowest;
            let step = half_width / 8.0;
            let centre = (axes.transpose() * Vec3::new(ahead.x, height, ahead.y) / step).round() * step;
            Cascade { axes, centre, half_width }
        };
        widths.take(self.layers.len()).map(around).collect()
    }

    /// Has `cast` draw each of the `wanted` that its layer does not hold already. Each comes with all else that it depends on.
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
        let mut layout = Layout { axes: [[0.0; 4]; 3], centres: [[1.0, 1.0, 1.0, 1e-6]; MOST], depths: [1.0; 4] };
        for (index, (cascade, _)) in self.cast.iter().enumerate() {
            layout.axes = [0, 1, 2].map(|axis| cascade.axes.col(axis).extend(0.0).into());
            (layout.centres[index], layout.depths[index]) =
                (cascade.centre.extend(cascade.half_width).into(), cascade.half_depth());
        }
        bindings.constants("cascades", &layout).texture("cascade_depths", &self.depths)
    }
}

impl Cascade {
    pub fn is_near(&self) -> bool {
        self.half_width <= WIDENING * NARROWEST
    }

    fn half_depth(&self) -> f32 {
        2.0 * self.half_width + 150.0
    }

    /// The light's view of it, on a map with this many texels a side. The eye stays, for the ground's detail goes by it.
    pub fn view(&self, seen: &View, side: u32) -> View {
        let scale = Vec2::splat(self.half_width).extend(2.0 * self.half_depth()).recip();
        let offset = (self.axes.transpose() * Vec3::from(seen.eye) - self.centre) * scale + 0.5 * Vec3::Z;
        View {
            to_clip: (Mat4::from_translation(offset)
                * Mat4::from_scale(scale)
                * Mat4::from_mat3(self.axes.transpose()))
            .to_cols_array(),
            forward: (-self.axes.z_axis).into(),
            up: self.axes.y_axis.into(),
            fine_angle: 2.0 * self.half_width / side as f32,
            ..*seen
        }
    }
}

/// Where the bottom of the picture meets the ground, or else the ground under the eye.
fn nearest_ground(terrain: &Terrain, camera: &Camera) -> Vec3 {
    let [start, way] = camera.ray(Vec2::NEG_Y);
    let grounded = |point: Vec3| point.with_y(terrain.height_near(point.x, point.z));
    let mut point = start;
    for _ in 0..64 {
        point += 0.6 * (point.y - grounded(point).y).max(0.0) * way;
    }
    grounded(if way.y < -0.1 && point.is_finite() { point } else { start })
}
