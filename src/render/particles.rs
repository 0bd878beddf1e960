//! Flames, smoke, foam, spray, rain and snow, and the map of the fire that lights them.
//! `shaders/render/particles/` makes each from its number.

use wgpu::TextureFormat::Rgba16Float;

use super::Camera;
use crate::gpu::{Bindings, Commands, Gpu, Pyramid, mirror};
use crate::world::{Revision, World};

/// The drops or flakes around the eye.
const FALLING: u32 = 40_000;

mirror! {
    /// `shaders/render/particles/sprite.wgsl` explains these.
    struct Swarm {
        side: u32,
        frozen: f32,
        rain: [f32; 2],
        foam_life: f32,
        _padding: f32,
    }
}

pub(super) struct Particles {
    /// Sites on a side of the lattice over the map. It is a multiple of 32.
    side: u32,
    burning: Pyramid,
    kindled: Option<Revision>,
}

impl Particles {
    pub fn new(gpu: &Gpu, side: u32) -> Self {
        Self { side, burning: Pyramid::new(gpu, "burning", [1; 2], Rgba16Float), kindled: None }
    }

    /// Adds the map of the fire to `scene`.
    pub fn refresh(&mut self, commands: &mut Commands, scene: Bindings, world: &World) -> Bindings {
        let has_fire = world.settings().fire().is_some();
        let size = if has_fire { world.fields.grid.size } else { [1; 2] };
        if self.burning.size() != size {
            *self = Self {
                burning: Pyramid::new(&world.gpu, "burning", size, Rgba16Float),
                kindled: None,
                side: self.side,
            };
        }
        if has_fire && self.kindled.replace(world.revision) != Some(world.revision) {
            commands.run("render/kindle", size, &scene.clone().texture("kindled", self.burning.base()));
            self.burning.shrink(commands);
        }
        scene.flag("HAS_FIRE", has_fire).texture("burning", &self.burning)
    }

    /// Each shader that has something to draw, with its count of quads.
    pub fn swarms(&self, world: &World, is_detailed: bool) -> Vec<(&'static str, u32)> {
        let (settings, sites) = (world.settings(), self.side * self.side);
        let has_whitewater = is_detailed && settings.water().is_some();
        let all = [
            ("render/particles/foam", sites, has_whitewater && settings.picture.foam_life > 0.0),
            ("render/particles/spray", sites, has_whitewater),
            ("render/particles/flames", 3 * sites, settings.fire().is_some()),
            ("render/particles/smoke", 5 * sites / 16, settings.fire().is_some()),
            ("render/particles/falling", FALLING, world.clouds.is_some()),
        ];
        all.into_iter()
            .filter(|(.., is_there)| *is_there && settings.picture.particles)
            .map(|(shader, quads, _)| (shader, quads))
            .collect()
    }

    pub fn bind(&self, scene: Bindings, world: &World, camera: &Camera) -> Bindings {
        let weather = world.weather(world.settings());
        let warmth = weather.temperature(world.time(), camera.eye().y.into()) as f32;
        let rain = [weather.rainfall.steady, weather.rainfall.from_clouds].map(|rate| 3.6e6 * rate);
        let frozen = ((2.0 - warmth) / 3.0).clamp(0.0, 1.0) * f32::from(weather.snow.is_some());
        let foam_life = world.settings().picture.foam_life as f32;
        scene.constants("swarm", &Swarm { side: self.side, frozen, rain, foam_life, _padding: 0.0 })
    }
}
