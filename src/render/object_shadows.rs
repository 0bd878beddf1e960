//! Renders plants, debris and structures into the shadow cascades, and caches each cascade until something in it has
//! changed.

use glam::Vec3;

use super::appearance::Appearance;
use super::cascades::Cascades;
use super::debris::{DebrisKey, PlacedDebris};
use super::structures::PlacedStructures;
use super::vegetation::PlantsInView;
use super::view::View;
use super::{QualitySettings, ViewCamera};
use crate::error::Result;
use crate::gpu::{Bindings, Commands, Gpu, PassKind};
use crate::world::World;

pub(super) struct ObjectShadows {
    quality: QualitySettings,
    cascades: Cascades<ShadowKey>,
}

/// What casts shadows in one picture.
pub(super) struct Casters<'a> {
    pub plants: Option<&'a PlantsInView<'a>>,
    pub debris: Option<&'a PlacedDebris<'a>>,
    pub structures: Option<&'a PlacedStructures>,
}

/// What a cascade is rendered again for, apart from a change in its box.
#[derive(PartialEq)]
struct ShadowKey {
    /// The revision of the canopy map, if plants cast shadows.
    canopy: Option<u64>,
    debris: Option<DebrisKey>,
    structures: Option<(u64, f32)>,
    /// The revision of the brush strokes.
    sculpted: u64,
    /// All zero for a distant cascade.
    animation: Animation,
}

/// The state that moves objects from one picture to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Animation {
    wind: [f32; 3],
    time: f32,
    year_fraction: f32,
    /// The revision of the fields, which move the ground under the objects.
    ground: u64,
    /// Debris shrinks away with its distance from here.
    eye: Option<[f32; 3]>,
}

impl ObjectShadows {
    /// The maps take next to no memory until something casts a shadow.
    pub fn new(gpu: &Gpu, quality: QualitySettings) -> Self {
        Self { quality, cascades: Cascades::new(gpu, 1, 1) }
    }

    /// Renders the cascades that are stale, and adds them all to `globals`.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        globals: Bindings,
        (world, appearance): (&World, &Appearance),
        (view, camera): (&View, &ViewCamera),
        Casters { plants, debris, structures }: Casters,
    ) -> Result<Bindings> {
        let plants = plants.filter(|plants| plants.casts_shadows);
        let light = Vec3::from(appearance.daylight.to_light);
        let side = self.quality.shadow_side;
        let mut wanted = Vec::new();
        if (plants.is_some() || debris.is_some() || structures.is_some()) && light.y > -0.02 {
            if self.cascades.side() != side {
                self.cascades = Cascades::new(world.gpu(), side, self.quality.cascades);
            }
            // Sway is invisible in distant shadows, so only near cascades are rendered again as time passes.
            let now = Animation {
                wind: [view.wind_direction[0], view.wind_direction[1], view.wind_speed],
                time: plants.map_or(0.0, |_| view.time),
                year_fraction: plants.map_or(0.0, PlantsInView::year_fraction),
                ground: world.revision().fields,
                eye: debris.map(|_| view.eye),
            };
            let key = |is_near| ShadowKey {
                canopy: plants.map(|plants| plants.canopy_revision),
                debris: debris.map(|debris| debris.key.clone()),
                structures: structures.map(|placed| placed.key),
                sculpted: world.revision().sculpted,
                animation: if is_near { now } else { Animation::default() },
            };
            let fitted = self.cascades.fit(world.terrain(), camera, light).into_iter();
            wanted.extend(fitted.map(|cascade| (cascade, key(cascade.is_near()))));
        }
        self.cascades.refresh(wanted, |cascade, layer| {
            let pass = globals.clone().flag("IS_SHADOW_PASS", true).constants("view", &cascade.view(view, side));
            let plants = plants.map(|plants| plants.cull_casters(commands, pass.clone()));
            let debris = debris.map(|debris| debris.cull(commands, &pass));
            let of_plants = plants.iter().flat_map(|plants| plants.shadow_draws());
            let mut draws: Vec<_> = of_plants.chain(debris.iter().flat_map(|debris| debris.shadow_draws())).collect();
            let structures = structures.map(|placed| (placed.bind(&pass), &placed.geometry));
            draws.extend(
                structures
                    .iter()
                    .map(|(bindings, geometry)| ("render/structures/shadow", bindings, (*geometry).clone())),
            );
            commands.draw(PassKind::DEPTH_ONLY, &[], Some(layer), &draws);
            // The GPU starts on each cascade while the rest is recorded.
            commands.flush()
        })?;
        Ok(self.cascades.bind(globals))
    }
}
