//! Finding what a mesh shows at each pixel, with no perspective.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::{Mesh, Quad};
use crate::raster::cell_count;

/// A rectangle to look through.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub centre: Vec3,
    /// Right, up, and toward the viewer.
    pub axes: [Vec3; 3],
    /// Half its width and height.
    pub half: Vec2,
    pub size: [u32; 2],
}

impl Frame {
    /// The axes for a viewer who stands `turn` radians around from +z toward +x, and `rise` over the horizon.
    pub fn axes(turn: f32, rise: f32) -> [Vec3; 3] {
        let toward = Vec3::new(turn.sin() * rise.cos(), rise.sin(), turn.cos() * rise.cos());
        let right = Vec3::new(turn.cos(), 0.0, -turn.sin());
        [right, toward.cross(right), toward]
    }

    /// In pixels from the top left, with the distance toward the viewer.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let [x, y, z] = self.axes.map(|axis| axis.dot(point - self.centre));
        ((vec2(x, -y) / self.half + 1.0) * vec2(self.size[0] as f32, self.size[1] as f32) / 2.0).extend(z)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    quad: u32,
    /// Which triangle of the quad, and the weights of its last two corners.
    triangle: u8,
    weights: Vec2,
    /// Toward the viewer.
    pub nearness: f32,
}

/// What a mesh is like at a point.
pub(crate) struct Sample<'a> {
    pub quad: &'a Quad,
    pub position: Vec3,
    pub normal: Vec3,
    pub albedo: Vec3,
    pub open: f32,
}

impl Hit {
    pub fn sample(self, mesh: &Mesh) -> Sample<'_> {
        let quad = &mesh.quads[self.quad as usize];
        let texel = quad.sheet.picture().at(self.blend(quad, |corner| corner.uv.extend(0.0)).xy());
        let root = texel.truncate() / texel.w.max(0.5);
        Sample {
            quad,
            position: self.blend(quad, |corner| corner.position),
            normal: self.blend(quad, |corner| corner.normal).normalize_or(Vec3::Y),
            albedo: quad.color * root * root,
            open: self.blend(quad, |corner| Vec3::splat(corner.open)).x,
        }
    }

    fn blend(self, quad: &Quad, value: impl Fn(&super::Vertex) -> Vec3) -> Vec3 {
        let [a, b, c] = Quad::TRIANGLES[usize::from(self.triangle)].map(|corner| value(&quad.corners[corner]));
        a + (b - a) * self.weights.x + (c - a) * self.weights.y
    }
}

/// The nearest point at each pixel, row by row from the top.
pub(crate) fn trace(mesh: &Mesh, frame: &Frame) -> Vec<Option<Hit>> {
    let mut hits: Vec<Option<Hit>> = vec![None; cell_count(frame.size)];
    let limit = vec2(frame.size[0] as f32, frame.size[1] as f32);
    for (quad, index) in mesh.quads.iter().zip(0..) {
        let (corners, sheet) = (quad.corners.map(|corner| frame.project(corner.position)), quad.sheet.picture());
        for (order, triangle) in Quad::TRIANGLES.into_iter().zip(0..) {
            let ([a, b, c], [first_uv, second_uv, third_uv]) =
                (order.map(|corner| corners[corner]), order.map(|corner| quad.corners[corner].uv));
            let (first, second) = ((b - a).xy(), (c - a).xy());
            let area = first.perp_dot(second);
            if area.abs() < 1e-9 {
                continue;
            }
            let [low, high] =
                [a.min(b).min(c), a.max(b).max(c)].map(|end| end.xy().round().clamp(Vec2::ZERO, limit).as_uvec2());
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let offset = vec2(x as f32, y as f32) + 0.5 - a.xy();
                let weights = vec2(offset.perp_dot(second), first.perp_dot(offset)) / area;
                if weights.min_element() < 0.0 || weights.x + weights.y > 1.0 {
                    continue;
                }
                let nearness = a.z + weights.dot(vec2(b.z - a.z, c.z - a.z));
                let nearest = &mut hits[(y * frame.size[0] + x) as usize];
                let uv = first_uv + (second_uv - first_uv) * weights.x + (third_uv - first_uv) * weights.y;
                if nearest.is_none_or(|hit| hit.nearness < nearness) && sheet.at(uv).w > 0.5 {
                    *nearest = Some(Hit { quad: index, triangle, weights, nearness });
                }
            }
        }
    }
    hits
}
