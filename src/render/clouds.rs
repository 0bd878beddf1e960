//! Draws volumetric clouds of any kind: their optical depths and shadows before the terrain, and their ray-marched
//! volume and light shafts after it. `shaders/render/clouds/radiance.wgsl` gives the equations.

use glam::{DVec2, Vec3};
use wgpu::TextureFormat::Rgba16Float;

use super::QualitySettings;
use super::appearance::Appearance;
use super::daylight::Daylight;
use super::view::View;
use crate::gpu::{Bindings, Commands, Gpu, Texture, shader_struct};
use crate::scene::Surround;
use crate::weather::{CloudField, CloudKind};
use crate::world::World;

/// The texels on a side of the tiling 3D noise that erodes the clouds' edges.
const NOISE_SIDE: u32 = 64;
/// The size of the sky-view table that water reflects, when clouds have one ray for each pixel.
const REFLECTION_SIZE: [u32; 2] = [1024, 192];
/// The extinction of the densest cloud, per metre. A real cumulus has twice as much, which would need shorter steps.
const EXTINCTION: f64 = 0.025;

shader_struct!("render/clouds/volume", CloudLayer);
shader_struct!("render/clouds/rays", CloudRays);

/// Everything that the clouds' optical depths depend on.
#[derive(Clone, Copy, PartialEq)]
struct OpticalDepthKey {
    world_revision: u64,
    cloud_revision: u64,
    light: Vec3,
    extinction: f32,
}
/// Everything that the sky reflected in water depends on.
#[derive(PartialEq)]
struct ReflectionKey {
    optical_depths: OpticalDepthKey,
    layer: CloudLayer,
    daylight: Daylight,
    eye: [f32; 3],
}

/// The GPU resources that draw clouds.
pub(super) struct CloudRenderer {
    quality: QualitySettings,
    /// An empty volume, which is bound in place of the others under a clear sky.
    clear: Texture,
    detail_noise: Option<Texture>,
    /// The optical depth from each cloud cell toward the light.
    optical_depths: Option<(Texture, OpticalDepthKey)>,
    ray_colors: Option<Texture>,
    /// The sky with its clouds, as water reflects it.
    reflected_sky: Option<(Texture, ReflectionKey)>,
}

impl CloudRenderer {
    pub fn new(gpu: &Gpu, quality: QualitySettings) -> Self {
        Self {
            quality,
            clear: Texture::volume(gpu, "clear", [1; 3]),
            detail_noise: None,
            optical_depths: None,
            ray_colors: None,
            reflected_sky: None,
        }
    }

    /// Updates the clouds' optical depths and the reflected sky, and adds them to `globals`.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        globals: Bindings,
        world: &World,
        appearance: &Appearance,
        view: &View,
    ) -> Bindings {
        // A veil alone is not worth its passes at `draft`.
        let is_drawn = |clouds: &&CloudField| self.quality.is_detailed || !clouds.settings.is_veil_only();
        let Some(clouds) = world.clouds().filter(is_drawn).filter(|_| appearance.shows_weather) else {
            self.optical_depths = None;
            self.ray_colors = None;
            self.reflected_sky = None;
            let clear = CloudLayer { width: 1.0, thickness: 1.0, ..Default::default() };
            return globals
                .flag("HAS_CLOUD_VOLUME", false)
                .constants("cloud_layer", &clear)
                .texture("vapour", &self.clear)
                .texture("cloud_optical_depths", &self.clear);
        };
        let layer = CloudLayer::of(clouds, world, appearance, view, self.quality.cloud_step_scale);
        let globals = (globals.constants("cloud_layer", &layer).texture("vapour", &clouds.vapour))
            .flag("HAS_CLOUD_VOLUME", !clouds.settings.is_veil_only());
        let detail_noise = self.detail_noise.get_or_insert_with(|| {
            let detail_noise = Texture::volume(world.gpu(), "detail_noise", [NOISE_SIDE; 3]);
            commands.run(
                "render/clouds/detail_noise",
                [NOISE_SIDE, NOISE_SIDE.pow(2)],
                &Bindings::new().texture("noise_out", &detail_noise),
            );
            detail_noise
        });
        let depth_key = OpticalDepthKey {
            world_revision: world.revision().world,
            cloud_revision: world.revision().clouds,
            light: appearance.daylight.to_light.into(),
            extinction: layer.extinction,
        };
        let (optical_depths, _) = match &mut self.optical_depths {
            Some(cached) if cached.1 == depth_key => cached,
            stale => {
                let optical_depths = Texture::volume(world.gpu(), "cloud_optical_depths", clouds.size());
                commands.run(
                    "render/clouds/optical_depth",
                    clouds.state.cells,
                    &globals.clone().texture("optical_depths_out", &optical_depths),
                );
                stale.insert((optical_depths, depth_key))
            }
        };
        let globals = globals.texture("detail_noise", detail_noise).texture("cloud_optical_depths", optical_depths);
        if world.settings().water().is_none() && appearance.surround != Surround::Sea {
            return globals;
        }
        let reflection_key =
            ReflectionKey { optical_depths: depth_key, layer, daylight: appearance.daylight, eye: view.eye };
        let (reflected_sky, _) = match self.reflected_sky.take() {
            Some(cached) if cached.1 == reflection_key => self.reflected_sky.insert(cached),
            stale => {
                let size = REFLECTION_SIZE.map(|side| (side / self.quality.cloud_pixels_per_ray).next_multiple_of(8));
                let sky = stale.map_or_else(
                    || Texture::new(world.gpu(), "reflected_sky_lut", size, Rgba16Float),
                    |cached| cached.0,
                );
                commands.run("render/clouds/reflection", size, &globals.clone().texture("output_lut", &sky));
                self.reflected_sky.insert((sky, reflection_key))
            }
        };
        globals.texture("reflected_sky_lut", reflected_sky)
    }

    /// Marches the cloud rays for a picture of this size, and returns the bindings of `render/clouds/composite`, or
    /// `None` if no clouds show. `globals` must bind the depth buffer.
    pub fn march(
        &mut self,
        commands: &mut Commands,
        globals: &Bindings,
        size: [u32; 2],
        supersampling: u32,
    ) -> Option<Bindings> {
        self.optical_depths.as_ref()?;
        let scale = supersampling * self.quality.cloud_pixels_per_ray;
        // The rays have a border of one on every side, for the upsampling filter.
        let rays = size.map(|side| side.div_ceil(scale) + 2);
        let cached = self.ray_colors.take().filter(|ray_colors| ray_colors.size() == rays);
        let ray_colors = self
            .ray_colors
            .insert(cached.unwrap_or_else(|| Texture::new(commands.gpu(), "cloud_color", rays, Rgba16Float)));
        let globals = globals
            .clone()
            .constants("cloud_rays", &CloudRays { pixels_per_ray: scale.cast_signed() })
            .texture("cloud_color", ray_colors);
        commands.run("render/clouds/march", rays, &globals);
        Some(globals)
    }
}

