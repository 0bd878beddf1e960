//! Draws plants at three levels of detail: meshes near the eye, impostors further off, and beyond those a canopy map
//! that colours the ground. docs/plants.md describes the method.

mod impostors;
mod lists;
mod models;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wgpu::TextureFormat::Rgba8Unorm;

use super::QualitySettings;
use super::appearance::Appearance;
use super::view::Shot;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Draw, Gpu, Pyramid};
use crate::plants::Ecosystem;
use crate::raster::cell_count;
use crate::scene::VegetationSettings;
use crate::surface::Rules;
use crate::weather::YearlyCycle;
use crate::world::World;
use lists::{DrawLists, GrassLattice, LodParams};
use models::Models;

/// The smallest size of a texel of the canopy map, in metres.
const MIN_CANOPY_TEXEL: f64 = 1.5;
/// Plants cast shadows at this fraction of the detail that the shadow map's resolution calls for.
const SHADOW_DETAIL: f32 = 0.3;

/// The GPU resources that draw plants and the canopy map.
pub(super) struct Vegetation {
    quality: QualitySettings,
    /// Counts the changes to the canopy map.
    pub canopy_revision: u64,
    /// What the canopy map was last built from.
    canopy_key: Option<CanopyKey>,
    scenery: Option<Scenery>,
    models: Option<Models>,
    canopy: Pyramid,
    lists: DrawLists,
}

/// The revisions that the canopy map depends on. `sowings` counts the times that decorative plants were sown.
#[derive(Clone, Copy, PartialEq)]
struct CanopyKey {
    world: u64,
    plants: u64,
    sowings: u64,
    are_visible: bool,
    season: Option<YearlyCycle>,
}

/// Decorative plants for a scene that has no ecosystem.
struct Scenery {
    plants: Ecosystem,
    sowings: u64,
    /// The identity of the world and of its terrain, and the rules, that the plants were sown by.
    sown: ([u64; 2], Rules),
    /// The rules of the last picture, which show whether they are still changing.
    requested: Rules,
}

/// The plants of one picture, which each of its views culls for itself.
pub(super) struct PlantsInView<'a> {
    lists: &'a DrawLists,
    /// The length of the list of plants.
    count: u32,
    /// `None` if they are drawn as circles.
    lod: Option<LodParams>,
    grass: Option<GrassLattice>,
    pub casts_shadows: bool,
    pub canopy_revision: u64,
}

/// The culled plants of one view, ready to draw.
pub(super) struct VisiblePlants<'a> {
    lists: &'a DrawLists,
    bindings: Bindings,
    /// The number of plants, if they are drawn as circles.
    circles: Option<u32>,
}

impl Vegetation {
    /// Creates placeholders, which take next to no memory until there are plants to draw.
    pub fn new(gpu: &Gpu, quality: QualitySettings) -> Self {
        Self {
            quality,
            canopy_revision: 0,
            canopy_key: None,
            scenery: None,
            models: None,
            canopy: new_canopy_map(gpu, [1; 2]),
            lists: DrawLists::new(gpu, 0),
        }
    }

    /// Takes the models and the decorative plants of `other`. They are slow to make, and suit every quality.
    pub fn with_plants_of(self, other: Self) -> Self {
        Self { scenery: other.scenery, models: other.models, ..self }
    }

    /// Whether the decorative plants were sown by other rules than the last picture's, and so the next may sow again.
    pub fn is_sowing_due(&self) -> bool {
        self.scenery.as_ref().is_some_and(|scenery| scenery.sown.1 != scenery.requested)
    }

