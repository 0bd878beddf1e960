//! One picture to draw, and its constants.

use glam::{Mat4, Vec2, Vec3};

use super::Camera;
use super::look::Look;
use crate::gpu::mirror;
use crate::world::World;

/// A wider map, or one seen from afar, is seen through only this many metres of air, or it would vanish in haze.
const WIDEST_AIR: f32 = 12_000.0;
/// Fog's extinction for each metre at its thickest, which is a visibility of 200 m.
const THICKEST_FOG: f64 = 0.02;

mirror! {
    /// `shaders/render/view.wgsl` explains these.
    pub(super) struct View {
        to_clip: [f32; 16],
        tile: [f32; 4],
        eye: [f32; 3],
        pixel_angle: f32,
        forward: [f32; 3],
        lift: f32,
        /// To the picture's right and top edges, one metre from the eye.
        right: [f32; 3],
        floor: f32,
        up: [f32; 3],
        time: f32,
        ring: [f32; 3],
        strata_thickness: f32,
        wind: [f32; 3],
        air_scale: f32,
        heights: [f32; 2],
        fog: [f32; 2],
        overlay_range: [f32; 2],
        contour_interval: f32,
        fine_angle: f32,
        ramp: [[f32; 4]; 5],
        full_load: f32,
        line_width: f32,
        corner: [f32; 2],
        sea: f32,
        clarity: f32,
        _padding: [f32; 2],
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shot {
    /// The whole picture, in pixels.
    pub size: [u32; 2],
    /// The corner and the size of the part to draw.
    pub tile: [[u32; 2]; 2],
    pub camera: Camera,
    /// The drawn pixels on a side of each finished one.
    pub supersampling: u32,
    /// Of contours, in pixels.
    pub line_width: f32,
    /// Seconds, which move the ripples.
    pub time: f32,
    /// A brush's centre and radius, drawn on the ground.
    pub ring: Option<(Vec2, f32)>,
    /// Whether more pictures will follow at once, so that slow maps may trail.
    pub is_moving: bool,
    /// The share of the cluster's growth to show.
    pub growth: f32,
}

impl Shot {
    pub fn whole(size: [u32; 2], camera: Camera, time: f32) -> Self {
        Self {
            size,
            tile: [[0; 2], size],
            camera,
            supersampling: 1,
            line_width: 1.0,
            time,
            ring: None,
            is_moving: false,
            growth: 1.0,
        }
    }
}

impl View {
    /// Only what follows from the camera and the part of the picture.
    pub fn lens(shot: &Shot) -> Self {
        let (camera, half_view) = (&shot.camera, shot.camera.half_view());
        let [corner, part, size] =
            [shot.tile[0], shot.tile[1], shot.size].map(|pair| Vec2::from(pair.map(|side| side as f32)));
        let (centre, half) = (((2.0 * corner + part) / size - 1.0) * Vec2::new(1.0, -1.0), part / size);
        Self {
            tile: [centre.x, centre.y, half.x, half.y],
            eye: camera.eye().into(),
            pixel_angle: 2.0 * half_view.y / size.y,
            fine_angle: 2.0 * half_view.y / size.y * shot.supersampling as f32,
            forward: camera.forward().into(),
            right: (half_view.x * camera.right()).into(),
            up: (half_view.y * camera.up()).into(),
            time: shot.time,
            line_width: shot.line_width,
            corner: corner.into(),
            ..bytemuck::Zeroable::zeroed()
        }
    }

    pub fn new(world: &World, look: &Look, shot: &Shot) -> Self {
        let (camera, terrain, settings, sky) = (&shot.camera, &world.terrain, world.settings(), &look.sky);
        let lens = Self::lens(shot);
        let [x, y, half_width, half_height] = lens.tile;
        let to_tile = Mat4::from_scale(Vec3::new(half_width, half_height, 1.0).recip())
            * Mat4::from_translation(-Vec3::new(x, y, 0.0));

        let has_air = f32::from(!camera.is_map);
        let air_share = (WIDEST_AIR / terrain.width().max(2.2 * camera.distance)).min(1.0) * has_air;
        let erosion = settings.erosion.clone().unwrap_or_default();
        let [low, high] = terrain.height_range;
        let lowest_air = low.max(settings.sea_level().map_or(low, |level| level as f32)).min(high);
        Self {
            to_clip: (to_tile * camera.to_clip(terrain)).to_cols_array(),
            lift: camera.lift(terrain),
            floor: look.floor,
            ring: shot.ring.map_or(Vec3::ZERO, |(centre, radius)| centre.extend(radius)).into(),
            strata_thickness: erosion.strata_thickness as f32,
            full_load: (erosion.capacity * erosion.time_lapse).max(1e-6) as f32,
            sea: settings.sea_level().unwrap_or(0.0) as f32,
            clarity: settings.picture.water_clarity as f32,
            wind: (-sky.upwind()).extend(sky.wind_speed as f32).into(),
            air_scale: 1e-3 * air_share * (sky.haze as f32 / 0.2).min(1.0),
            heights: [low, high],
            fog: [
                (THICKEST_FOG * sky.fog * sky.fog) as f32 * has_air,
                sky.fog_depth.map_or(0.04 * (high - lowest_air), |depth| depth as f32).max(1e-3),
            ],
            overlay_range: look.legend.as_ref().map_or([0.0; 2], |legend| legend.range),
            contour_interval: look.contour_interval,
            ramp: (look.legend.as_ref().map_or_else(Default::default, |legend| legend.ramp))
                .map(|color| Vec3::from(color.0.map(|code| f32::from(code) / 255.0)).extend(1.0).into()),
            ..lens
        }
    }
}
