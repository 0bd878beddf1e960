//! Drawing plants: meshes near, impostors far, and the canopy's colour beyond those. docs/plants.md has the method.

mod cascades;
mod impostors;
mod lists;
mod models;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wgpu::TextureFormat::Rgba8Unorm;

use super::look::Look;
use super::view::View;
use super::{Camera, Effort};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Draw, Gpu, Pyramid};
use crate::plants::Ecosystem;
use crate::raster::cell_count;
use crate::scene::VegetationSettings;
use crate::surface::Rules;
use crate::world::World;
use cascades::Cascades;
use lists::{Lawn, Lists, Sight};
use models::Models;

/// The canopy's texels are no smaller, in metres.
const FINEST_CANOPY: f64 = 1.5;
/// Shadows are cast in this share of the detail that their texels would call for.
const SHADOW_DETAIL: f32 = 0.3;

pub(super) struct Flora {
    effort: Effort,
    /// Counts the changes to the canopy.
    pub edition: u64,
    /// The world, the count of its plants' changes and of sowings, and whether the plants showed, at the last of those.
    roofed: Option<([u64; 3], bool)>,
    scenery: Option<Scenery>,
    models: Option<Models>,
    canopy: Pyramid,
    /// Each depends on the edition and the brush strokes, and the first on the moment too.
    cascades: Cascades<([u64; 2], [f32; 6])>,
    lists: Lists,
}

/// Plants for a scene that has no ecosystem.
struct Scenery {
    plants: Ecosystem,
    sowings: u64,
    /// The world and the rules that they were sown by, and those of the last picture.
    sown: (u64, Rules),
    asked: Rules,
}

/// The plants of one picture.
pub(super) struct Planted<'a> {
    lists: &'a Lists,
    bindings: Bindings,
    /// How many, if they are drawn as circles.
    circles: Option<u32>,
}

impl Flora {
    /// It takes next to no memory until there are plants to draw.
    pub fn new(gpu: &Gpu, effort: Effort) -> Self {
        Self {
            effort,
            edition: 0,
            roofed: None,
            scenery: None,
            models: None,
            canopy: canopy(gpu, [1; 2]),
            cascades: Cascades::new(gpu, 1, 1),
            lists: Lists::new(gpu, 0),
        }
    }

