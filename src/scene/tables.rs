//! The tables of a scene, and the systems that each one runs. This is where a new system is registered.

use std::any::{Any, TypeId};

use super::{CameraSettings, PictureSettings, SkySettings, VERSION, VegetationSettings, WaveSettings};
use crate::aggregation::Aggregation;
use crate::carve::CarveSettings;
use crate::coast::{Coast, CoastSettings};
use crate::debris::{Debris, DebrisSettings};
use crate::dla::DlaSettings;
use crate::dunes::{DuneSettings, Dunes};
use crate::evolution::{Evolution, EvolutionSettings};
use crate::fire::{Fire, FireSettings};
use crate::glaciers::{GlacierSettings, Glaciers};
use crate::meanders::{MeanderSettings, Meanders};
use crate::planet::{Orbit, PlanetSettings};
use crate::plants::{EcosystemSettings, Vegetation};
use crate::settings::settings;
use crate::stack::{MAX_ENTRIES, StackEntry};
use crate::surface::SurfaceSettings;
use crate::system::{Rain, SurfaceMasks, System, Tables};
use crate::terrain::TerrainSettings;
use crate::volcanism::{Volcanism, VolcanismSettings};
use crate::water::{Erosion, ErosionSettings, Flow, Gauges, Infiltration, InfiltrationSettings, WaterSettings};
use crate::weather::{CloudSettings, Clouds, LandSurface, MoistureSettings, SnowSettings, WeatherSettings};

/// Declares `Settings` as `settings!` does, and registers the systems that are listed after `runs`.
macro_rules! scene_tables {
    ($(
        $(#[cfg($condition:meta)])? $(#[doc = $doc:literal])*
        $name:ident: $type:ty = $default:expr $(=> $($method:ident($($argument:expr),*)).+)? $(, runs [$($system:ty),*])?;
    )*) => {
        settings! {
            struct Settings {
                $($(#[cfg($condition)])? $(#[doc = $doc])* $name: $type = $default $(=> $($method($($argument),*)).+)?;)*
            }
        }

        /// Each table that has a `runs` list, with a new instance of each of its systems.
        fn registry() -> Vec<(&'static str, Vec<Box<dyn System>>)> {
            let tables = [$($(#[cfg($condition)])? (stringify!($name), None$(.or(Some(vec![
                $(Box::new(<$system>::default()) as Box<dyn System>),*
            ])))?),)*];
            tables.into_iter().filter_map(|(name, systems)| Some((name, systems?))).collect()
        }

        impl Tables for Settings {
            fn find(&self, table: TypeId) -> Option<&dyn Any> {
                let entries = [$($(#[cfg($condition)])? crate::settings::Setting::as_any(&self.$name),)*];
                entries.into_iter().flatten().find(|entry| (*entry).type_id() == table)
            }
        }
    };
}

scene_tables! {
    /// The version of the scene format.
    version: u32 = VERSION => limits(1.0, f64::from(VERSION));
    /// The seed of every random choice.
    seed: u32 = 1 => limits(0.0, f64::from(u32::MAX)).at_start();
    /// The geological years that pass before the world starts, if any table acts on that clock.
    head_start: f64 = 0.0 => unit("yr").limits(0.0, 1e9).at_start();
    /// A whole planet, in place of the terrain.
    planet: Option<PlanetSettings> = None, runs [Orbit];
    /// The ground at the start.
    terrain: TerrainSettings = TerrainSettings::default() => at_start();
    /// Erosion over geological time, which gives the terrain its valleys before the simulation starts.
    carve: Option<CarveSettings> = None => at_start();
    /// Shapes, splines, filters and erosion, which are applied in order after `[terrain]` and `[carve]`.
    stack: Vec<StackEntry> = Vec::new() => at_most(MAX_ENTRIES).at_start();
    /// Rain, rivers, lakes and floods. With only this table, the ground stays fixed.
    water: Option<WaterSettings> = None, runs [Rain, Flow, Gauges];
    /// Erosion by water and by mass wasting, while the simulation runs.
    erosion: Option<ErosionSettings> = None, runs [Erosion];
    /// Uplift, rivers and hillslopes that shape the land through geological time, as `--years` passes.
    evolution: Option<EvolutionSettings> = None, runs [Evolution];
    /// Vents that build cones, and lava that flows and sets, through geological time.
    volcanism: Option<VolcanismSettings> = None, runs [Volcanism];
    /// Ice that gathers, flows and carves troughs, through geological time.
    glaciers: Option<GlacierSettings> = None, runs [Glaciers];
    /// Lowland rivers that migrate and leave oxbow lakes, through geological time.
    meanders: Option<MeanderSettings> = None, runs [Meanders];
    /// Waves that cut cliffs and lay beaches, through geological time.
    coast: Option<CoastSettings> = None, runs [Coast];
    /// Sand that the wind heaps into dunes, through geological time.
    dunes: Option<DuneSettings> = None, runs [Dunes];
    /// The temperature, and the time-lapse of snow and soil water.
    weather: WeatherSettings = WeatherSettings::default(), runs [LandSurface];
    /// Clouds that drift with the wind, shade the land and rain on it.
    clouds: Option<CloudSettings> = None, runs [Clouds];
    /// Snow that falls, slides and melts. Without it the surface rules estimate where snow lies.
    snow: Option<SnowSettings> = None, runs [];
    /// Water that soaks into the soil, spreads and dries. Without it the surface rules estimate the moisture.
    moisture: Option<MoistureSettings> = None, runs [];
    /// The rain and the standing water that the ground takes in during a storm.
    infiltration: Option<InfiltrationSettings> = None, runs [Infiltration];
    /// Wildfire.
    fire: Option<FireSettings> = None, runs [Fire];
    /// A cluster that grows by diffusion-limited aggregation, such as frost on the ground.
    dla: Option<DlaSettings> = None, runs [Aggregation];
    /// The rules that cover the ground with terrain types. Without them it is untextured and of one colour.
    surface: Option<SurfaceSettings> = None, runs [SurfaceMasks];
    /// Plants that grow, compete and respond to the ground and the water.
    ecosystem: Option<EcosystemSettings> = None, runs [Vegetation];
    #[cfg(test)] ash: Option<crate::ash::AshSettings> = None, runs [crate::ash::Ash];
    /// Grass and flowers, and how all plants are drawn. With no ecosystem it also places static trees, where the
    /// surface rules put them.
    vegetation: Option<VegetationSettings> = None;
    /// Crags, boulders, scree, cobbles, logs and leaf litter, which are drawn and exported but not simulated.
    debris: Option<DebrisSettings> = None, runs [Debris];
    /// Waves and surf on the sea at `water.level`, which are drawn but not simulated.
    waves: Option<WaveSettings> = None;
    /// The sun and the air.
    sky: Option<SkySettings> = None;
    /// Quality, what lies around the map, and what is drawn over it.
    picture: PictureSettings = PictureSettings::default();
    /// The view.
    camera: CameraSettings = CameraSettings::default();
}

/// A new, unconfigured instance of every system.
pub(crate) fn registered_systems() -> Vec<Box<dyn System>> {
    registry().into_iter().flat_map(|(_, systems)| systems).collect()
}

/// The names of the tables that systems run on. `snow` and `moisture` are among them, though they share one system.
pub(crate) fn system_tables() -> Vec<&'static str> {
    registry().into_iter().map(|(name, _)| name).collect()
}
