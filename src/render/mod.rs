//! Drawing a world. The window and the `render` command share all of it. docs/picture.md has the models.

mod atmosphere;
mod bake;
mod bolts;
mod camera;
mod cluster;
mod flora;
mod heavens;
mod legend;
mod look;
mod maps;
mod orbit;
mod orbit_camera;
mod palette;
mod particles;
mod patches;
mod path;
mod patterns;
mod probes;
mod quads;
mod quality;
mod shadows;
mod stamp;
mod still;
#[cfg(test)]
mod tests;
mod timing;
mod vapour;
mod view;

pub(crate) use bake::Baker;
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
use bolts::Bolts;
use flora::Flora;
use look::Look;
use maps::{Maps, Sources};
use orbit::Orbiter;
use palette::Palette;
use particles::Particles;
use patches::{QUADS, Selection};
use patterns::Patterns;
use quads::Quads;
use vapour::Vapour;
use view::View;

/// What every adapter can draw.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;

/// Draws worlds, and keeps what it can from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    /// A picture that fails leaves none, as it may have been half made.
    kit: Option<Kit>,
    orbiter: Option<Orbiter>,
    indices: Buffer,
    quads: Quads,
}

/// All that is sized by the effort.
struct Kit {
    effort: Effort,
    atmosphere: Atmosphere,
    patterns: Patterns,
    flora: Flora,
    vapour: Vapour,
    particles: Particles,
    bolts: Bolts,
    maps: Option<Maps>,
    frame: Option<Frame>,
}

impl Renderer {
    /// A renderer for the worlds of this `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        let indices = Buffer::array(gpu, "indices", &patches::indices());
        Self { gpu: gpu.clone(), kit: None, orbiter: None, indices, quads: Quads::new(gpu) }
    }

    /// Submits a picture, and does not wait for it.
    pub(crate) fn draw(&mut self, world: &World, shot: &Shot, effort: Effort) -> Result<&Texture> {
        if !self.gpu.is(&world.gpu) {
            bail!("this world is on another `Gpu` than the renderer");
        }
        if let Some(planet) = &world.planet {
            return self.orbiter.get_or_insert_with(|| Orbiter::new(&self.gpu)).draw(world, planet, shot);
        }
        let (gpu, look) = (&self.gpu, Look::new(world, shot.camera.eye().y)?);
        let view = View::new(world, &look, shot);
        let mut commands = Commands::new(gpu);
        let kept = self.kit.take().filter(|kit| kit.effort == effort);
        let mut kit = kept.unwrap_or_else(|| Kit::new(gpu, &mut commands, effort));
        let scene = kit.prepare(&mut commands, world, &look, &view, shot.is_moving)?;
        let (scene, planted) = kit.flora.list(&mut commands, scene, world, &look, &view, &shot.camera)?;

        let grid = &world.fields.grid;
        let has_horizon = look.surround == Surround::Horizon;
        let quad_angle = effort.quad_pixels * view.pixel_angle * shot.camera.setback();
        let patches = Selection::new(&world.terrain, &view, quad_angle, has_horizon).patches();
        let border: Vec<_> =
            patches.iter().copied().filter(|patch| !has_horizon && patch.touches_border(grid)).collect();
        let [ground, sides] =
            [&patches, &border].map(|list| scene.clone().buffer("patches", &Buffer::structs(gpu, "patches", list)));

        let backdrop = scene.clone().flag("HAS_STARS", look.daylight.night > 0.0);
        let cluster = cluster::bind(&scene, world, shot.growth);
        let mut draws =
            Vec::from_iter(cluster.iter().map(|(beads, count)| ("render/cluster", beads, self.quads.at_least(*count))));
        if !border.is_empty() {
            draws.push(("render/sides", &sides, Geometry::Vertices(4 * QUADS * 6, border.len() as u32)));
        }
        draws.extend(planted.iter().flat_map(flora::Planted::draws));
        draws.push(("render/ground", &ground, Geometry::Indexed(&self.indices, patches.len() as u32)));
        draws.push((
            if look.is_submerged { "render/sea/surface" } else { "render/backdrop" },
            &backdrop,
            Geometry::Vertices(3, 1),
        ));

        let kept = kit.frame.take().filter(|frame| frame.picture.size() == shot.tile[1]);
        let mut frame = kept.unwrap_or_else(|| Frame::new(gpu, shot.tile[1], effort.samples));
        commands.submit_and_draw(&frame, &draws)?;
        if look.is_submerged {
            let mut commands = Commands::new(gpu);
            let scene = scene.texture("depths", frame.depths(&mut commands));
            commands.submit_and_overlay(&frame, &[("render/sea/shafts", &scene, Geometry::Vertices(3, 1))])?;
        } else if look.has_air {
            kit.overlay(&mut frame, scene, &self.quads, world, shot)?;
        }
        Ok(&self.kit.insert(kit).frame.insert(frame).picture)
    }
}

