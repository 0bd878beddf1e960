//! What is derived from a scene's tables taken together: which systems run, and the environment that they share.

use std::sync::Arc;

use super::{Settings, SkySettings, VegetationSettings, system_tables};
use crate::carve::CarveSettings;
use crate::debris::DebrisSettings;
use crate::dla::DlaSettings;
use crate::evolution::EvolutionSettings;
use crate::fields::Spring;
use crate::fire::FireSettings;
use crate::planet::PlanetSettings;
use crate::plants::EcosystemSettings;
use crate::settings::{Field, Series, Slot, Table, file_names};
use crate::stack::StackEntry;
use crate::surface::{Rules, SurfaceSettings};
use crate::system::{Config, Environment, Lightning, Site};
use crate::terrain::Terrain;
use crate::water::{ErosionSettings, Source, WaterSettings};

/// The lightning strikes in an hour, in a world that can burn and that gives no rate.
const DEFAULT_LIGHTNING_RATE: f64 = 4.0;

impl Settings {
    /// `[planet]`, if it is present and enabled.
    pub fn planet(&self) -> Option<&PlanetSettings> {
        self.planet.as_ref().filter(|planet| planet.enabled)
    }

    /// False for a planet that is seen from orbit, on which nothing is simulated.
    pub fn is_on_land(&self) -> bool {
        self.planet().is_none_or(|planet| planet.site.is_some())
    }

