//! Drawing clouds of any kind: their shadows before the land, and their volume and shafts of light after it.

use glam::{DVec2, Vec3};
use wgpu::TextureFormat::Rgba16Float;

use super::Effort;
use super::heavens::Daylight;
use super::look::Look;
use super::view::View;
use crate::gpu::{Bindings, Commands, Gpu, Texture, mirror};
use crate::scene::Surround;
use crate::weather::{CloudKind, Clouds};
use crate::world::World;

const BILLOWS_SIDE: u32 = 64;
/// Of the sky that water shows, if clouds had a ray for each pixel.
const MIRRORED_SIZE: [u32; 2] = [1024, 192];
/// Of the thickest cloud, for each metre. A real cumulus stops twice as much, which would need shorter steps.
const EXTINCTION: f64 = 0.025;

mirror! {
    /// `shaders/render/vapour/volume.wgsl` explains these.
    struct Cloudscape {
        weights: [f32; 4],
        corner: [f32; 2],
        blown: [f32; 2],
        paces: [f32; 2],
        along: [f32; 2],
        rolled: [f32; 3],
        width: f32,
        base: f32,
        thickness: f32,
        extinction: f32,
        haze: f32,
        tile: f32,
        stretch: f32,
        curtain: f32,
        haste: f32,
        trim: f32,
        _padding: [f32; 3],
    }
}

mirror! {
    struct Marching {
        scale: u32,
    }
}

/// What the optical depths depend on: the world and its clouds' revision, the light, and the extinction.
type Shading = ([u64; 2], Vec3, f32);
/// What the mirrored sky depends on. The last is the eye.
type Mirroring = (Shading, Cloudscape, Daylight, [f32; 3]);

pub(super) struct Vapour {
    effort: Effort,
    /// Stands for each volume under a clear sky.
    clear: Texture,
    billows: Option<Texture>,
    /// Toward the light.
    depths: Option<(Texture, Shading)>,
    marched: Option<Texture>,
    /// The sky that water shows.
    mirrored: Option<(Texture, Mirroring)>,
}

impl Vapour {
    pub fn new(gpu: &Gpu, effort: Effort) -> Self {
        Self {
            effort,
            clear: Texture::volume(gpu, "clear", [1; 3]),
            billows: None,
            depths: None,
            marched: None,
            mirrored: None,
        }
    }