    /// Brings the models and the canopy up to date, and adds them and the plants to `scene`.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        mut scene: Bindings,
        world: &World,
        look: &Look,
        is_moving: bool,
    ) -> Result<Bindings> {
        let (gpu, are_seen) = (&world.gpu, look.vegetation.is_some());
        if world.ecosystem.is_none() && (are_seen || world.settings().picture.circles) {
            self.scenery = Some(Scenery::of(world, &look.rules, self.scenery.take(), is_moving)?);
        }
        let plants = plants_of(world, &self.scenery);
        if let Some(plants) = plants {
            scene = plants.stand.bind(plants.recipe.bind(scene));
        }
        let plants = plants.filter(|_| are_seen);
        if let Some(sources) = plants.map(|plants| &plants.recipe.specimens) {
            let models = match self.models.take() {
                Some(models) if models.are_of(sources) => models,
                last => Models::new(gpu, sources, last.as_ref())?,
            };
            scene = self.models.insert(models).bind(scene);
        }

        let sowings = self.scenery.as_ref().map_or(0, |scenery| scenery.sowings);
        let state = Some(([world.revision.world, world.revision.plants, sowings], are_seen));
        if std::mem::replace(&mut self.roofed, state) != state {
            let extent = world.fields.grid.extent();
            let texel = (extent[0].max(extent[1]) / f64::from(self.effort.shadow_side / 2)).max(FINEST_CANOPY);
            let size = extent.map(|side| if are_seen { ((side / texel).round() as u32).max(1) } else { 1 });
            if self.canopy.size() != size {
                self.canopy = canopy(gpu, size);
            }
            let sums = Buffer::zeroed(gpu, "sums", cell_count(size) * size_of::<[u32; 5]>());
            let layers = ["roof", "sizes"].into_iter().zip(self.canopy.bases());
            let roofing = layers.fold(scene.clone().buffer("sums", &sums), |all, (name, base)| all.texture(name, base));
            plants.inspect(|plants| commands.run("render/flora/splat", [plants.stand.capacity, 1], &roofing));
            commands.run("render/flora/roof", size, &roofing);
            self.canopy.shrink(commands);
            self.edition += 1;
        }
        Ok(scene.texture("canopy", &self.canopy))
    }

    /// Casts the plants' shadows, which it adds to `scene`, and lists those that the view sees.
    pub fn list(
        &mut self,
        commands: &mut Commands,
        scene: Bindings,
        world: &World,
        look: &Look,
        view: &View,
        camera: &Camera,
    ) -> Result<(Bindings, Option<Planted<'_>>)> {
        let (gpu, count) = (&world.gpu, plants_of(world, &self.scenery).map_or(0, |plants| plants.stand.capacity));
        let Some(vegetation) = &look.vegetation else {
            let scene = self.cascades.bind(scene);
            let circles = Planted { lists: &self.lists, bindings: scene.clone(), circles: Some(count) };
            return Ok((scene, world.settings().picture.circles.then_some(circles)));
        };
        let lawn = self.lawn(world, vegetation, camera.eye()).filter(|_| !look.is_submerged);
        // A quarter of the lawn's lattice is planted at most, and a view takes in less than two thirds of that.
        let needed = count + lawn.map_or(0, |lawn| lawn.side * lawn.side / 6);
        if self.lists.room < needed {
            self.lists = Lists::new(gpu, needed.next_multiple_of(1 << 12));
        }
        let sight = Sight { detail: self.effort.plant_detail, years: world.years_owed().clamp(0.0, 1.0) as f32 };

        let (light, side) = (Vec3::from(look.daylight.light), self.effort.shadow_side);
        let mut wanted = Vec::new();
        if vegetation.shadows && light.y > -0.02 {
            if self.cascades.side() != side {
                self.cascades = Cascades::new(gpu, side, self.effort.cascades);
            }
            // From afar nobody sees a shadow sway.
            let ([east, south, speed], ground) = (view.wind, world.revision.fields as f32);
            let moment =
                |is_near| if is_near { [east, south, speed, view.time, sight.years, ground] } else { [0.0; 6] };
            let laid = self.cascades.lay_out(&world.terrain, camera, light).into_iter();
            wanted.extend(
                laid.map(|cascade| (cascade, ([self.edition, world.revision.sculpted], moment(cascade.is_near())))),
            );
        }
        self.cascades.refresh(wanted, |cascade, layer| {
            let casting = scene.clone().flag("IS_CASTING", true).constants("view", &cascade.view(view, side));
            let casting = self.lists.fill(commands, casting, Sight { detail: SHADOW_DETAIL, ..sight }, count, None);
            commands.submit_and_cast(
                layer,
                &self.lists.draws(["render/flora/cast_meshes", "render/flora/cast_impostors"], &casting),
            )
        })?;

        let scene = self.cascades.bind(scene);
        let bindings = self.lists.fill(commands, scene.clone(), sight, count, lawn);
        Ok((scene, Some(Planted { lists: &self.lists, bindings, circles: None })))
    }

    /// Nothing, if the eye is too high to see a tuft.
    fn lawn(&self, world: &World, vegetation: &VegetationSettings, eye: Vec3) -> Option<Lawn> {
        let (side, spacing) = (self.effort.grass_lattice, vegetation.grass_spacing as f32);
        let reach = spacing * (side / 2 - 1) as f32;
        (eye.y - world.terrain.height_near(eye.x, eye.z) < 4.0 * reach).then(|| Lawn {
            first: (eye.xz() / spacing - Vec2::splat(side as f32 / 2.0)).round().as_ivec2().into(),
            reach,
            spacing,
            height: vegetation.grass_height as f32,
            flowers: vegetation.flowers as f32,
            seed: world.settings().seed,
            side,
        })
    }

    /// The plants and the chunks of their meshes in the last picture.
    #[cfg(test)]
    pub fn counts(&self, gpu: &Gpu) -> [u32; 2] {
        self.lists.counts(gpu)
    }

    /// Of the models, and of the lists.
    #[cfg(test)]
    pub fn bytes(&self) -> [u64; 2] {
        [self.models.as_ref().map_or(0, Models::bytes), self.lists.bytes()]
    }
}

fn canopy(gpu: &Gpu, size: [u32; 2]) -> Pyramid {
    Pyramid::layered(gpu, "canopy", size, Rgba8Unorm, Some(2))
}

fn plants_of<'a>(world: &'a World, scenery: &'a Option<Scenery>) -> Option<&'a Ecosystem> {
    world.ecosystem.as_ref().or(scenery.as_ref().map(|scenery| &scenery.plants))
}

impl Scenery {
    /// Sowing is slow, so in a moving picture it waits until the rules hold still.
    fn of(world: &World, rules: &Rules, last: Option<Self>, is_moving: bool) -> Result<Self> {
        let (sown, asked) = ((world.revision.world, rules.clone()), rules.clone());
        Ok(match last {
            Some(last) if last.sown == sown || (is_moving && last.sown.0 == sown.0 && last.asked != asked) => {
                Self { asked, ..last }
            }
            last => {
                let plants = world.scenery(last.as_ref().map(|last| &last.plants))?;
                Self { plants, sowings: last.map_or(1, |last| last.sowings + 1), sown, asked }
            }
        })
    }
}

impl Planted<'_> {
    pub fn draws(&self) -> Vec<Draw<'_>> {
        match self.circles {
            Some(count) => vec![("render/flora/circles", &self.bindings, self.lists.quads.at_least(count))],
            None => {
                self.lists.draws(["render/flora/draw_meshes", "render/flora/draw_impostors"], &self.bindings).into()
            }
        }
    }
}