    /// The table, if it is present and enabled and the world is on land.
    fn active<'a, T: Table>(&self, table: &'a Option<T>) -> Option<&'a T> {
        table.as_ref().filter(|table| table.is_enabled() && self.is_on_land())
    }

    /// `[carve]`, the erosion that shapes the starting terrain, if it applies.
    pub fn carve(&self) -> Option<&CarveSettings> {
        self.active(&self.carve)
    }

    /// Whether any entry of `[[stack]]` applies.
    pub fn has_stack(&self) -> bool {
        self.is_on_land() && self.stack.iter().any(Table::is_enabled)
    }

    /// `[water]`, if it runs.
    pub fn water(&self) -> Option<&WaterSettings> {
        self.active(&self.water)
    }

    /// The height in metres below which the ground is under water, if the scene has a sea.
    pub fn sea_level(&self) -> Option<f64> {
        self.evolution().and_then(|evolution| evolution.sea_level).or(self.water().and_then(|water| water.level))
    }

    pub(crate) fn has_waves_without_sea(&self) -> bool {
        self.waves.as_ref().is_some_and(|waves| waves.enabled) && self.sea_level().is_none()
    }

    /// `[evolution]`, if it runs.
    pub fn evolution(&self) -> Option<&EvolutionSettings> {
        self.active(&self.evolution)
    }

    /// The name and the `pace` of each table that runs on the geological clock.
    pub fn geological_tables(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let paces = [
            ("evolution", self.evolution().map(|table| table.pace)),
            ("volcanism", self.active(&self.volcanism).map(|table| table.pace)),
            ("glaciers", self.active(&self.glaciers).map(|table| table.pace)),
            ("meanders", self.active(&self.meanders).map(|table| table.pace)),
            ("coast", self.active(&self.coast).map(|table| table.pace)),
            ("dunes", self.active(&self.dunes).map(|table| table.pace)),
        ];
        paces.into_iter().filter_map(|(name, pace)| Some((name, pace?)))
    }

    /// Whether any table runs on the geological clock.
    pub fn has_geology(&self) -> bool {
        self.geological_tables().next().is_some()
    }

    /// The table that sets the pace of geological time in the window, which is the slowest, and that pace.
    pub fn pacing_table(&self) -> Option<(&'static str, f64)> {
        self.geological_tables().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The unit vector along which the dunes' winds move sand in all, with x east and y south.
    pub fn sand_drift(&self) -> Option<glam::Vec2> {
        self.active(&self.dunes)?.resultant()
    }

    /// Turns `[evolution]` on. A new table goes on as `[carve]` did, if there is one.
    pub fn start_evolution(&mut self) -> &mut EvolutionSettings {
        let carried_on = || self.carve.as_ref().map(EvolutionSettings::continuing).unwrap_or_default();
        let evolution = self.evolution.get_or_insert_with(carried_on);
        evolution.enabled = true;
        evolution
    }

    /// `[erosion]`, if it runs.
    pub fn erosion(&self) -> Option<&ErosionSettings> {
        self.active(&self.erosion)
    }

    /// `[fire]`, if it runs.
    pub fn fire(&self) -> Option<&FireSettings> {
        self.active(&self.fire)
    }

    /// `[dla]` (diffusion-limited aggregation), if it runs.
    pub fn dla(&self) -> Option<&DlaSettings> {
        self.active(&self.dla)
    }

    /// `[surface]`, if it is present and enabled.
    pub fn surface(&self) -> Option<&SurfaceSettings> {
        self.surface.as_ref().filter(|surface| surface.enabled)
    }

    /// `[ecosystem]`, if it runs.
    pub fn ecosystem(&self) -> Option<&EcosystemSettings> {
        self.active(&self.ecosystem)
    }

    /// `[vegetation]`, enabled or not. A running ecosystem implies the default table, so that its plants are drawn.
    pub fn vegetation(&self) -> Option<VegetationSettings> {
        self.vegetation.clone().or(self.ecosystem().map(|_| VegetationSettings::default()))
    }

    /// `[debris]`, if it is present and enabled.
    pub fn debris(&self) -> Option<&DebrisSettings> {
        self.active(&self.debris)
    }

    /// The files that change only how things look, and so can be read again in a running world.
    pub fn look_files(&self) -> Vec<String> {
        let mut look = Self { surface: self.surface.clone(), debris: self.debris.clone(), ..Self::default() };
        if let Some(surface) = &mut look.surface {
            *surface =
                SurfaceSettings { types: surface.types.clone(), drape: surface.drape.clone(), ..Default::default() };
        }
        let species = self.ecosystem.iter().flat_map(|ecosystem| &ecosystem.species);
        file_names(&mut look).into_iter().chain(species.filter_map(|species| Some(species.file.clone()?.0))).collect()
    }

    /// `[sky]`, if it is present and enabled.
    pub fn sky(&self) -> Option<&SkySettings> {
        self.sky.as_ref().filter(|sky| sky.enabled)
    }

    /// These settings as systems see them, on a terrain that has these springs.
    pub fn config(&self, terrain: &Terrain, springs: &[Spring]) -> Config {
        let mut settings = self.clone();
        if let Some(water) = &mut settings.water {
            let source = |&Spring { at, radius, flow }| Source { at, radius, flow: Series::Constant(flow) };
            water.sources.extend(springs.iter().map(source));
        }
        settings.config_at(terrain.height_range, terrain.latitude)
    }

    fn config_at(&self, height_range: [f32; 2], latitude: Option<f64>) -> Config {
        let sky = self.sky_over(latitude);
        let [low, high] = height_range.map(f64::from);
        let surroundings = self.surroundings(height_range, latitude);
        let site = Site {
            day: sky.day.floor() + sky.hour / 24.0,
            latitude: sky.latitude(),
            wind: -sky.upwind() * sky.wind_speed as f32,
            // These are the lowest and the highest ground that is not under the sea.
            heights: [low.max(self.sea_level().unwrap_or(low)).min(high), high],
            snow_line: self.surface().cloned().unwrap_or_default().permanent_snow_line(&surroundings),
            seed: self.seed,
        };
        // With no rules of the scene's own, anything grows anywhere.
        let surface = self.surface().cloned().unwrap_or_else(SurfaceSettings::fertile);
        let default_lightning = if self.fire().is_some() { DEFAULT_LIGHTNING_RATE } else { 0.0 };
        let environment = Environment {
            is_on_land: self.is_on_land(),
            site,
            rules: Rules { settings: surface, surroundings, overlay: None },
            rain: self.water().map_or(Field::uniform(0.0), |water| water.rain.clone()),
            buildings: self.water.as_ref().map_or(Field::uniform(0.0), |water| water.buildings.clone()),
            shows_peaks: self.picture.flood_map.is_some(),
            lightning: Lightning {
                rate: self.weather.lightning.unwrap_or(default_lightning) / 3600.0,
                scheduled: self.weather.strikes.iter().map(|strike| (strike.time, strike.at)).collect(),
                needs_clouds: self.active(&self.clouds).is_some(),
                seed: self.seed,
            },
            sea_level: self.sea_level(),
            has_surface_water: self.water().is_some(),
            has_root_cohesion: self.erosion().is_some() && self.ecosystem().is_some(),
            has_built_sand: self.has_stack() && self.stack.iter().any(StackEntry::leaves_sand),
            has_plants: self.vegetation().is_some_and(|vegetation| vegetation.enabled),
            reads_scour_rate: self.reads_scour_rate(),
            soil_capacity: self.active(&self.moisture).map_or(1.0, |moisture| moisture.capacity as f32),
            vegetation_years_per_hour: match self.ecosystem() {
                Some(ecosystem) => ecosystem.time_lapse,
                None => self.weather.days_per_hour() / 365.25,
            },
        };
        Config { tables: Arc::new(self.clone()), environment }
    }

    fn reads_scour_rate(&self) -> bool {
        let types = || self.surface().into_iter().flat_map(|surface| &surface.types);
        types().any(|kind| kind.scour_rate.is_some())
            || self.rule_expressions().any(|text| text.to_lowercase().contains("scour_rate"))
    }

    /// A `Config` for the systems' declarations and saved state, which never depend on the terrain's heights.
    pub fn config_without_terrain(&self) -> Config {
        self.config_at([0.0; 2], None)
    }

    /// The settings for a preview of unfinished land. They keep the look, without plants or files, and the sea's level.
    /// The tables of the other systems go back to their defaults.
    pub fn for_preview(&self) -> Self {
        let mut still = self.clone();
        system_tables().into_iter().for_each(|table| still.reset_entry(table));
        Self {
            planet: self.planet.clone(),
            water: self.water().map(|water| WaterSettings { level: water.level, ..Default::default() }),
            surface: self.surface.as_ref().map(SurfaceSettings::without_files),
            vegetation: None,
            waves: None,
            ..still
        }
    }

    /// These settings, with the camera and the orbital view of `other` in place of their own.
    pub fn with_view_of(&self, other: &Self) -> Self {
        let mut settings = Self { camera: other.camera.clone(), ..self.clone() };
        if let (Some(planet), Some(other)) = (&mut settings.planet, &other.planet) {
            planet.view = other.view.clone();
        }
        settings
    }

    pub fn equals_but_for_view(&self, other: &Self) -> bool {
        self.with_view_of(other) == *other
    }

    /// The values of the settings that shape the starting world, as text to compare. An absent table has its defaults.
    pub fn start(&self) -> Vec<String> {
        fn collect(table: &mut dyn Table, found: &mut Vec<String>) {
            for entry in table.entries() {
                match entry.slot {
                    slot if entry.spec.at_start => found.push(crate::settings::value_text(slot)),
                    Slot::Optional(optional) => {
                        if let Slot::Table(inner) = optional.get_or_default() {
                            collect(inner, found);
                        }
                    }
                    _ => {}
                }
            }
        }
        // A planet's ground settings are part of the start only after landing at a site. From orbit they apply at once.
        let mut found = vec![format!("{:?}", self.planet().map(|planet| planet.site.map(|_| planet.ground())))];
        collect(&mut self.clone(), &mut found);
        found
    }
}
