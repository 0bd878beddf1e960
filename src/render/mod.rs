//! Drawing a world. The window and the `render` command share all of it. docs/picture.md has the models.

mod atmosphere;
mod camera;
mod heavens;
mod legend;
mod look;
mod maps;
mod palette;
mod patches;
mod path;
mod patterns;
mod plants;
mod probes;
mod quality;
mod shadows;
mod stamp;
mod still;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use camera::Camera;
pub(crate) use legend::Legend;
pub(crate) use path::along_path;
pub(crate) use quality::Effort;
pub(crate) use view::Shot;

use crate::error::{Result, bail};
use crate::gpu::{Bindings, Buffer, Commands, Frame, Geometry, Gpu, Texture};
use crate::scene::Surround;
use crate::world::World;
use atmosphere::Atmosphere;
use look::Look;
use maps::{Maps, Sources};
use palette::Palette;
use patches::{QUADS, Selection};
use patterns::Patterns;
use plants::{Kind, Plants};
use view::View;

/// What every adapter can draw.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;

/// Draws worlds, and keeps what it can from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    /// A picture that fails leaves none, as it may have been half made.
    kit: Option<Kit>,
    indices: Buffer,
}

/// All that is sized by the effort.
struct Kit {
    effort: Effort,
    atmosphere: Atmosphere,
    patterns: Patterns,
    plants: [Plants; 2],
    maps: Option<Maps>,
    frame: Option<Frame>,
}

impl Renderer {
    /// A renderer for the worlds of this `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), kit: None, indices: Buffer::array(gpu, "patch", &patches::indices()) }
    }

    /// Submits a picture, and does not wait for it.
    pub(crate) fn draw(&mut self, world: &World, shot: &Shot, effort: Effort) -> Result<&Texture> {
        if !self.gpu.is(&world.gpu) {
            bail!("this world is on another `Gpu` than the renderer");
        }
        let (gpu, look) = (&self.gpu, Look::new(world)?);
        let view = View::new(world, &look, shot);
        let mut commands = Commands::new(gpu);
        let kept = self.kit.take().filter(|kit| kit.effort == effort);
        let mut kit = kept.unwrap_or_else(|| Kit::new(gpu, &mut commands, effort));
        let scene = kit.prepare(&mut commands, world, &look, &view, shot.is_moving)?;

        let (settings, grid) = (world.settings(), &world.fields.grid);
        let mut planted = Vec::new();
        // Plants would hide an overlay.
        if let Some(vegetation) = settings.vegetation().filter(|_| look.legend.is_none()) {
            let sizes = [
                [vegetation.tree_height, vegetation.tree_spacing],
                [vegetation.grass_height, vegetation.grass_spacing],
            ];
            for (plants, size) in kit.plants.iter().zip(sizes) {
                let bindings = plants.scatter(gpu, &mut commands, &scene, (grid, &shot.camera), size, settings.seed);
                planted.push((plants, bindings));
            }
        }

        let has_horizon = look.surround == Surround::Horizon;
        let quad_angle = effort.quad_pixels * view.pixel_angle * shot.camera.setback();
        let patches = Selection::new(&world.terrain, &view, quad_angle, has_horizon).patches();
        let border: Vec<_> =
            patches.iter().copied().filter(|patch| !has_horizon && patch.touches_border(grid)).collect();
        let [ground, sides] =
            [&patches, &border].map(|list| scene.clone().buffer("patches", &Buffer::structs(gpu, "patches", list)));

        let backdrop = scene.clone().flag("HAS_STARS", look.daylight.night > 0.0);
        let mut draws = Vec::new();
        if !border.is_empty() {
            draws.push(("render/sides", &sides, Geometry::Vertices(4 * QUADS * 6, border.len() as u32)));
        }
        for (plants, bindings) in &planted {
            draws.extend(plants.draws().into_iter().map(|(shader, geometry)| (shader, bindings, geometry)));
        }
        draws.push(("render/ground", &ground, Geometry::Indexed(&self.indices, patches.len() as u32)));
        draws.push(("render/backdrop", &backdrop, Geometry::Vertices(3, 1)));

        let kept = kit.frame.take().filter(|frame| frame.picture.size() == shot.tile[1]);
        let frame = kept.unwrap_or_else(|| Frame::new(gpu, shot.tile[1], effort.samples));
        commands.submit_and_draw(&frame, &draws)?;
        Ok(&self.kit.insert(kit).frame.insert(frame).picture)
    }
}

impl Kit {
    fn new(gpu: &Gpu, commands: &mut Commands, effort: Effort) -> Self {
        let plants = [(Kind::Trees, effort.tree_lattice), (Kind::Grass, effort.grass_lattice)];
        Self {
            effort,
            atmosphere: Atmosphere::new(gpu),
            patterns: Patterns::bake(gpu, commands, effort.pattern_side),
            plants: plants.map(|(kind, side)| Plants::new(gpu, kind, side)),
            maps: None,
            frame: None,
        }
    }

    /// Brings the sky and the maps up to date, and returns all that a draw can bind.
    fn prepare(
        &mut self,
        commands: &mut Commands,
        world: &World,
        look: &Look,
        view: &View,
        is_moving: bool,
    ) -> Result<Bindings> {
        let has_plants = world.settings().vegetation().is_some();
        let scene = (self.patterns.bind(self.atmosphere.bind(world.fields.bindings())))
            .flag("IS_DETAILED", self.effort.is_detailed)
            .flag("HAS_WATER", world.settings().water().is_some())
            .flag("HAS_HORIZON", look.surround == Surround::Horizon)
            .flag("HAS_SEA", look.surround == Surround::Sea)
            .flag("IS_ANNOTATED", look.legend.is_some() || look.contour_interval > 0.0)
            .constants("view", view)
            .constants("daylight", &look.daylight)
            .constants("palette", &Palette::new(&look.rules.settings.ranked(), has_plants));
        self.atmosphere.refresh(commands, &scene, &look.daylight);

        let kept = self.maps.take().filter(|maps| maps.world == world.revision.world);
        let maps = self.maps.insert(kept.unwrap_or_else(|| Maps::new(world, &self.effort)));
        let sources = Sources {
            rules: &look.rules,
            has_plants,
            light: look.daylight.light.into(),
            has_horizon: look.surround == Surround::Horizon,
            lags: if is_moving { self.effort.lags } else { [0; 2] },
        };
        maps.refresh(commands, scene, world, &sources)
    }
}