    /// Adds the clouds and their shadows to `scene`, if they show.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        scene: Bindings,
        world: &World,
        look: &Look,
        view: &View,
    ) -> Bindings {
        let Some(clouds) = world.clouds.as_ref().filter(|_| look.has_air) else {
            (self.depths, self.marched, self.mirrored) = (None, None, None);
            let clear = Cloudscape { width: 1.0, thickness: 1.0, ..bytemuck::Zeroable::zeroed() };
            return scene
                .constants("cloudscape", &clear)
                .texture("vapour", &self.clear)
                .texture("cloud_depths", &self.clear);
        };
        let cloudscape = Cloudscape::of(clouds, world, look, view, self.effort.cloud_haste);
        let scene = scene.constants("cloudscape", &cloudscape).texture("vapour", &clouds.vapour);
        let billows = self.billows.get_or_insert_with(|| {
            let billows = Texture::volume(&world.gpu, "billows", [BILLOWS_SIDE; 3]);
            commands.run(
                "render/vapour/billows",
                [BILLOWS_SIDE, BILLOWS_SIDE.pow(2)],
                &Bindings::new().texture("baked", &billows),
            );
            billows
        });
        let wanted = ([world.revision.world, world.revision.clouds], look.daylight.light.into(), cloudscape.extinction);
        let (depths, _) = match &mut self.depths {
            Some(made) if made.1 == wanted => made,
            stale => {
                let depths = Texture::volume(&world.gpu, "cloud_depths", clouds.size());
                commands.run("render/vapour/depths", clouds.state.cells, &scene.clone().texture("shaded", &depths));
                stale.insert((depths, wanted))
            }
        };
        let scene = scene.texture("billows", billows).texture("cloud_depths", depths);
        if world.settings().water().is_none() && look.surround != Surround::Sea {
            return scene;
        }
        let seen = (wanted, cloudscape, look.daylight, view.eye);
        let (mirrored, _) = match self.mirrored.take() {
            Some(made) if made.1 == seen => self.mirrored.insert(made),
            stale => {
                let size = MIRRORED_SIZE.map(|side| (side / self.effort.cloud_pixels).next_multiple_of(8));
                let sky =
                    stale.map_or_else(|| Texture::new(&world.gpu, "mirrored_sky", size, Rgba16Float), |made| made.0);
                commands.run("render/vapour/mirror", size, &scene.clone().texture("table", &sky));
                self.mirrored.insert((sky, seen))
            }
        };
        scene.texture("mirrored_sky", mirrored)
    }

    /// Marches the rays of a picture of this size, and returns what `render/vapour/lay` binds. `scene` binds its depths.
    pub fn march(
        &mut self,
        commands: &mut Commands,
        scene: &Bindings,
        size: [u32; 2],
        supersampling: u32,
    ) -> Option<Bindings> {
        self.depths.as_ref()?;
        let scale = supersampling * self.effort.cloud_pixels;
        let rays = size.map(|side| side.div_ceil(scale) + 2);
        let kept = self.marched.take().filter(|marched| marched.size() == rays);
        let marched =
            self.marched.insert(kept.unwrap_or_else(|| Texture::new(commands.gpu(), "marched", rays, Rgba16Float)));
        let scene = scene.clone().constants("marching", &Marching { scale }).texture("marched", marched);
        commands.run("render/vapour/march", rays, &scene);
        Some(scene)
    }
}

impl Cloudscape {
    fn of(clouds: &Clouds, world: &World, look: &Look, view: &View, haste: f32) -> Self {
        let (settings, late, [base, thickness]) = (&clouds.settings, world.ticks_owed().clamp(0.0, 1.0), clouds.slab());
        let (early, paces, blown) = (1.0 - late, clouds.paces(), late * clouds.stride());
        let middle = |near: f64| 2.0 / 3.0 - near * near * (1.0 - near / 2.0);
        let (stretch, opacity) = match settings.kind {
            CloudKind::Cirrus => (12.0, 0.07),
            CloudKind::Layer => (1.0, 0.3),
            _ => (1.0, 1.0),
        };
        let (along, tile) = (clouds.locale.wind.as_dvec2().normalize_or(DVec2::X), 0.7 * settings.size);
        let drift = (DVec2::from(clouds.state.drift) + blown) * paces[0].midpoint(paces[1]);
        let rolled = (drift - drift.dot(along) * (1.0 - 1.0 / stretch) * along) / tile;
        let risen = 0.008 * (f64::from(clouds.state.calendar.count) + late);
        Self {
            weights: [early.powi(3) / 6.0, middle(late), middle(early), late.powi(3) / 6.0].map(|weight| weight as f32),
            corner: ((DVec2::from(world.fields.grid.extent()) - clouds.width) / 2.0).as_vec2().into(),
            blown: blown.as_vec2().into(),
            paces: paces.map(|pace| pace as f32),
            along: along.as_vec2().into(),
            rolled: [rolled.x, risen, rolled.y].map(|tiles| tiles.fract() as f32),
            width: clouds.width as f32,
            base: base as f32,
            thickness: thickness as f32,
            extinction: (EXTINCTION * settings.opacity * opacity) as f32,
            haze: 0.1 * view.air_scale * (settings.shafts * opacity) as f32,
            tile: tile as f32,
            stretch: stretch as f32,
            // Heavier rain has larger drops, so it hides less than in proportion.
            curtain: (6e-5 * settings.rain.powf(0.63)) as f32,
            haste,
            trim: if look.surround == Surround::Block {
                ((f64::from(view.eye[1]) - base) / thickness).clamp(0.0, 1.0) as f32
            } else {
                0.0
            },
            _padding: [0.0; 3],
        }
    }
}
