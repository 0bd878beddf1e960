//! The request for one picture, and the shader constants of its view.

use glam::{Mat4, Vec2, Vec3};

use super::ViewCamera;
use super::antialiasing::Sample;
use super::appearance::Appearance;
use crate::gpu::shader_struct;
use crate::world::World;

/// A wider map, or one seen from afar, is seen through only this many metres of air, or it would vanish in haze.
const MAX_AIR_PATH: f32 = 12_000.0;
/// The extinction of the densest fog, per metre, which is a visibility of 200 m.
const MAX_FOG_EXTINCTION: f64 = 0.02;
/// Shifting interleaved gradient noise by this many pixels gives each pixel a well spread series (Jimenez 2014).
const DITHER_SHIFT: f32 = 5.588238;

shader_struct!("render/view", View);

/// A request to draw one picture, or one tile of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shot {
    /// The size of the whole picture, in drawn pixels.
    pub size: [u32; 2],
    /// The corner of the tile to draw, in drawn pixels. A tile's margin may lie outside the picture.
    pub tile_corner: [i32; 2],
    pub tile_size: [u32; 2],
    pub camera: ViewCamera,
    /// The number of drawn pixels on a side of each output pixel.
    pub supersampling: u32,
    pub sample: Sample,
    /// The fraction of a drawn pixel that the ground's textures are filtered over.
    pub footprint_scale: f32,
    /// The width of contour lines, in drawn pixels.
    pub line_width: f32,
    /// The animation time in seconds, which moves ripples, plants and particles.
    pub time: f32,
    /// A brush's centre and radius in metres, drawn on the ground as a circle.
    pub brush: Option<(Vec2, f32)>,
    /// Whether more pictures will follow at once, so that slow maps may trail the simulation.
    pub is_moving: bool,
    /// The fraction of the diffusion-limited aggregation cluster's growth to show.
    pub growth: f32,
    /// Whether to compile, too, the shaders that only some later pictures will need.
    pub is_warm_up: bool,
}

impl Shot {
    /// Returns a request for a whole picture in one tile, without supersampling.
    pub fn whole(size: [u32; 2], camera: ViewCamera, time: f32) -> Self {
        Self {
            size,
            tile_corner: [0; 2],
            tile_size: size,
            camera,
            supersampling: 1,
            sample: Sample::default(),
            footprint_scale: 1.0,
            line_width: 1.0,
            time,
            brush: None,
            is_moving: false,
            growth: 1.0,
            is_warm_up: false,
        }
    }
}

impl View {
    /// Returns a view with only the members that follow from the camera and the tile. The rest are zero.
    pub fn camera_only(shot: &Shot) -> Self {
        let camera = &shot.camera;
        let half_view = shot.camera.half_view();
        let corner = Vec2::from(shot.tile_corner.map(|side| side as f32));
        let [part, size] = [shot.tile_size, shot.size].map(|pair| Vec2::from(pair.map(|side| side as f32)));
        // The tile's centre and half size are in a picture that runs from -1 to 1, with y up.
        let centre = ((2.0 * (corner + shot.sample.jitter) + part) / size - 1.0) * Vec2::new(1.0, -1.0);
        let half = part / size;
        Self {
            tile_centre: centre.into(),
            tile_half_size: half.into(),
            eye: camera.eye().into(),
            pixel_angle: 2.0 * half_view.y / size.y,
            output_pixel_angle: 2.0 * half_view.y / size.y * shot.supersampling as f32,
            forward: camera.forward().into(),
            right: (half_view.x * camera.right()).into(),
            up: (half_view.y * camera.up()).into(),
            time: shot.time,
            line_width: shot.line_width,
            tile_first_pixel: corner.into(),
            dither_offset: (corner + DITHER_SHIFT * shot.sample.number as f32).into(),
            sample_phase: (std::f32::consts::GOLDEN_RATIO * shot.sample.number as f32).fract(),
            footprint_scale: shot.footprint_scale,
            map_distance: camera.map_zoom() * camera.distance,
            ..Default::default()
        }
    }

    pub fn new(world: &World, appearance: &Appearance, shot: &Shot) -> Self {
        let camera = &shot.camera;
        let terrain = world.terrain();
        let settings = world.settings();
        let sky = &appearance.sky;
        let camera_only = Self::camera_only(shot);
        let [x, y] = camera_only.tile_centre;
        let [half_width, half_height] = camera_only.tile_half_size;
        let to_tile = Mat4::from_scale(Vec3::new(half_width, half_height, 1.0).recip())
            * Mat4::from_translation(-Vec3::new(x, y, 0.0));

        // A map view has no haze and no fog.
        let has_air = f32::from(!camera.is_map);
        let air_fraction = (MAX_AIR_PATH / terrain.width().max(2.2 * camera.distance)).min(1.0) * has_air;
        let erosion = settings.erosion.clone().unwrap_or_default();
        let [low, high] = terrain.height_range;
        let lowest_air = low.max(settings.sea_level().map_or(low, |level| level as f32)).min(high);
        let (brush_centre, brush_radius) = shot.brush.unwrap_or_default();
        let [overlay_min, overlay_max] = appearance.legend.as_ref().map_or([0.0; 2], |legend| legend.range);
        let season = appearance.season.unwrap_or_default();
        Self {
            days_from_warmest: season.days_from_warmest,
            mean_temperature: season.mean_at_sea_level,
            yearly_amplitude: season.amplitude,
            lapse_rate: season.lapse_rate,
            to_clip: (to_tile * camera.to_clip(terrain)).to_cols_array_2d(),
            lod_height: camera.lod_height(terrain),
            floor_height: appearance.floor_height,
            brush_centre: brush_centre.into(),
            brush_radius,
            strata_thickness: erosion.strata_thickness as f32,
            bed_dip: settings.picture.dip.to_radians().tan() as f32,
            max_concentration: (erosion.capacity * erosion.time_lapse).max(1e-6) as f32,
            sea_level: settings.sea_level().unwrap_or(0.0) as f32,
            horizon_sea_level: settings.sea_level().map_or(low - terrain.width(), |level| level as f32),
            water_clarity: settings.picture.water_clarity as f32,
            wind_direction: (-sky.upwind()).into(),
            sand_drift: settings.sand_drift().unwrap_or(-sky.upwind()).into(),
            wind_speed: sky.wind_speed as f32,
            air_km_per_metre: 1e-3 * air_fraction * (sky.haze as f32 / 0.2).min(1.0),
            min_height: low,
            max_height: high,
            fog_extinction: (MAX_FOG_EXTINCTION * sky.fog * sky.fog) as f32 * has_air,
            fog_scale_height: sky.fog_depth.map_or(0.04 * (high - lowest_air), |depth| depth as f32).max(1e-3),
            overlay_min,
            overlay_max,
            overlay_is_logarithmic: appearance.legend.as_ref().is_some_and(|legend| legend.is_logarithmic).into(),
            contour_interval: appearance.contour_interval,
            overlay_ramp: (appearance.legend.as_ref().map_or_else(Default::default, |legend| legend.ramp))
                .map(|color| Vec3::from(color.0.map(|code| f32::from(code) / 255.0)).extend(1.0).into()),
            ..camera_only
        }
    }
}