    /// Updates the models and the canopy map, and adds them and the plants to `globals`.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        mut globals: Bindings,
        world: &World,
        appearance: &Appearance,
        shot: &Shot,
    ) -> Result<Bindings> {
        let gpu = world.gpu();
        let are_visible = appearance.vegetation.is_some();
        if world.ecosystem().is_none() && (are_visible || world.settings().picture.circles) {
            self.scenery = Some(Scenery::of(world, &appearance.rules, self.scenery.take(), shot)?);
        } else if self.is_sowing_due() {
            self.scenery = None;
        }
        let plants = plants_of(world, &self.scenery);
        if let Some(plants) = plants {
            globals = plants.stand.bind(plants.species.bind(globals));
        }
        let plants = plants.filter(|_| are_visible);
        if let Some(sources) = plants.map(|plants| &plants.species.specimens) {
            let models = match self.models.take() {
                Some(models) if models.are_packed_from(sources) => models,
                last => Models::new(gpu, sources, last.as_ref())?,
            };
            globals = self.models.insert(models).bind(globals);
        }

        let sowings = self.scenery.as_ref().map_or(0, |scenery| scenery.sowings);
        let state = Some(CanopyKey {
            world: world.revision().world,
            plants: world.revision().plants,
            sowings,
            are_visible,
            season: appearance.season,
        });
        if std::mem::replace(&mut self.canopy_key, state) != state {
            let extent = world.grid().extent();
            let texel = (extent[0].max(extent[1]) / f64::from(self.quality.shadow_side / 2)).max(MIN_CANOPY_TEXEL);
            let size = extent.map(|side| if are_visible { ((side / texel).round() as u32).max(1) } else { 1 });
            if self.canopy.size() != size {
                self.canopy = new_canopy_map(gpu, size);
            }
            // Each texel sums its crowns' colour (three words), cover and height.
            let sums = Buffer::zeroed(gpu, "sums", cell_count(size) * size_of::<[u32; 5]>());
            let layers = ["canopy_color_out", "canopy_height_out"].into_iter().zip(self.canopy.bases());
            let canopy_bindings =
                layers.fold(globals.clone().buffer("sums", &sums), |all, (name, base)| all.texture(name, base));
            plants.inspect(|plants| {
                commands.run("render/vegetation/splat_canopy", [plants.stand.capacity, 1], &canopy_bindings)
            });
            commands.run("render/vegetation/resolve_canopy", size, &canopy_bindings);
            self.canopy.generate_mips(commands);
            self.canopy_revision += 1;
        }
        Ok(globals.texture("canopy", &self.canopy))
    }

    /// Makes room for the plants that an `eye` may see. Returns `None` if none are drawn.
    pub fn in_view(&mut self, world: &World, appearance: &Appearance, eye: Vec3) -> Option<PlantsInView<'_>> {
        let count = plants_of(world, &self.scenery).map_or(0, |plants| plants.stand.capacity);
        let vegetation = appearance.vegetation.as_ref();
        let grass = vegetation.and_then(|vegetation| self.grass_lattice(world, vegetation, eye));
        let grass = grass.filter(|_| !appearance.is_submerged);
        // At most a quarter of the grass lattice is planted, and a view contains less than two thirds of that.
        let needed = count + grass.map_or(0, |grass| grass.side * grass.side / 6);
        if vegetation.is_some() && self.lists.capacity < needed {
            self.lists = DrawLists::new(world.gpu(), needed.next_multiple_of(1 << 12));
        }
        let years = world.ecosystem().map_or(0.0, |plants| plants.pending_years(world.time())).clamp(0.0, 1.0) as f32;
        (vegetation.is_some() || world.settings().picture.circles).then(|| PlantsInView {
            lists: &self.lists,
            count,
            lod: vegetation.map(|_| LodParams { detail: self.quality.plant_detail, years }),
            grass,
            casts_shadows: vegetation.is_some_and(|vegetation| vegetation.shadows),
            canopy_revision: self.canopy_revision,
        })
    }

    /// Returns the lattice of grass around the eye, or `None` if the eye is too high to see a tuft.
    fn grass_lattice(&self, world: &World, vegetation: &VegetationSettings, eye: Vec3) -> Option<GrassLattice> {
        let side = self.quality.grass_lattice;
        let spacing = vegetation.grass_spacing as f32;
        let reach = spacing * (side / 2 - 1) as f32;
        (eye.y - world.terrain().height_near(eye.x, eye.z) < 4.0 * reach).then(|| GrassLattice {
            first: (eye.xz() / spacing - Vec2::splat(side as f32 / 2.0)).round().as_ivec2().into(),
            reach,
            spacing,
            height: vegetation.grass_height as f32,
            flowers: vegetation.flowers as f32,
            seed: world.settings().seed,
            side,
        })
    }

    /// Reads back the numbers of plants and of mesh chunks in the last picture.
    #[cfg(test)]
    pub fn counts(&self, gpu: &Gpu) -> [u32; 2] {
        self.lists.counts(gpu)
    }

    /// Reads back the foot of each plant in the last picture.
    #[cfg(test)]
    pub fn bases(&self, gpu: &Gpu) -> Vec<Vec3> {
        self.lists.bases(gpu)
    }

    /// Returns the GPU memory of the models and of the draw lists, in bytes.
    #[cfg(test)]
    pub fn bytes(&self) -> [u64; 2] {
        [self.models.as_ref().map_or(0, Models::bytes), self.lists.bytes()]
    }
}

