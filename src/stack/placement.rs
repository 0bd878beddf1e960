//! What the shapes share: their place on the map, and how they meet the ground.

use glam::{UVec2, Vec2};

use super::Bounds;
use super::kinds::Suggestion;
use super::step::Step;
use crate::error::Result;
use crate::fields::{Grid, Overview};
use crate::gpu::{Bindings, shader_struct};
use crate::raster::Raster;
use crate::settings::{choice, settings};

/// No shape reaches further from its centre than this many radii.
const REACH: f32 = 1.8;

/// The cells of a picture around a place that its interpolation reads.
const PICTURE_MARGIN: f32 = 4.0;

shader_struct!("stack/shape", ShapeParams);
shader_struct!("stack/stamp", PictureParams);

choice! {
    enum Blend { Add = "add", Replace = "replace", Max = "max", Min = "min" }
}

settings! {
    struct Placement {
        /// The centre, in map coordinates. By default the map's.
        at: Option<[f64; 2]> = None => point();
        /// Half its width. By default a quarter of the map's shorter side, or all the map for `stamp` and `noise`.
        radius: Option<f64> = None => unit("m").limits(1e-3, 1e7).log_slider(20.0, 10_000.0).suggest(&[500.0]);
        /// Its height, or the depth of a `basin` or a `crater`. By default in proportion to the radius, or a stamp's
        /// own.
        height: Option<f64> = None => unit("m").limits(-1e5, 1e5).slider(0.0, 2000.0).suggest(&[300.0]);
        /// Its length from north to south over its width, before it is turned.
        stretch: f64 = 1.0 => limits(0.01, 100.0).log_slider(0.25, 4.0);
        /// Turns it clockwise.
        rotation: f64 = 0.0 => unit("°").limits(-360.0, 360.0).slider(-180.0, 180.0);
        /// `add` lays it on the ground. `replace` stands it on a level `base`, and `max` and `min` do so only where
        /// that is higher or lower. By default `replace` for `plateau` and `basin`, and otherwise `add`.
        blend: Option<Blend> = None;
        /// The height that it stands on, unless it is added. By default the ground's at its centre.
        base: Option<f64> = None => unit("m").limits(-1e5, 1e5).slider(-100.0, 2000.0);
    }
}

/// A kind's defaults for its placement.
#[derive(Clone, Copy)]
pub(super) struct Usual {
    pub height_per_radius: f64,
    pub blend: Blend,
}

impl Placement {
    pub fn suggest(&mut self, new: &Suggestion, usual: Usual) {
        self.at = Some(new.point([0.0; 2]));
        self.radius = Some(new.length(0.2));
        self.height = Some(new.length(0.2 * usual.height_per_radius));
    }

    /// Half its width and half its length, in metres.
    pub fn half_size(&self, step: &Step) -> Vec2 {
        let radius = self.radius.unwrap_or(step.grid().extent()[0].min(step.grid().extent()[1]) / 4.0);
        Vec2::new(radius as f32, (radius * self.stretch) as f32)
    }

    /// Runs a kernel that imports `stack/shape`.
    pub fn draw(&self, step: &Step, kernel: &'static str, usual: Usual, cost: usize, bindings: Bindings) -> Result<()> {
        self.draw_sized(step, kernel, self.half_size(step), usual, cost, bindings)
    }

    fn draw_sized(
        &self,
        step: &Step,
        kernel: &'static str,
        half_size: Vec2,
        usual: Usual,
        cost: usize,
        bindings: Bindings,
    ) -> Result<()> {
        let centre = step.place(self.at);
        let blend = self.blend.unwrap_or(usual.blend);
        let base = match (self.base, &step.inputs.overview) {
            // The kernel reads the ground at the centre itself, which a tile may not hold.
            (None, Overview::Recording(_) | Overview::Reading(_)) if blend != Blend::Add => {
                Some(step.overview("base", || Ok(step.ground()?.height_near(centre)))?)
            }
            (base, _) => base.map(|base| base as f32),
        };
        let shape = ShapeParams {
            centre: centre.into(),
            half_size: half_size.into(),
            east: Vec2::from_angle(self.rotation.to_radians() as f32).into(),
            height: self.height.unwrap_or(usual.height_per_radius * f64::from(half_size.x)) as f32,
            blend: blend as u32,
            base: base.unwrap_or_default(),
            has_base: base.is_some().into(),
        };
        let reach = REACH * half_size.max_element();
        step.run(
            kernel,
            Bounds { min: centre - reach, max: centre + reach },
            cost,
            &bindings.constants("shape", &shape),
        )
    }

    /// The half size of a picture whose rows are `aspect` times as many as its columns. With no radius it covers the
    /// map.
    pub fn picture_half_size(&self, step: &Step, aspect: f32) -> Vec2 {
        match self.radius {
            Some(_) => self.half_size(step) * Vec2::new(1.0, aspect),
            None => step.place(None) * Vec2::new(1.0, self.stretch as f32),
        }
    }

    /// The window of a picture's grid that a tile of a build needs. A whole map needs all of it.
    pub fn needed_part(&self, step: &Step, picture: Grid, half_size: Vec2) -> Grid {
        if !step.window().is_window() {
            return picture;
        }
        let Bounds { min, max } = step.needed();
        let size = UVec2::from(picture.size);
        let unturn = Vec2::from_angle(-self.rotation.to_radians() as f32);
        let in_cells =
            |place: Vec2| (0.5 + 0.5 * unturn.rotate(place - step.place(self.at)) / half_size) * size.as_vec2();
        let covered =
            Bounds::around([min, max, min.with_x(max.x), min.with_y(max.y)].map(in_cells)).grown(PICTURE_MARGIN);
        let corner = covered.min.as_uvec2().min(size - 1);
        picture.window(corner.into(), (covered.max.as_uvec2().clamp(corner + 1, size) - corner).into())
    }

    /// Draws a raster of heights in units of the shape's, which fades out over a fraction `edge` of its radius.
    /// `grid` is its `needed_part`, and `relief` is the shape's default height in metres.
    pub fn draw_picture(
        &self,
        step: &Step,
        picture: &Raster,
        grid: &Grid,
        half_size: Vec2,
        relief: f64,
        edge: f64,
    ) -> Result<()> {
        let texture = crate::gpu::Texture::new(step.gpu(), "picture", picture.size, wgpu::TextureFormat::R32Float);
        texture.write(step.gpu(), &picture.values)?;
        let edge = if self.radius.is_some() { edge as f32 } else { 0.0 };
        let [corner, whole_size] = [grid.origin(), grid.part().whole].map(|cells| cells.map(|count| count as f32));
        let parameters = PictureParams { corner, whole_size, edge, ..Default::default() };
        let bindings = Bindings::new().texture("picture", &texture).constants("part", &parameters);
        let usual = Usual { height_per_radius: relief / f64::from(half_size.x), blend: Blend::Add };
        self.draw_sized(step, "stack/stamp", half_size, usual, 4, bindings)
    }
}

/// The columns and rows that a picture of this half size needs, to be as fine as the map.
pub(super) fn picture_cells(step: &Step, half_size: Vec2) -> [u32; 2] {
    let most = step.grid().size[0].max(step.grid().size[1]);
    [0, 1].map(|axis| ((2.0 * half_size[axis] / step.grid().cell[axis] as f32).round() as u32).clamp(2, most))
}
