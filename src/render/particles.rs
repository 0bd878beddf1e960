//! Flames, smoke, foam, spray, rain and snow. The particles are stateless:
//! `shaders/render/particles/` computes each from its index and the time.

use super::ViewCamera;
use crate::fields::Snowpack;
use crate::gpu::{Bindings, shader_struct};
use crate::world::World;

/// The number of raindrops or snowflakes around the eye.
const PRECIPITATION_PARTICLES: u32 = 40_000;

shader_struct!("render/particles/sprite", ParticleParams);

/// The particle lattice.
pub(super) struct Particles {
    /// The number of sites on a side of the lattice over the map. It is a multiple of 32.
    side: u32,
}

impl Particles {
    pub fn new(side: u32) -> Self {
        Self { side }
    }

    /// Returns the shader and the quad count of each particle system that is active.
    pub fn systems(&self, world: &World, is_detailed: bool) -> Vec<(&'static str, u32)> {
        let settings = world.settings();
        let sites = self.side * self.side;
        let has_whitewater = is_detailed && settings.water().is_some();
        let may_rain = world.clouds().is_some_and(|clouds| !clouds.settings.is_veil_only()) || has_storm(world);
        // A site has two flames and an ember. Smoke has five puffs at each site of a lattice with a quarter as many to
        // a side.
        let all = [
            ("render/particles/foam", sites, has_whitewater && settings.picture.foam_life > 0.0),
            ("render/particles/spray", sites, has_whitewater),
            ("render/particles/flames", 3 * sites, settings.fire().is_some()),
            ("render/particles/smoke", 5 * sites / 16, settings.fire().is_some()),
            ("render/particles/precipitation", PRECIPITATION_PARTICLES, may_rain),
        ];
        all.into_iter()
            .filter(|(.., is_active)| *is_active && settings.picture.particles)
            .map(|(shader, quads, _)| (shader, quads))
            .collect()
    }

    /// Adds the particles' constants to `globals`: precipitation in mm/h, and how much of it is snow at the eye.
    pub fn bind(&self, globals: Bindings, world: &World, camera: &ViewCamera) -> Bindings {
        let temperature = world.temperature(camera.eye().y.into()) as f32;
        // The world's rates are in m/s.
        let [steady_rain, cloud_rain] =
            [world.rainfall().steady, world.rainfall().from_clouds].map(|rate| 3.6e6 * rate);
        let [steady_rain, storm_rain] = match has_storm(world) {
            true => [0.0, world.precipitation().mean_intensity(world.time()) as f32],
            false => [steady_rain, 0.0],
        };
        // Rain turns to snow between 2 °C and -1 °C, in a world that simulates snow.
        let snow_fraction = ((2.0 - temperature) / 3.0).clamp(0.0, 1.0) * f32::from(world.fields().has::<Snowpack>());
        let foam_life = world.settings().picture.foam_life as f32;
        globals.constants(
            "particles",
            &ParticleParams { side: self.side, snow_fraction, steady_rain, cloud_rain, storm_rain, foam_life },
        )
    }
}

fn has_storm(world: &World) -> bool {
    world.settings().water().is_some_and(|water| water.rain.varies_with_time())
}
