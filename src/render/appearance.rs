//! Resolves a scene's visual settings for one world, with every default filled in.

use super::ViewCamera;
use super::daylight::Daylight;
use super::legend::Legend;
use crate::debris::DebrisSettings;
use crate::error::Result;
use crate::fields::Snowpack;
use crate::raster::cells;
use crate::scene::{SkySettings, Surround, VegetationSettings};
use crate::surface::{Rules, SurfaceSettings};
use crate::terrain::Terrain;
use crate::weather::YearlyCycle;
use crate::world::World;

/// The resolved visual settings of one picture.
pub(super) struct Appearance {
    pub sky: SkySettings,
    pub daylight: Daylight,
    pub rules: Rules,
    pub legend: Option<Legend>,
    /// The vegetation settings, or `None` if no plants are drawn.
    pub vegetation: Option<VegetationSettings>,
    /// The debris, or `None` if none is drawn.
    pub debris: Option<DebrisSettings>,
    /// The season to show, if the picture shows seasons.
    pub season: Option<YearlyCycle>,
    /// Whether clouds and particles are drawn. They are not on a map or over an overlay, which they would hide.
    pub shows_weather: bool,
    pub is_submerged: bool,
    /// Whether water is drawn on the ground, which it is not when the eye is under it.
    pub shows_water: bool,
    /// Whether the eye is above the water while some plants live under it.
    pub has_underwater_plants: bool,
    /// What is drawn around the map. It is never `Auto`. A `Block` shows the map's cut sides, and a `Horizon` continues
    /// the land.
    pub surround: Surround,
    /// The height of the sea around the map, or of the block's underside, in metres.
    pub floor_height: f32,
    /// The height between contour lines in metres, or 0 for none.
    pub contour_interval: f32,
}

impl Appearance {
    /// The world's appearance from a camera. With none it is as seen from high above, for a baked texture.
    pub fn new(world: &World, camera: Option<&ViewCamera>) -> Result<Self> {
        let eye_height = camera.map_or(f32::MAX, |camera| camera.eye().y);
        let is_map = camera.map_or(world.settings().camera.map, |camera| camera.is_map);
        let settings = world.settings();
        let terrain = world.terrain();
        let [low, high] = terrain.height_range;
        let picture = &settings.picture;
        let sky = settings.sky_over(terrain.latitude);
        let sea_level = settings.sea_level();
        let legend = Legend::of(world)?;
        // Untextured ground still shows snow and burn scars, so it keeps those two terrain types. An empty name matches
        // none.
        let kept_types = [world.fields().has::<Snowpack>().then_some("snow"), settings.fire().map(|_| "ash")]
            .map(Option::unwrap_or_default);
        let rules = Rules {
            settings: settings.surface().cloned().unwrap_or_else(|| SurfaceSettings::plain_ground_with(&kept_types)),
            surroundings: settings.surroundings(terrain.height_range, terrain.latitude),
            overlay: legend.as_ref().map(|legend| legend.overlay.clone()),
        };
        let is_submerged =
            sea_level.is_some_and(|level| f64::from(eye_height) < level) && camera.is_some_and(|camera| camera.dives);
        let mut species = settings.ecosystem().into_iter().flat_map(|ecosystem| &ecosystem.species);
        let has_underwater_plants = !is_submerged && species.any(|species| species.depths.is_some());
        let surround = match picture.surround {
            _ if is_submerged => Surround::Horizon,
            Surround::Auto if sea_level.is_some_and(|level| is_island(terrain, level as f32)) => Surround::Sea,
            Surround::Auto => Surround::Block,
            Surround::Horizon if is_map => Surround::Block,
            chosen => chosen,
        };
        let sea = sea_level.map_or(low, |level| level as f32);
        // By default the relief spans about 30 contours.
        let interval = picture.contour_interval.map_or(round_number((high - low) / 30.0), |interval| interval as f32);
        // Plants would hide an overlay, or the circles that `picture.circles` draws in their place.
        let vegetation =
            settings.vegetation().filter(|vegetation| vegetation.enabled && legend.is_none() && !picture.circles);
        // Count whole days only, so that the shadows are not recomputed for every picture.
        let today = SkySettings { day: sky.day + world.days_elapsed().floor(), ..sky.clone() };
        let climate = rules.settings.climate.number() as f32;
        let shows_weather = !is_map && legend.is_none();
        // The overcast clears as the eye rises through the clouds.
        let overcast = world.clouds().filter(|_| shows_weather).map_or(0.0, |clouds| {
            let [base, thickness] = clouds.base_and_thickness();
            clouds.settings.overcast_fraction()
                * (1.0 - (f64::from(eye_height) - base) / (0.6 * thickness)).clamp(0.0, 1.0)
        });
        // The climate runs from -1 for arctic to 1 for desert. Snow and sand are both bright, and lower the exposure.
        let clear = Daylight::new(&today, sea.max(low), (-climate).max(0.8 * climate));
        Ok(Self {
            daylight: Daylight { overcast: overcast as f32, ..clear },
            debris: settings.debris().filter(|debris| legend.is_none() && !debris.kinds.is_empty()).cloned(),
            season: picture.seasons.then(|| world.yearly_cycle()),
            shows_weather,
            is_submerged,
            shows_water: settings.water().is_some() && !is_submerged,
            has_underwater_plants,
            sky,
            rules,
            legend,
            vegetation,
            surround,
            floor_height: if surround == Surround::Sea { sea } else { low - 0.04 * terrain.width() },
            contour_interval: if picture.contours { interval } else { 0.0 },
        })
    }

    /// Whether the ground has an overlay or contours.
    pub fn is_annotated(&self) -> bool {
        self.legend.is_some() || self.contour_interval > 0.0
    }
}

/// Whether the map's border is under the sea at every point that is probed.
fn is_island(terrain: &Terrain, sea_level: f32) -> bool {
    const PROBES: u32 = 33;
    let [columns, rows] = terrain.grid.size.map(|side| side - 1);
    let mut border = cells([PROBES; 2]).filter(|probe| probe.iter().any(|place| place % (PROBES - 1) == 0));
    border.all(|[x, y]| terrain.heights.at(x * columns / (PROBES - 1), y * rows / (PROBES - 1)) < sea_level)
}

/// Rounds a number to the nearest 1, 2 or 5 times a power of ten, on a logarithmic scale.
fn round_number(number: f32) -> f32 {
    let number = number.max(1e-4);
    let power = 10f32.powf(number.log10().floor());
    power
        * [(1.4, 1.0), (3.2, 2.0), (7.0, 5.0)]
            .into_iter()
            .find(|(below, _)| number < below * power)
            .map_or(10.0, |(_, digit)| digit)
}