impl Kit {
    fn new(gpu: &Gpu, commands: &mut Commands, effort: Effort) -> Self {
        Self {
            effort,
            atmosphere: Atmosphere::new(gpu),
            patterns: Patterns::bake(gpu, commands, effort.pattern_side),
            flora: Flora::new(gpu, effort),
            vapour: Vapour::new(gpu, effort),
            particles: Particles::new(gpu, effort.particle_lattice),
            bolts: Bolts::default(),
            maps: None,
            frame: None,
        }
    }

    /// Draws all that can be seen through: the clouds, and then the lightning and the particles.
    fn overlay(
        &mut self,
        frame: &mut Frame,
        scene: Bindings,
        all_quads: &Quads,
        world: &World,
        shot: &Shot,
    ) -> Result<()> {
        let swarms = self.particles.swarms(world, self.effort.is_detailed);
        let flashes = self.bolts.flashing(world)?;
        if swarms.is_empty() && flashes.is_empty() && world.clouds.is_none() {
            return Ok(());
        }
        let mut commands = Commands::new(&world.gpu);
        let scene = self.particles.bind(scene.texture("depths", frame.depths(&mut commands)), world, &shot.camera);
        let marched = self.vapour.march(&mut commands, &scene, shot.tile[1], shot.supersampling);
        let clouds = marched.iter().map(|marched| ("render/vapour/lay", marched, Geometry::Vertices(3, 1)));
        let particles = swarms.into_iter().map(|(shader, quads)| (shader, &scene, all_quads.at_least(quads)));
        let flashes: Vec<_> = flashes.iter().map(|(bolt, quads)| (scene.clone().and(bolt), *quads)).collect();
        let bolts = flashes.iter().map(|(bolt, quads)| ("render/particles/bolt", bolt, all_quads.at_least(*quads)));
        commands.submit_and_overlay(frame, &clouds.chain(bolts).chain(particles).collect::<Vec<_>>())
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
        let scene = (self.patterns.bind(self.atmosphere.bind(world.around(world.fields.bindings()))))
            .flag("IS_DETAILED", self.effort.is_detailed)
            .flag("HAS_WATER", world.settings().water().is_some() && !look.is_submerged)
            .flag("IS_SUBMERGED", look.is_submerged)
            .flag("HAS_SUNKEN", look.has_sunken)
            .flag("HAS_HORIZON", look.surround == Surround::Horizon)
            .flag("HAS_SEA", look.surround == Surround::Sea)
            .flag("IS_ANNOTATED", look.legend.is_some() || look.contour_interval > 0.0)
            .flag("HAS_PLANTS", look.vegetation.is_some())
            .constants("view", view)
            .constants("daylight", &look.daylight)
            .constants("palette", &Palette::new(&look.rules.settings.ranked(), look.vegetation.is_some()));
        self.atmosphere.refresh(commands, &scene, &look.daylight);
        let scene = self.vapour.refresh(commands, scene, world, look, view);
        let scene = self.particles.refresh(commands, scene, world);
        let scene = self.flora.refresh(commands, scene, world, look, is_moving)?;

        let kept = self.maps.take().filter(|maps| maps.world == world.revision.world);
        let maps = self.maps.insert(kept.unwrap_or_else(|| Maps::new(world, &self.effort)));
        let sources = Sources {
            rules: &look.rules,
            canopy: self.flora.edition,
            light: look.daylight.light.into(),
            has_horizon: look.surround == Surround::Horizon,
            is_submerged: look.is_submerged,
            lags: if is_moving { self.effort.lags } else { [0; 2] },
        };
        maps.refresh(commands, scene, world, &sources)
    }
}