impl CloudLayer {
    /// Computes the shader's constants, for the present moment between two cloud ticks. A tick is one step of the cloud
    /// simulation.
    fn of(clouds: &CloudField, world: &World, appearance: &Appearance, view: &View, step_scale: f32) -> Self {
        let settings = &clouds.settings;
        let tick_fraction = clouds.pending_ticks(world.time()).clamp(0.0, 1.0);
        let [base, thickness] = clouds.base_and_thickness();
        let remainder = 1.0 - tick_fraction;
        let wind_shear = clouds.shear_factors();
        let wind_offset = tick_fraction * clouds.drift_per_tick();
        // The last four ticks' densities are blended by a cubic B-spline. This is the weight of either middle tick,
        // `near` ticks from the moment that is shown.
        let inner_weight = |near: f64| 2.0 / 3.0 - near * near * (1.0 - near / 2.0);
        // Cirrus is drawn out along the wind into streaks, and both it and a flat layer are thinner than cumulus.
        let (stretch, opacity) = match settings.kind {
            CloudKind::Cirrus => (12.0, 0.07),
            CloudKind::Layer => (1.0, 0.3),
            _ => (1.0, 1.0),
        };
        let wind_direction = clouds.site.wind.as_dvec2().normalize_or(DVec2::X);
        let tile = 0.7 * settings.size;
        let drift = (DVec2::from(clouds.state.drift) + wind_offset) * wind_shear[0].midpoint(wind_shear[1]);
        let scrolled = (drift - drift.dot(wind_direction) * (1.0 - 1.0 / stretch) * wind_direction) / tile;
        // The noise scrolls upward a little at each tick, so that clouds billow even in still air.
        let risen = 0.008 * (f64::from(clouds.state.calendar.count) + tick_fraction);
        Self {
            weights: [
                remainder.powi(3) / 6.0,
                inner_weight(tick_fraction),
                inner_weight(remainder),
                tick_fraction.powi(3) / 6.0,
            ]
            .map(|weight| weight as f32),
            corner: ((DVec2::from(world.grid().extent()) - clouds.width) / 2.0).as_vec2().into(),
            wind_offset: wind_offset.as_vec2().into(),
            wind_shear: wind_shear.map(|pace| pace as f32),
            wind_direction: wind_direction.as_vec2().into(),
            noise_offset: [scrolled.x, risen, scrolled.y].map(|tiles| tiles.fract() as f32),
            width: clouds.width as f32,
            base: base as f32,
            thickness: thickness as f32,
            extinction: (EXTINCTION * settings.opacity * opacity) as f32,
            haze: 0.04 * view.air_km_per_metre * (settings.shafts * opacity) as f32,
            noise_size: tile as f32,
            stretch: stretch as f32,
            // Heavier rain has larger drops, so its extinction grows less than in proportion to its rate.
            rain_extinction: (2.5e-5 * settings.rain.powf(0.63)) as f32,
            step_scale,
            cirrus: settings.cirrus as f32,
            cirrus_drift: drift.dot(wind_direction) as f32,
            // Seen from above, clouds beyond the map's edges would hide a map that is drawn as a cut block.
            outside_fade: if appearance.surround == Surround::Block {
                ((f64::from(view.eye[1]) - base) / thickness).clamp(0.0, 1.0) as f32
            } else {
                0.0
            },
            ..Default::default()
        }
    }
}