fn new_canopy_map(gpu: &Gpu, size: [u32; 2]) -> Pyramid {
    Pyramid::layered(gpu, "canopy", size, Rgba8Unorm, Some(2))
}

/// Returns the world's ecosystem, or else the decorative plants.
fn plants_of<'a>(world: &'a World, scenery: &'a Option<Scenery>) -> Option<&'a Ecosystem> {
    world.ecosystem().or(scenery.as_ref().map(|scenery| &scenery.plants))
}

impl Scenery {
    /// Sows the plants, or reuses `last`. Sowing is slow, so while the picture moves it is left to a warm-up, once the
    /// rules have stopped changing.
    fn of(world: &World, rules: &Rules, last: Option<Self>, shot: &Shot) -> Result<Self> {
        let sown = ([world.revision().world, world.revision().terrain], rules.clone());
        let requested = rules.clone();
        let is_put_off = |last: &Self| shot.is_moving && !(shot.is_warm_up && last.requested == requested);
        Ok(match last {
            Some(last) if last.sown == sown || (last.sown.0 == sown.0 && is_put_off(&last)) => {
                Self { requested, ..last }
            }
            last => {
                let plants = world.scenery(last.as_ref().map(|last| &last.plants))?;
                Self { plants, sowings: last.map_or(1, |last| last.sowings + 1), sown, requested }
            }
        })
    }
}

impl<'a> PlantsInView<'a> {
    /// The fraction of a year since the ecosystem last stepped.
    pub fn year_fraction(&self) -> f32 {
        self.lod.map_or(0.0, |lod| lod.years)
    }

    /// Culls the plants and the grass against the eye's view.
    pub fn cull(&self, commands: &mut Commands, globals: Bindings) -> VisiblePlants<'a> {
        let lists = self.lists;
        match self.lod {
            Some(lod) => VisiblePlants {
                lists,
                bindings: lists.fill(commands, globals, lod, self.count, self.grass),
                circles: None,
            },
            None => VisiblePlants { lists, bindings: globals, circles: Some(self.count) },
        }
    }

    /// Culls the plants against the light's view, which `pass` binds.
    pub fn cull_casters(&self, commands: &mut Commands, pass: Bindings) -> VisiblePlants<'a> {
        let lod = self.lod.map(|lod| LodParams { detail: SHADOW_DETAIL, ..lod });
        Self { lod, grass: None, ..*self }.cull(commands, pass)
    }
}

impl VisiblePlants<'_> {
    pub fn shadow_draws(&self) -> [Draw<'_>; 2] {
        self.lists.draws(["render/vegetation/shadow_meshes", "render/vegetation/shadow_impostors"], &self.bindings)
    }

    pub fn draws(&self) -> Vec<Draw<'_>> {
        match self.circles {
            Some(count) => vec![("render/vegetation/circles", &self.bindings, self.lists.quads.at_least(count))],
            None => self
                .lists
                .draws(["render/vegetation/draw_meshes", "render/vegetation/draw_impostors"], &self.bindings)
                .into(),
        }
    }
}
